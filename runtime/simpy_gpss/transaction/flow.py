"""Blocks that delay, route and end a transaction."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from heapq import heappush
from typing import Any, TypeVar

from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from ..scheduling.delays import draw_delay
from ..scheduling.signals import REST, Next, Redirect, Segment, Signal
from .mover import Mover

Condition = Callable[[], object]
T = TypeVar("T")


class FlowBlocks(Mover):
    __slots__ = ()
    executing = 0
    """The block that the present EXECUTE has computed."""

    def advance(self, delay: float = 0, spread: float | None = None, *, at: int = 0) -> Signal:
        """ADVANCE: wait for `delay`, or for a uniform time within `spread` of it."""
        scheduler = self._scheduler
        if spread is not None or type(delay) is not int or delay < 0:
            delay = draw_delay(
                scheduler.advance_stream, scheduler.whole_numbers, delay, spread, True
            )
        if self._suspended_by and delay:
            self._next = (self.at, at)
            self._first(partial(self.advance, delay, at=at))
            self._go_on_when_not_suspended()
            return REST
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        if not delay:
            return None
        self._ticket = ticket = (scheduler.now + delay, next(scheduler.serials), self)
        self._place = future = scheduler.future
        heappush(future.heap, ticket)
        return REST

    def terminate(self, count: float = 0, *, at: int = 0) -> Next:
        """TERMINATE: end, and lower the termination count. Return its result."""
        scheduler = self._scheduler
        if self._observer or self._owned or self._suspended_by or self._groups or self._callbacks:
            self._enter(at)
            self._check_may_end()
            self._finish()
        else:
            self._entries[at] += 1
            self.at = at
            del scheduler.live[self.number]
            self._ok, self._value, self._callbacks = True, None, None
        if count:
            if count < 0:
                raise Stop(f"the termination count cannot be lowered by {count}")
            scheduler.count = left = scheduler.count - (1 if count == 1 else whole(count))
            if left <= scheduler.floor:
                scheduler.rest()
        return None

    def transfer(self, to: Segment | None = None, *, at: int = 0) -> Next:
        """An unconditional TRANSFER. The jump itself is Python's."""
        self._enter(at)
        return to

    def chance(self, probability: float, *, at: int = 0) -> bool:
        """A fractional TRANSFER: true with this probability."""
        self._enter(at)
        if not 0.0 <= probability <= 1.0:
            raise Stop(f"a probability cannot be {probability:g}")
        return self._scheduler.transfer_stream.chance(probability)

    def pick(self, first: float, last: float, *, at: int = 0) -> int:
        """TRANSFER PICK: the number of a random block from `first` to `last`."""
        self._enter(at)
        first, last = whole(first), whole(last)
        if last < first:
            raise Stop(f"there are no blocks from {first} to {last} to pick")
        return first + self._scheduler.transfer_stream.below(last - first + 1)

    def subroutine(self, to: Segment, parameter: Any, *, at: int) -> Next:
        """TRANSFER SBR: note this block's number in a parameter."""
        self._enter(at)
        self.p[self._key(parameter)] = at
        return to

    def was_delayed(self, *, at: int = 0) -> bool:
        """TRANSFER SIM: whether a block has refused it since the last such question."""
        self._enter(at)
        delayed, self._was_delayed = getattr(self, "_was_delayed", False), False
        return delayed

    def transfer_both(self, first: Condition, second: Condition, *, at: int = 0) -> Any:
        """TRANSFER BOTH: wait until one way is open. Answers whether that is the first."""
        self._enter(at)
        return self._choose({True: first, False: second})

    def transfer_all(self, ways: Mapping[Segment, Condition], *, at: int = 0) -> Any:
        """TRANSFER ALL: wait until one way is open. Answers the method of the first."""
        self._enter(at)
        return self._choose(ways)

    def _choose(self, ways: Mapping[Any, Condition]) -> Any:
        scheduler = self._scheduler
        scheduler.reads = reads = []  # type: ignore[var-annotated]
        try:
            for way, is_open in ways.items():
                self._kept = ()
                if is_open():
                    if self._retrying:
                        self._leave_retry_chains()
                    self._cleared_in = self.at or -1
                    return way
        finally:
            scheduler.reads = None
        self._first(partial(self._choose, ways))
        return self._wait_for_change(reads, self.at)

    def keep(self, operand: T) -> T:
        """Note a random operand while a TRANSFER asks its block, so that it is drawn once."""
        self._kept += (operand,)
        return operand

    def kept(self, evaluate: Callable[[], T]) -> T:
        """The operand that a TRANSFER has just kept; for one that came another way, a new one."""
        if not self._kept:
            return evaluate()
        operand: T = self._kept[0]
        self._kept = self._kept[1:]
        return operand

    def cannot_execute(self, *, at: int = 0) -> Next:
        """EXECUTE with a computed operand that leads to no block whose action it can take."""
        raise Stop(f"block {self.executing} cannot be executed")

    def displace(
        self, number: float, to: Segment, time_left_in: Any = None, *, at: int = 0
    ) -> bool:
        """DISPLACE: send another transaction to a method. False if it is not in the model."""
        self._enter(at)
        other = self._scheduler.live.get(whole(number))
        if other is self:
            raise Redirect(to)
        if other is None or not other.at:
            return False
        other._redirect(to, time_left_in)
        return True

    def test(self, condition: Value, *, at: int = 0) -> bool:
        """A TEST or GATE with an exit."""
        self._enter(at)
        return condition is True or bool(condition)

    gate = test

    def wait_until(self, condition: Condition, *, at: int = 0) -> Signal:
        """A TEST or GATE without an exit. It tests again when an entity that it read changes."""
        if self._cleared_in != self.at:
            scheduler = self._scheduler
            scheduler.reads = reads = []  # type: ignore[var-annotated]
            try:
                holds = condition()
            finally:
                scheduler.reads = None
            if not holds:
                self._condition, self._send = condition, self._test_again
                return self._wait_for_change(reads, at)
        if self._observer is None and at:
            self._entries[at] += 1
            self.at = at
        else:
            self._enter(at)
        return None

    def _test_again(self, _answer: None) -> Signal:
        scheduler, condition = self._scheduler, self._condition
        scheduler.reads = reads = []  # type: ignore[var-annotated]
        try:
            holds = condition()
        finally:
            scheduler.reads = None
        if holds:
            del self._condition  # it refers back to the transaction
            self._leave_retry_chains()
            self._restore_send()
            self._enter(self._next[1])
            return None
        if reads != self._retrying:
            return self._wait_for_change(reads, self._next[1])
        self._ticket, self._place = True, self
        return REST

    def loop(self, parameter: Any, *, at: int = 0) -> bool:
        """LOOP: count a parameter down; true while it stays positive."""
        self._enter(at)
        self.p[parameter] = left = self.p[parameter] - 1
        return bool(left > 0)

    def set_priority(self, priority: float, *, buffer: bool = False, at: int = 0) -> Signal:
        """PRIORITY."""
        self._enter(at)
        self._priority = whole(priority)
        self._rank, self._scheduler.restart = next(self._scheduler.serials), True
        return self._scheduler.give_way(self) if buffer else None

    def buffer(self, *, at: int = 0) -> Signal:
        """BUFFER: let the others that can move now go first."""
        self._enter(at)
        return self._scheduler.give_way(self)
