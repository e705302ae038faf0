"""What PLUS procedures and the deck's commands can ask of their model."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any, ClassVar

import simpy

from .core.arithmetic import Value, whole
from .core.errors import Halt, Stop
from .core.limits import Limits
from .core.strings import string
from .definitions import Definitions
from .entities.data import Matrix
from .io.data_streams import DataStreams
from .io.files import Folders
from .procedures.integration import Integral, Integrator, Threshold
from .scheduling.signals import Segment
from .transaction import Transaction


class Library(Definitions):
    _includes: ClassVar[Collection[str]] = ()
    folder: ClassVar[Path | None] = None
    """Where the deck's data files are. By default, beside the generated file."""

    def __init__(self, env: simpy.Environment, seed: int | None, limits: Limits) -> None:
        super().__init__(env, seed, limits)
        self.journal: Callable[[str], object] = print
        """Gets each line that the deck itself prints."""
        sources = (self.deck, *self._includes, *{block.file for block in self.blocks})
        decks = {PureWindowsPath(source).name.lower() for source in sources}
        self.files = self._scheduler.files = DataStreams(self._folders, decks)
        self._activity.journal = lambda line: self.journal(line)
        self._allowed: list[str | PathLike[str]] = []
        self._externals: dict[str, Callable[..., Value]] = {}
        self._integrator: Integrator | None = None

    # The outside world

    def allow(self, folder: str | PathLike[str]) -> None:
        """Let the deck's data streams reach one more folder."""
        self._allowed.append(folder)

    def rehearse(self) -> None:
        """Keep the run to itself: it prints nothing, and the files that it writes stay in memory."""
        self.journal = lambda line: None
        self.files.saves = False

    @classmethod
    def _home(cls) -> Path | None:
        script = getattr(sys.modules.get(cls.__module__), "__file__", None)
        return cls.folder or (Path(script).resolve().parent if script else None)

    def _folders(self) -> Folders:
        return Folders(self._home(), self._allowed)

    def register(self, name: str, function: Callable[..., Value]) -> None:
        """Supply the Python function that stands in for a DLL's function or a HELP routine."""
        self._externals[name.upper()] = function

    def external(self, name: Value, *arguments: Value) -> Value:
        if (function := self._externals.get(string(name).upper())) is None:
            hint = f"supply it in Python with model.register({string(name)!r}, function)"
            raise Stop(f"the deck calls the external routine {string(name)}; {hint}")
        result = function(*arguments)
        return 0 if result is None else result

    def show(self, value: Value) -> None:
        """SHOW."""
        self.journal(string(value))

    def halt(self, code: Value = 0) -> Value:
        """HALT or EXIT: leave out the remaining commands."""
        raise Halt

    # PLUS

    def repeat(self, condition: Value = True) -> bool:
        """The condition of a loop, which counts against `Limits.steps`."""
        self._activity.check_progress(rounds=2)
        return bool(condition)

    def temporary_matrix(self, *shape: float) -> Matrix:
        matrix, sizes = Matrix(self._scheduler, "TEMPORARY", 1), tuple(map(whole, shape))
        self._check_room(matrix._size_for(sizes), matrix)
        matrix._define(sizes)
        return matrix

    @property
    def free_memory(self) -> int:
        """The SNA Z1, here the number of transactions that there is still room for."""
        return self._scheduler.limits.transactions - len(self._scheduler.live)

    def exists(self, number: float) -> bool:
        return whole(number) in self._scheduler.live

    def transaction(self, number: float) -> Any:
        """The live transaction with this number."""
        if not self.exists(number):
            raise Stop(f"there is no transaction {whole(number)}")
        return self._scheduler.live[whole(number)]

    def anova(self, matrix: Matrix, replicate_dimension: float, interactions: float) -> float:
        """Print the analysis of variance, and return its standard error."""
        from .procedures.anova import analyze

        analysis = analyze(matrix, whole(replicate_dimension), whole(interactions))
        for line in analysis.lines():
            self.journal(line)
        if (table := self.tables.get(f"{matrix.name}_RESIDUALS")) is not None:
            for residual in analysis.residuals.tolist():
                table.record(round(residual, 9))
        return analysis.standard_error

    # Continuous variables

    def integrate(self, attribute: str, rate: Callable[[], float], *thresholds: Threshold) -> None:
        """INTEGRATE: each crossing of a threshold's level sends a transaction to its method."""
        if self._integrator is None:
            self._integrator = Integrator(self, self._scheduler, self._send)
            self._scheduler.is_simple = False
        self._integrator.integrals[attribute] = Integral(attribute, rate, thresholds)

    def integration(self, attribute: str, on: bool = True) -> None:
        """INTEGRATION."""
        if self._integrator is None or attribute not in self._integrator.integrals:
            raise Stop(f"no INTEGRATE defines {attribute.upper()}")
        self._integrator.integrals[attribute].on = on

    def _send(self, segment: Segment, priority: int = 0) -> Transaction:
        xact = Transaction(self._scheduler, priority, self._scheduler.parameters())
        return xact._begin(segment, self._activity.start_of(segment))
