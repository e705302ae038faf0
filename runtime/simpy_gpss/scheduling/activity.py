"""Block counts, and all that watches transactions enter blocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from operator import sub
from typing import TYPE_CHECKING

from ..core.blocks import Block
from ..core.errors import Stop
from ..entities.base import Awaitable
from ..results.trace import record_of
from .signals import Segment

if TYPE_CHECKING:
    from ..transaction.assembly import Meeting
    from ..transaction.mover import Mover
    from .scheduler import Scheduler

Observer = Callable[["Mover", int], None]
CHECK_EVERY = 1023  # a mask: a block reports to `check_progress` on each 1024th entry


class Activity:
    """Residents are counted only once a model reads W, so that other models do not pay."""

    def __init__(self, scheduler: Scheduler, blocks: Sequence[Block]) -> None:
        self._scheduler = scheduler
        self.blocks = {block.number: block for block in blocks}
        self.entries = [0] * (max(self.blocks, default=0) + 1)
        self._starts = {block.method.__name__: block.number for block in blocks if block.method}
        self.observer: Observer | None = None
        """What each transaction calls before it enters a block."""
        self._observers: list[Observer] = []
        self._residents: Counter[int] | None = None
        self._follower: Callable[[int, int], None] | None = None
        self.awaitables: dict[int, Awaitable] = {}
        self.meetings: dict[tuple[int, int], Meeting] = {}
        """Who waits in an ASSEMBLE, GATHER or MATCH, by block and assembly set."""
        self.stops: set[tuple[int, int]] = set()
        """The transaction and block of each STOP; 0 stands for any."""
        self.journal: Callable[[str], object] = print
        self._standing_at: float | None = None
        self._entries_then: list[int] = []
        self._steps = self._rounds = 0

    def block(self, number: float) -> Block:
        if (block := self.blocks.get(int(number))) is None:
            raise Stop(f"there is no block {int(number)}; the model has {len(self.blocks)}")
        return block

    def start_of(self, segment: Segment) -> int:
        """The number of the block at which a method starts; 0 for one of the owner's own."""
        return self._starts.get(getattr(segment, "__name__", ""), 0)

    def observe(self, observer: Observer, on: bool = True) -> None:
        if (observer in self._observers) == on:
            return
        self._observers = [other for other in self._observers if other != observer]
        self._observers += [observer] if on else []
        before, self.observer = self.observer, self._notify if self._observers else None
        for xact in self._scheduler.live.values():
            if xact._observer == before:
                xact._observer = self.observer

    def _notify(self, xact: Mover, at: int) -> None:
        for observer in self._observers:
            observer(xact, at)

    def journal_traced(self) -> None:
        self.observe(self._journal_entry)

    def _journal_entry(self, xact: Mover, at: int) -> None:
        if xact._traced:
            self.journal(str(record_of(xact, at)))

    def count_residents(self) -> Counter[int]:
        return Counter(xact.at for xact in self._scheduler.live.values())

    def read(self, number: float) -> int:
        """Note that an SNA of this block is read, so that a change wakes the reader."""
        at = self.block(number).number
        if (reads := self._scheduler.reads) is not None:
            self.follow_moves()
            if at not in self.awaitables:
                self.awaitables[at] = Awaitable(self._scheduler, str(self.blocks[at]))
            reads.append(self.awaitables[at])
        return at

    def residents(self, number: float) -> int:
        return self.follow_moves()[self.read(number)]

    def follow_moves(self, follower: Callable[[int, int], None] | None = None) -> Counter[int]:
        """The residents of each block, kept up to date. `follower` is told of each move."""
        self._follower = follower or self._follower
        if self._residents is None:
            self._residents = self.count_residents()
            self.observe(self.moved)
        return self._residents

    def moved(self, xact: Mover, at: int) -> None:
        """A transaction goes from `xact.at` to `at`, which is 0 when it ends."""
        if self._residents is not None:
            if self._follower is not None:
                self._follower(xact.at, at)
            self._residents[xact.at] -= 1
            self._residents[at] += 1
            self.changed(xact.at)
            self.changed(at)

    def changed(self, at: int) -> None:
        if (awaitable := self.awaitables.get(at)) and awaitable.waiters:
            awaitable.wake()

    def reset(self) -> None:
        residents = self.count_residents()
        self.entries[:] = [residents[at] for at in range(len(self.entries))]
        self._standing_at = None

    def check_progress(self, rounds: int = 0) -> None:
        """Stop a model that keeps moving while its clock stands still. `rounds` are a loop's."""
        scheduler = self._scheduler
        if scheduler.now != self._standing_at:
            self._standing_at, self._steps, self._entries_then = scheduler.now, 0, []
            return
        # Adding up the entries is put off until the loop has done as much work.
        self._steps += rounds or CHECK_EVERY + 1
        if self._steps < len(self.entries) + CHECK_EVERY:
            return
        if not self._entries_then:
            self._entries_then, self._rounds = self.entries.copy(), 0
        self._rounds += self._steps if rounds else 0
        self._steps = 0
        if (
            total := self._rounds + sum(self.entries) - sum(self._entries_then)
        ) > scheduler.limits.steps:
            steps = Counter(dict(enumerate(map(sub, self.entries, self._entries_then))))
            where = self._name_blocks(+steps) or "a PLUS or control loop"
            scheduler.limits.check(
                "steps", total, f"the clock never moves in the loop through {where}"
            )

    def overcrowded(self, wanted: int) -> None:
        where = self._name_blocks(self.count_residents())
        what = f"transactions pile up in {where}" if where else "too many transactions"
        self._scheduler.limits.check("transactions", wanted, what)

    def _name_blocks(self, counts: Counter[int]) -> str:
        busiest = counts.most_common(8)
        notable = [at for at, count in busiest if at in self.blocks and count * 20 >= busiest[0][1]]
        return ", ".join(str(self.blocks[at]) for at in sorted(notable))
