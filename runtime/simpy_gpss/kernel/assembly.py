"""Bringing the members of an assembly set together: ASSEMBLE, GATHER and MATCH."""

from __future__ import annotations

from ..core import broken_rules
from ..core.errors import Stop
from .counts import BlockCount
from .lines import Place, Waiter
from .mover import Mover, Population
from .signals import END, REST, Signal

_MEETING_BLOCKS = ("MATCH", "ASSEMBLE", "GATHER")
_DESTROYED = Place("its end")


class Meeting(Place):
    """The members of one assembly set that wait in one block."""

    def __init__(self, block: BlockCount, assembly_set: int, missing: int) -> None:
        self._block = block
        self._set = assembly_set
        self.members: list[Mover] = []
        self.missing = missing
        self._block.meetings[assembly_set] = self

    def describe(self) -> str:
        return f"{self.missing} more of assembly set {self._set}"

    def join(self, xact: Mover) -> None:
        self.hold(xact)
        self.members.append(xact)

    def withdraw(self, waiter: Waiter) -> None:
        self.members.remove(waiter)  # type: ignore[arg-type]
        Place.withdraw(self, waiter)
        self.missing += 1
        if not self.members:
            del self._block.meetings[self._set]
        if self._block.waiters:
            self._block.wake()

    def dissolve(self) -> None:
        del self._block.meetings[self._set]
        for member in self.members:
            Place.withdraw(self, member)
            member.go_on_unless_suspended()


def _meeting(block: BlockCount, xact: Mover, count: int) -> Meeting | None:
    """The meeting that it counts toward; None if it may pass straight through."""
    meeting: Meeting | None = block.meetings.get(xact.assembly_set)
    if meeting is None:
        if count < 1:
            raise broken_rules.too_few_relatives(count)
        if count == 1:
            return None
        meeting = Meeting(block, xact.assembly_set, count)
    meeting.missing -= 1
    return meeting


def assemble_in(block: BlockCount, xact: Mover, count: int) -> Signal:
    meeting = _meeting(block, xact, count)
    if meeting is None:
        return None
    if not meeting.members:
        meeting.join(xact)
        return REST
    xact.check_may_end()
    if not meeting.missing:
        meeting.dissolve()
    _DESTROYED.hold(xact)  # so that it cannot go on if its `yield` is missing
    return END


def gather_in(block: BlockCount, xact: Mover, count: int) -> Signal:
    meeting = _meeting(block, xact, count)
    if meeting is None:
        return None
    meeting.join(xact)
    if not meeting.missing:
        meeting.dissolve()
    return REST


def match_in(block: BlockCount, xact: Mover, conjugate: BlockCount) -> Signal:
    if conjugate.row is None or conjugate.row.verb != "MATCH":
        raise Stop(f"{conjugate} is no MATCH block; operand A of MATCH must name one")
    meeting: Meeting | None = conjugate.meetings.get(xact.assembly_set)
    if meeting is None:
        meeting = block.meetings.get(xact.assembly_set) or Meeting(block, xact.assembly_set, 1)
        meeting.join(xact)
        return REST
    relative = meeting.members[0]
    meeting.withdraw(relative)
    relative.go_on_unless_suspended()
    if not xact.suspended_by:
        return None
    xact.go_on_unless_suspended()
    return REST


def has_relative_in(population: Population, block: BlockCount, xact: Mover) -> bool:
    if xact.assembly_set in block.meetings:
        return True
    if block.entries == block.exits or block.row is None or block.row.verb in _MEETING_BLOCKS:
        return False
    for other in population.all():
        if (
            other.in_block is block
            and other.assembly_set == xact.assembly_set
            and other is not xact
        ):
            return True
    return False
