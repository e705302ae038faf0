"""What `with facility.outage():` enters, in exact and plain models."""

from __future__ import annotations

from typing import Any
from weakref import WeakSet

_REACHABLE: WeakSet[Outage] = WeakSet()
"""The collector takes an outage out of this before it closes the generator that is inside it."""


class Outage:
    """One reason for a facility or storage to be unavailable. Any number may overlap."""

    def __init__(self, equipment: Any) -> None:
        self._equipment = equipment
        self.process: Any = None
        """Kept alive from here, so that a process that waits for ever is not collected."""

    def __enter__(self) -> None:
        if self in _REACHABLE:
            raise RuntimeError("this outage has begun already; call outage() for each `with`")
        self.process = self._equipment.env.active_process
        self._equipment.begin_outage(self)
        _REACHABLE.add(self)

    def __exit__(self, *_: object) -> None:
        if self in _REACHABLE:  # or else the whole model is garbage, and nothing in it may move
            _REACHABLE.remove(self)
            self._equipment.end_outage(self)
