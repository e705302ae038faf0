"""Block counts, all that watches transactions enter blocks, and stopping a model that runs away."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from ..core.arithmetic import whole
from ..core.blocks import Block
from ..core.errors import Stop
from ..entities.context import RetryChain, Watcher
from .lines import Waiter
from .scheduler import Scheduler
from .signals import Segment

Observer = Callable[[Any, int], object]
"""Is given a transaction, and the block that it is about to enter."""
Follower = Callable[[Any, int, int], object]
"""Is given a transaction, the block that it leaves and the one that it enters; 0 is outside."""
WaitFollower = Callable[[Any, int], object]
"""Is given a transaction, and the block that refuses it, or one of the two values below."""
PREEMPTED, RESUMED = -1, -2
CHECK_EVERY = 1024
"""A block reports to the watchdog on each so-manieth entry."""
_ASKING = ("TEST", "GATE", "TRANSFER", "EXECUTE")


class BlockCount(RetryChain):
    """A record, which each transaction keeps up as it enters and leaves."""

    __slots__ = (
        "entries",
        "exits",
        "is_awaited",
        "is_decks_test",
        "meetings",
        "number",
        "on_leave",
        "row",
        "watched",
    )

    def __init__(self, number: int) -> None:
        RetryChain.__init__(self, "")
        self.number = number
        self.row: Block | None = None
        self.is_decks_test = False
        """Whether a condition that waits here is the deck's, and so no hand-written one."""
        self.entries = self.exits = 0
        self.watched = self.is_awaited = False
        """Whether `Counts.tell` must hear of moves here, and whether a waiter is the reason."""
        self.on_leave: Callable[[Waiter], object] | None = None
        self.meetings: dict[int, Any] = {}
        """Who waits here for relatives, by assembly set."""

    def __str__(self) -> str:
        return str(self.row or f"block {self.number}")

    @property
    def residents(self) -> int:
        return self.entries - self.exits

    def watch(self, by_all: bool) -> None:
        self.watched = by_all or self.is_awaited or self.on_leave is not None

    def call_on_leave(self, callback: Callable[[Waiter], object]) -> None:
        self.on_leave = callback
        self.watched = True

    def enlist(self, waiter: Watcher) -> None:
        RetryChain.enlist(self, waiter)
        self.watched = self.is_awaited = True

    def reset(self) -> None:
        self.entries, self.exits = self.entries - self.exits, 0


class Counts:
    """Number 0 stands for a block without `at`, and for being outside all blocks."""

    def __init__(self, scheduler: Scheduler, rows: Iterable[Block]) -> None:
        self._scheduler = scheduler
        self.outside = BlockCount(0)
        self.blocks = [BlockCount(0)]
        self.blocks[0].watch(True)
        self._starts: dict[str, int] = {}
        self._labels: dict[str, int] = {}
        self._observers: list[Observer] = []
        self._on_move: Follower | None = None
        self.on_wait: WaitFollower | None = None
        self.number_of_caller: Callable[[], int] = int
        """Numbers a block that is called without `at`."""
        self.describe(rows)

    def describe(self, rows: Iterable[Block]) -> None:
        """Add blocks, or replace what is known of them."""
        for row in rows:
            while len(self.blocks) <= row.number:
                self.blocks.append(BlockCount(len(self.blocks)))
                self.blocks[-1].watch(bool(self._observers or self._on_move))
            block = self.blocks[row.number]
            block.row, block.is_decks_test = row, row.verb in _ASKING and not row.python_line
            if row.method is not None:
                self._starts[row.method.__name__] = row.number
            if row.label:
                self._labels[row.label] = row.number

    def find(self, block: str | float) -> BlockCount:
        """By label or number."""
        if isinstance(block, str):
            number = self.labelled(block)
            if not number:
                raise Stop(
                    f"there is no block with the label {block}; add the label, or correct its"
                    " spelling"
                )
        else:
            number = whole(block)
        if not 1 <= number < len(self.blocks) or self.blocks[number].row is None:
            raise Stop(f"there is no block {number}; the model has {len(self.blocks) - 1}")
        return self.blocks[number]

    def labelled(self, label: str) -> int:
        """The block's number, or 0."""
        return self._labels.get(label) or self._labels.get(label.upper(), 0)

    def read(self, block: str | float) -> BlockCount:
        """For an SNA of this block, so that a change wakes a reader who waits."""
        found = self.find(block)
        self._scheduler.note(found)
        return found

    def start_of(self, segment: Segment) -> int:
        """The number of the block at which a method starts; 0 for one of the owner's own."""
        return self._starts.get(getattr(segment, "__name__", ""), 0)

    def observe(self, observer: Observer, on: bool = True) -> None:
        if (observer in self._observers) != on:
            self._observers = [other for other in self._observers if other != observer]
            self._observers += [observer] if on else []
            self._watch()

    def follow(self, on_move: Follower, on_wait: WaitFollower) -> None:
        """For the model's one history."""
        self._on_move, self.on_wait = on_move, on_wait
        self._watch()

    def _watch(self) -> None:
        for block in self.blocks:
            block.watch(bool(self._observers or self._on_move) or not block.number)

    def tell(self, xact: Waiter, left: BlockCount, entered: BlockCount, is_entry: bool) -> None:
        """A transaction is about to move. A copy's first block, and an end, are no entries."""
        if is_entry and left.on_leave is not None:
            left.on_leave(xact)
        if is_entry and self._observers:
            was_acting = self._scheduler.set_acting(False)
            try:
                for observer in self._observers:
                    observer(xact, entered.number)
            finally:
                self._scheduler.set_acting(was_acting)
        if self._on_move is not None:
            self._on_move(xact, left.number, entered.number)
        if left.waiters:
            left.wake()
        if entered.waiters:
            entered.wake()

    def reset(self) -> None:
        for block in self.blocks:
            block.reset()


class Watchdog:
    """Stops a model that runs away, and names the blocks concerned."""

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
