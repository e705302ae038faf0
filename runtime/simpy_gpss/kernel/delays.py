"""A delay that is put off."""

from __future__ import annotations

from typing import Any

from .mover import Errand, Mover


class AdvanceLater(Errand):
    """A preempted transaction cannot enter an ADVANCE."""

    def __init__(self, delay: float, at: int) -> None:
        self._delay = delay
        self._at = at

    def perform(self, xact: Mover) -> Any:
        transaction: Any = xact
        return transaction.advance(self._delay, at=self._at)
