"""Blocks that a model's owner has added: lines without `at=`, or with a number of their own."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from pathlib import PurePath
from types import CodeType, FrameType

from ..core.blocks import Block
from ..core.errors import EditError, Slip, Stop
from ..kernel.counts import Counts
from .block_calls import (
    VERBS,
    BlockCall,
    Interceptor,
    NumberCheck,
    Site,
    Stated,
    calls_in,
    is_runtime,
    stated_by,
)

_WATCHED_CALLS = 100_000  # a watched call takes several times as long


def checked_edits(model_class: type, rows: Sequence[Block]) -> Stated:
    stated = stated_by(model_class)
    if objections := list(filter(None, map(NumberCheck(rows).objection, stated.calls))):
        raise EditError("\n".join(objections))
    return stated


class OwnBlocks:
    """The blocks added in Python. They follow the deck's, by source order and then as met."""

    def __init__(
        self, stated: Stated, deck: Sequence[Block], counts: Counts, interceptor: Interceptor
    ) -> None:
        self._counts = counts
        self._interceptor = interceptor
        self._number_check = NumberCheck(deck)
        self._by_site: dict[Site, int] = {}
        self._seen: dict[tuple[CodeType, int], BlockCall] = {}
        self.rows: list[Block] = []
        self.names: dict[int, str] = {}
        """For those that only the run has shown, whose numbers can differ from run to run."""
        self.calls = {call.at: call for call in stated.calls if call.at}
        """By block, where it is called."""
        self._known = {row.number for row in deck}
        for number in sorted(self.calls.keys() - self._known):
            self._add(self.calls[number], number)
        for call in stated.calls:
            if not call.at:
                self._add(call, len(counts.blocks))
        counts.number_of_caller = self.number_of_caller
        self._calls_to_watch = 0 if stated.is_complete else _WATCHED_CALLS
        interceptor.use(self.watch, on=not stated.is_complete)

    def _add(self, call: BlockCall, number: int) -> None:
        verb = VERBS.get(call.method, "PYTHON")
        self.rows.append(Block(number, verb, 0, file=call.file, python_line=call.line))
        self.calls[number], self._by_site[call.site] = call, number
        self._counts.describe(self.rows[-1:])

    def _call_in(self, frame: FrameType) -> BlockCall:
        if (key := (frame.f_code, frame.f_lasti)) not in self._seen:
            span = inspect.getframeinfo(frame, context=0).positions
            line, column = (span.end_lineno, span.end_col_offset) if span else (None, None)
            site = (frame.f_code.co_filename, line or frame.f_lineno, column)
            found = (call for call in calls_in(site[0]) if call.site == site)
            self._seen[key] = next(found, BlockCall(site, frame.f_lineno, "", 0))
        return self._seen[key]

    def number_of_caller(self) -> int:
        """The block of the line that is calling the runtime."""
        if (frame := _caller()) is None:
            raise Stop(
                "a block must be called from a model's code, not passed to SimPy as a callback"
            )
        call = self._call_in(frame)
        if call.site not in self._by_site:
            number = len(self._counts.blocks)
            self._add(call, number)
            self.names[number] = f"{PurePath(call.file).name}:{call.line}:{call.site[2]}"
        return self._by_site[call.site]

    def watch(self, _xact: object, method: str, at: int) -> None:
        """Check a call's `at=` in the run, for lack of the source in which to check it."""
        if self._calls_to_watch <= 0:
            self._interceptor.use(self.watch, on=False)
            return
        self._calls_to_watch -= 1
        if (frame := _caller()) is None:
            return
        call = self._call_in(frame)._replace(method=method, at=at)
        if objection := self._number_check.objection(call):
            raise Slip(objection)
        if at not in self.calls:
            self.calls[at] = call
            if at not in self._known:
                self._add(call, at)
        elif self.calls[at].site != call.site and at not in self._known:
            raise Slip(f"at={at} is the number of {self._counts.blocks[at]}; remove `at=`")


def _caller() -> FrameType | None:
    """The code that is calling the runtime. None if the runtime itself calls a block."""
    frame = inspect.currentframe()
    while frame is not None and is_runtime(frame.f_globals):
        frame = frame.f_back
    return None if frame is None or frame.f_globals.get("__package__") == "simpy" else frame
