"""A transaction's parameters."""

from __future__ import annotations

from typing import Any

from ..core.arithmetic import Value
from ..core.errors import Stop


class Parameters(dict[Any, Value]):
    """By upper-case name or by number. Reading one that was never set stops the run."""

    __slots__ = ()

    def __missing__(self, key: Any) -> Value:
        if isinstance(key, str) and key.upper() in self:
            return self[key.upper()]
        return self._unset(key)

    def _unset(self, key: Any) -> Value:
        raise Stop(f"parameter {key} is read before it is set")


class ZeroedParameters(Parameters):
    """In GPSS/H and IBM's GPSS every parameter starts at 0."""

    __slots__ = ()

    def _unset(self, key: Any) -> Value:
        return 0
