"""Block counts, and all that watches transactions enter blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..core.arithmetic import whole
from ..core.blocks import Block
from ..core.errors import Stop
from .lines import RetryChain, Waiter
from .scheduler import Scheduler
from .signals import Segment

Observer = Callable[[Any, int], object]
"""Is given a transaction, and the block that it is about to enter."""
Follower = Callable[[Any, int, int], object]
"""Is given a transaction, the block that it leaves and the one that it enters; 0 is outside."""
WaitFollower = Callable[[Any, int], object]
"""Is given a transaction, and the block that refuses it, or one of the two values below."""
PREEMPTED, RESUMED = -1, -2


class BlockCount(RetryChain):
    """A record, which each transaction keeps up as it enters and leaves."""

    __slots__ = (
        "entries",
        "exits",
        "is_awaited",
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

    def describe_by(self, row: Block) -> None:
        self.row = row

    def watch(self, by_all: bool) -> None:
        self.watched = by_all or self.is_awaited or self.on_leave is not None

    def call_on_leave(self, callback: Callable[[Waiter], object]) -> None:
        self.on_leave = callback
        self.watched = True

    def enlist(self, waiter: Waiter) -> None:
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
        self._followers: list[Follower] = []
        self._wait_followers: list[WaitFollower] = []
        self.number_of_caller: Callable[[], int] = int
        """Numbers a block that is called without `at`."""
        self.describe(rows)

    def ask_for_own(self, number_of_caller: Callable[[], int]) -> None:
        self.number_of_caller = number_of_caller

    def describe(self, rows: Iterable[Block]) -> None:
        """Add blocks, or replace what is known of them."""
        for row in rows:
            while len(self.blocks) <= row.number:
                self.blocks.append(BlockCount(len(self.blocks)))
                self.blocks[-1].watch(bool(self._observers or self._followers))
            self.blocks[row.number].describe_by(row)
            if row.method is not None:
                self._starts[row.method.__name__] = row.number
            if row.label:
                self._labels[row.label] = row.number

    def find(self, block: str | float) -> BlockCount:
        """By label or number."""
        if isinstance(block, str):
            number = self._labels.get(block) or self._labels.get(block.upper())
            if number is None:
                raise Stop(f"there is no block with the label {block}")
        else:
            number = whole(block)
        if not 1 <= number < len(self.blocks) or self.blocks[number].row is None:
            raise Stop(f"there is no block {number}; the model has {len(self.blocks) - 1}")
        return self.blocks[number]

    def labelled(self, label: str) -> int:
        """The block's number, or 0."""
        return self._labels.get(label, 0)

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

    def follow(self, follower: Follower) -> None:
        if follower not in self._followers:
            self._followers.append(follower)
            self._watch()

    def follow_waits(self, follower: WaitFollower) -> None:
        """It hears of them only while someone follows the moves too."""
        if follower not in self._wait_followers:
            self._wait_followers.append(follower)

    def tell_wait(self, xact: Waiter, cause: int) -> None:
        for follower in self._wait_followers:
            follower(xact, cause)

    def _watch(self) -> None:
        for block in self.blocks:
            block.watch(bool(self._observers or self._followers) or not block.number)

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
        for follower in self._followers:
            follower(xact, left.number, entered.number)
        if left.waiters:
            left.wake()
        if entered.waiters:
            entered.wake()

    def reset(self) -> None:
        for block in self.blocks:
            block.reset()
