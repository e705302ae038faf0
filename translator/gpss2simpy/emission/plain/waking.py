"""The blocks after which a process must let a higher priority move, for any values of the parameters."""

from __future__ import annotations

from ...checking.program import Instruction, Program
from ...checking.varying import calls_out
from ...syntax import nodes
from .holdings import Holdings
from .subjects import BySubject, Subject, Subjects
from .successors import Successors, diversions

_HANDING_OVER = ("RELEASE", "RETURN", "LEAVE", "FAVAIL", "SAVAIL", "FUNAVAIL", "UNLINK")
_WAITING_THERE = ("SEIZE", "PREEMPT", "ENTER", "LINK")
_READING = ("EXAMINE", "SCAN", "GATE")
_ASKING = ("SEIZE", "PREEMPT", "ENTER", "ADVANCE", "GATHER", "MATCH", "ASSEMBLE", "BUFFER")
"""The blocks that end in a `yield` of their own."""


class Waking:
    def __init__(
        self, program: Program, subjects: Subjects, successors: Successors, holdings: Holdings
    ) -> None:
        self._program, self._subjects, self._holdings = program, subjects, holdings
        self._has_qtable = any(command.name == "QTABLE" for command in program.commands)
        self._watching = BySubject[float]()
        """By what a waiting condition reads, the highest priority that waits on it."""
        self._watching_all: set[float] = set()
        """The same for the conditions that may read anything."""
        self._lining_up = BySubject[float]()
        """The same for the facilities, storages and user chains at which processes wait."""
        for number, state in holdings.states.items():
            block, highest = program.blocks[number - 1], max(state.priorities)
            if (reads := subjects.read_by(successors.asked_by(block))) is None:
                self._watching_all.add(highest)
            for subject in reads or ():
                self._watching.add(subject, highest)
            if block.name in _WAITING_THERE:
                self._lining_up.add(subjects.of(block), highest)
            for facility in state.owned if holdings.may_be_displaced(state) else ():
                self._lining_up.add(facility, highest)

    def watchers_of(self, subject: Subject) -> list[float]:
        """The highest priorities of the conditions that may wait on it."""
        return [*self._watching_all, *self._watching.under(subject)]

    def count_watchers(self) -> list[float]:
        return self.watchers_of(Subject("block", None))

    def is_overtaken(self, block: Instruction, changes_counts: bool) -> bool:
        """Whether a higher priority may be ready after this block, which has no `yield` for that."""
        holdings = self._holdings
        if not self._program.dialect.overtakes or block.name in _ASKING or block.verb.ends:
            return False
        before = holdings.states[block.number]
        lowest = min(holdings.after(block, before).priorities)
        woken = self._woken(block) + (self.count_watchers() if changes_counts else [])
        if block.name == "PRIORITY" and "buffer" not in block:  # its equals may be ready
            woken.append(max(before.priorities))
        return any(priority > lowest for priority in woken)

    def _woken(self, block: Instruction) -> list[float]:
        is_unforeseen = diversions(block) or block.name == "ALTER"
        if is_unforeseen or calls_out(self._program, self._evaluated(block)):
            return [max(self._holdings.priorities)]
        if not block.verb.names_entity or block.name in _READING:
            return []
        subject = self._subjects.of(block)
        woken = self.watchers_of(subject)
        if block.name == "DEPART" and self._has_qtable:
            woken += self.watchers_of(Subject("table", None))
        if block.name in _HANDING_OVER:
            woken += self._lining_up.under(subject)
        return woken

    def _evaluated(self, block: Instruction) -> list[nodes.Expression]:
        tables = self._program.candidates("table", None) if block.name == "TABULATE" else ()
        arguments = (table.get("argument") for table in tables)
        return [*block.expressions(), *filter(None, arguments)]
