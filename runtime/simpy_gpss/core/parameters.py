"""A transaction's parameters."""

from __future__ import annotations

from typing import Any, ClassVar

from .arithmetic import Value, whole
from .errors import UnsetParameter
from .registry import Names


class Parameters(dict[Any, Value]):
    """By number, or by name in any letter case. An EQU name stands for its number."""

    __slots__ = ()

    names: ClassVar[Names]
    start_at_zero: ClassVar[bool]
    """Otherwise reading one that was never set stops the run."""

    def key(self, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        number = self.names.equated.get(name := given.upper())
        return whole(number) if isinstance(number, int | float) and number >= 1 else name

    def __missing__(self, given: Any) -> Value:
        if given in self:
            return self[self.key(given)]
        if self.start_at_zero:
            return 0
        raise UnsetParameter(
            f"parameter {given} is read before it is set; ASSIGN it on every way that leads here"
        )

    def __contains__(self, given: object) -> bool:
        return super().__contains__(self.key(given))

    def __setitem__(self, given: Any, value: Value) -> None:
        super().__setitem__(self.key(given), value)

    def __delitem__(self, given: Any) -> None:
        super().__delitem__(self.key(given))

    def get(self, given: Any, default: Value = None) -> Value:
        return super().get(self.key(given), default)

    def pop(self, given: Any, *default: Value) -> Value:
        return super().pop(self.key(given), *default)

    def setdefault(self, given: Any, default: Value = None) -> Value:
        return super().setdefault(self.key(given), default)

    def update(self, *others: Any, **values: Value) -> None:
        for given, value in dict(*others, **values).items():
            self[given] = value

    def __ior__(self, other: Any) -> Parameters:  # type: ignore[misc]  # noqa: PYI034
        self.update(other)
        return self


def parameters_for(names: Names, start_at_zero: bool, kind: type = Parameters) -> type[Parameters]:
    """A class for one model, so that each transaction's parameters are a bare dict."""
    rules = {"__slots__": (), "names": names, "start_at_zero": start_at_zero}
    return type("Parameters", (kind,), rules)
