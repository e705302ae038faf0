"""Python functions that stand in for a DLL's functions and for HELP routines."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..core.arithmetic import Value
from ..core.errors import Stop
from ..core.strings import string


class Externals:
    def __init__(self) -> None:
        self._functions: dict[str, Callable[..., Value]] = {}

    def register(self, name: str, function: Callable[..., Value]) -> None:
        self._functions[name.upper()] = function

    def call(self, name: Value, arguments: Sequence[Value]) -> Value:
        if (function := self._functions.get(string(name).upper())) is None:
            hint = f"supply it in Python with model.register({string(name)!r}, function)"
            raise Stop(f"the deck calls the external routine {string(name)}; {hint}")
        result = function(*arguments)
        return 0 if result is None else result
