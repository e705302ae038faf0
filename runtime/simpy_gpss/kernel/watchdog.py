"""Stopping a model that runs away, and naming the blocks concerned."""

from __future__ import annotations

from collections import Counter

from .counts import Counts
from .scheduler import Scheduler

CHECK_EVERY = 1024
"""A block reports on each so-manieth entry."""


class Watchdog:
    def __init__(self, scheduler: Scheduler, counts: Counts) -> None:
        self._scheduler = scheduler
        self._counts = counts
        self.reset()

    def reset(self) -> None:
        self._standing_at: float | None = None
        self._entries_then: list[int] = []
        self._steps = self._rounds = 0

    def check_progress(self, rounds: int = 0) -> None:
        """Stop a model that keeps moving while its clock stands still. `rounds` are a loop's."""
        scheduler, blocks = self._scheduler, self._counts.blocks
        if scheduler.now != self._standing_at:
            self._standing_at, self._steps, self._entries_then = scheduler.now, 0, []
            return
        # Adding up the entries is put off until the loop has done as much work.
        self._steps += rounds or CHECK_EVERY
        if self._steps < len(blocks) + CHECK_EVERY - 1:
            return
        entries = [block.entries for block in blocks]
        if len(self._entries_then) != len(entries):
            self._entries_then, self._rounds = entries, 0
        self._rounds += self._steps if rounds else 0
        self._steps = 0
        total = self._rounds + sum(entries) - sum(self._entries_then)
        if total > scheduler.limits.steps:
            steps = [now - then for now, then in zip(entries, self._entries_then, strict=True)]
            where = self._name_blocks(steps) or "a PLUS or control loop"
            scheduler.limits.check(
                "steps", total, f"the clock never moves in the loop through {where}"
            )

    def check_room(self, transactions: int) -> None:
        where = self._name_blocks([block.residents for block in self._counts.blocks])
        what = f"transactions pile up in {where}" if where else "too many transactions"
        self._scheduler.limits.check("transactions", transactions, what)

    def _name_blocks(self, counts: list[int]) -> str:
        busiest = (+Counter(dict(enumerate(counts)))).most_common(8)
        notable = [at for at, count in busiest if at and count * 20 >= busiest[0][1]]
        return ", ".join(str(self._counts.blocks[at]) for at in sorted(notable))
