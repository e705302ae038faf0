# cython: overflowcheck=False
"""What an entity knows of the model that it is in, and who waits for it to change."""

from __future__ import annotations

from typing import Any

from ..core.cell_types import Sizes
from ..core.dialects import Dialect
from ..core.limits import Limits
from ..core.registry import Names
from ..core.visit_log import VisitLog


class Watcher:
    """Whatever waits on a retry chain."""

    __slots__ = ()

    def wake_up(self) -> None:
        """Something on whose retry chain it is has changed."""

    def count_waiting(self) -> int:
        """The number of transactions that it stands for."""
        return 1


class RetryChain:
    """Those who test a condition again once something has changed, in the order of their waits."""

    __slots__ = ("_title", "alone", "waiters")

    def __init__(self, title: str) -> None:
        self._title = title
        self.waiters: dict[Watcher, None] = {}
        self.alone = [self]
        """Never changed. It spares making a list for the commonest case."""

    def __str__(self) -> str:
        return self._title

    def enlist(self, waiter: Watcher) -> None:
        self.waiters[waiter] = None

    def delist(self, waiter: Watcher) -> None:
        self.waiters.pop(waiter, None)

    def replace(self, old: Watcher, new: list[Any]) -> None:
        waiters = list(self.waiters)
        place = waiters.index(old)
        waiters[place : place + 1] = new
        self.waiters = dict.fromkeys(waiters)

    def wake(self) -> None:
        # One that is woken leaves by `replace`, which does not change this dict.
        for waiter in self.waiters:
            waiter.wake_up()

    def retrying(self) -> int:
        count = 0
        for waiter in self.waiters:
            count += waiter.count_waiting()
        return count


def move_watcher(watcher: Watcher, old: list[RetryChain], new: list[RetryChain]) -> None:
    """On the chains that it is on already, it keeps its place."""
    for chain in old:
        if chain not in new:
            chain.delist(watcher)
    for chain in new:
        chain.enlist(watcher)


class Context:
    """The base of the kernel's scheduler and of a plain model's dispatcher."""

    __slots__ = (
        "acting",
        "clock",
        "counts_work",
        "dialect",
        "hands_over",
        "limits",
        "names",
        "passes",
        "reads",
        "recording",
        "reset_at",
        "restarts",
        "scans",
        "sizes",
        "visits",
    )

    def __init__(self, dialect: Dialect, limits: Limits, sizes: Sizes, counts_work: bool) -> None:
        self.dialect, self.limits, self.sizes = dialect, limits, sizes
        self.scans, self.hands_over = dialect.scans, dialect.hands_over
        self.counts_work = counts_work
        """Whether it must hear of each read and change, having no block entries to count."""
        self.names = Names()
        self.visits: VisitLog | None = None
        self.reset_at = 0.0
        self.acting = False
        """Whether the model's own code runs. Any other may look without changing anything."""
        self.restarts = False
        """Whether a scan begins a new pass once the active transaction has stopped."""
        self.recording = False
        """Whether a waiting condition is under test."""
        self.reads: list[RetryChain] = []
        """What that condition has read."""
        self.clock = RetryChain("the clock")
        self.passes = RetryChain("an ampervariable or a random number")

    def set_acting(self, acting: bool) -> bool:
        """Say whether the model's own code runs, and return the setting from before."""
        before, self.acting = self.acting, acting
        return before

    def note(self, chain: RetryChain) -> None:
        """Note that the condition under test, if there is one, has read this."""
        if self.recording:
            if not self.reads:
                self.reads = chain.alone
            elif len(self.reads) == 1:
                self.reads = [self.reads[0], chain]
            else:
                self.reads.append(chain)

    def note_time(self, chain: RetryChain) -> None:
        """As `note`, for the chain `clock` or `passes`."""
        self.note(chain)

    # What differs between the kinds of model

    def look(self) -> float:
        """The model's clock."""
        raise NotImplementedError

    def sync(self) -> float:
        """Bring all that follows the clock up to date, before a change from outside."""
        return self.look()

    def ends_at_clear(self) -> bool:
        """Whether a CLEAR would end the transaction or process that is active."""
        raise NotImplementedError

    def next_change(self, chain: RetryChain) -> Any:
        """An event that fires when the chain is next woken."""
        raise AttributeError("only a plain model's entities have `changed`; use `xact.wait_until`")

    def is_another_testing(self) -> bool:
        """Whether the reader is another model's waiting condition, which no change here wakes."""
        return False

    def count_read(self) -> None:
        """Hear that an entity has been read, if it `counts_work`."""

    def count_change(self) -> None:
        """Hear that an entity has been changed, if it `counts_work`."""
