"""The base class of every generated model."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from numbers import Real
from typing import Any, ClassVar

import simpy

from ..core.arithmetic import Truncated, Value
from ..core.errors import DroppedFraction, FormatError, Halt, ParameterError, Stop
from ..core.limits import Limits
from ..randomness.generators import checked_seed
from ..running import Running

FORMAT = 2
"""The newest format of generated files that this runtime runs."""
_WHOLE = (int, int | None, Truncated, "int", "int | None", "Truncated")


def require_format(needed: int) -> None:
    """Refuse a generated file that needs a newer runtime."""
    if needed > FORMAT:
        raise FormatError(
            f"this model needs runtime format {needed}, and the installed simpy_gpss has "
            f"format {FORMAT}: upgrade gpss2simpy"
        )


class Model(Running):
    """A GPSS model in a SimPy environment.

    Without a `seed`, a vendor's dialect uses that vendor's random numbers. Other keywords are the
    parameters of `setup`; one that is annotated `int` takes no fraction.
    """

    runtime_format: ClassVar[int] = FORMAT

    def __init_subclass__(cls) -> None:
        require_format(cls.runtime_format)

    def __init__(
        self,
        env: simpy.Environment | None = None,
        seed: int | None = None,
        *,
        limits: Limits | None = None,
        **parameters: Value,
    ) -> None:
        seed = None if seed is None else checked_seed(seed)
        env = simpy.Environment() if env is None else env
        super().__init__(env, seed, limits or Limits())
        keywords = self._keywords(parameters)
        with self._located():
            try:
                self.setup(**keywords)
            except Halt:
                raise Stop("a definition cannot end the run") from None

    def setup(self, *arguments: Any, **parameters: Any) -> None:
        """Define the entities and the GENERATE blocks."""

    @classmethod
    def parameters(cls) -> dict[str, Value]:
        """The keywords that the model takes, with their defaults."""
        _, *declared = inspect.signature(cls.setup).parameters.values()
        return {p.name: p.default for p in declared if p.default is not p.empty}

    @classmethod
    def _keywords(cls, given: Mapping[str, Value]) -> dict[str, Value]:
        known, keywords = cls.parameters(), {}
        declared = inspect.signature(cls.setup).parameters
        for name, value in given.items():
            spellings = (name, *(name.lower() + end for end in ("", "_", "_initial", "_capacity")))
            if (keyword := next((s for s in spellings if s in known), None)) is None:
                listed = ", ".join(known) or "none"
                raise ParameterError(f"unknown parameter {name}; the model has: {listed}")
            if isinstance(value, str) and isinstance(known[keyword], int | float):
                raise ParameterError(f"parameter {name} takes a number, not {value!r}")
            if declared[keyword].annotation in _WHOLE and isinstance(value, Real) and value % 1:
                raise DroppedFraction(
                    f"parameter {name} takes a whole number, not {value}: "
                    f"in {cls.dialect.title} this model would drop the fraction"
                )
            keywords[keyword] = value
        return keywords

    @classmethod
    def main(cls) -> None:
        """Run as a script, with the options of `gpss2simpy run`."""
        from ..cli.script import main

        main(cls)
