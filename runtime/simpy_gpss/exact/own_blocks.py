"""Blocks that a model's owner has added: lines without `at=`, or with a number of their own."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from types import CodeType

from ..core.blocks import Block
from ..core.errors import EditError, Stop
from ..kernel.counts import Counts
from .block_calls import (
    VERBS,
    BlockCall,
    Spot,
    block_calls,
    is_runtime,
    methods_of,
    own_calls,
    repeated_blocks,
    start_at,
)

_MOST_INVENTED = 1_000_000


def check_edits(model_class: type, rows: Sequence[Block]) -> None:
    codes = methods_of(model_class)
    if messages := repeated_blocks(codes, rows):
        raise EditError("\n".join(messages))
    for call in (call for code in codes for call in block_calls(code)):
        if not 0 <= call.at <= _MOST_INVENTED:
            raise EditError(
                f"{call.code.co_filename}: line {call.line} has at={call.at}, but a block's number is"
                f" from 1 to {_MOST_INVENTED:,}; a new line needs none"
            )


class OwnBlocks:
    """They are numbered after the deck's, in the order of the file, so that all runs agree."""

    def __init__(self, model_class: type, deck: Sequence[Block], counts: Counts) -> None:
        self._counts = counts
        self.rows: list[Block] = []
        self._by_start: dict[tuple[CodeType, Spot], int] = {}
        self._by_offset: dict[tuple[CodeType, int], int] = {}
        calls = [call for code in methods_of(model_class) for call in block_calls(code)]
        calls.sort(key=lambda call: call.line)
        self.calls = {call.at: call for call in calls if call.at}
        """By block, where it is called."""
        known = {row.number for row in deck}
        self._last = max([0, *known, *self.calls])
        for number in sorted(self.calls.keys() - known):
            self._add(self.calls[number], number)
        for call in calls:
            if not call.at:
                self._add_next(call)
        counts.ask_for_own(self.number_of_caller)

    def _add(self, call: BlockCall, number: int) -> None:
        verb, file = VERBS.get(call.method, "PYTHON"), call.code.co_filename
        self.rows.append(Block(number, verb, 0, file=file, python_line=call.line))
        self.calls[number] = call
        self._counts.describe(self.rows[-1:])

    def _add_next(self, call: BlockCall) -> None:
        self._last = self._by_start[call.code, call.start] = self._last + 1
        self._add(call, self._last)

    def number_of_caller(self) -> int:
        """The block of the line that is calling the runtime."""
        frame = inspect.currentframe()
        while frame is not None and is_runtime(frame.f_globals):
            frame = frame.f_back
        if frame is None:
            raise Stop("a block must be called from a model's code")
        code, offset = frame.f_code, frame.f_lasti
        if (code, offset) not in self._by_offset:
            start = start_at(code, offset)
            if (code, start) not in self._by_start:  # outside the class, or not on `xact`
                unknown = BlockCall(code, start, frame.f_lineno, "", 0, is_sure=True)
                self._add_next(next((c for c in own_calls(code) if c.start == start), unknown))
            self._by_offset[code, offset] = self._by_start[code, start]
        return self._by_offset[code, offset]
