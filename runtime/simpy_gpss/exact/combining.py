"""Recognising a block that was combined with `|` or `&`, as if it were a SimPy event.

A block that succeeds at once gives None, so only the code that failed can tell.
"""

from __future__ import annotations

import dis
from collections.abc import Iterator
from itertools import pairwise
from types import FrameType

from ..kernel.transaction import Transaction

_CAUSE = (
    "a block is no SimPy event, and cannot be combined with `|` or `&`; to give up after a time,"
    " pass within= to seize, enter or wait_until, as in `got = yield xact.seize(f, within=5)`"
)
_COMBINERS = ("any_of", "all_of", "AnyOf", "AllOf")


def combined_block(error: Exception) -> str | None:
    """The cause to report, if that is what the error comes from."""
    traceback = error.__traceback__ if isinstance(error, TypeError | AttributeError) else None
    while traceback is not None:
        frame, inner = traceback.tb_frame, traceback.tb_next
        if _combines_block(frame, traceback.tb_lasti, inner.tb_frame if inner else None):
            return _CAUSE
        traceback = inner
    return None


def _combines_block(frame: FrameType, offset: int, callee: FrameType | None) -> bool:
    code = list(dis.get_instructions(frame.f_code))
    failed = [instruction for instruction in code if instruction.offset <= offset][-1]
    parts = [instruction for instruction in code if _is_within(instruction, failed)]
    is_operator = failed.opname == "BINARY_OP" and failed.argrepr in ("|", "&", "|=", "&=")
    is_in_simpy = callee is not None and callee.f_globals.get("__package__") == "simpy"
    if not is_operator and not (is_in_simpy and any(part.argval in _COMBINERS for part in parts)):
        return False
    blocks = list(_block_look_ups(frame, code))
    holders = {
        name
        for call, store in pairwise(code)
        if store.opname.startswith("STORE_FAST") and call.opname.startswith("CALL")
        if any(_is_within(block, call) for block in blocks)
        for name in _variables(store)[:1]
    }
    return any(part in blocks or holders.intersection(_variables(part)) for part in parts)


def _block_look_ups(frame: FrameType, code: list[dis.Instruction]) -> Iterator[dis.Instruction]:
    """Each `xact.seize` and the like."""
    for owner, look_up in pairwise(code):
        if (
            look_up.opname in ("LOAD_METHOD", "LOAD_ATTR")
            and look_up.argval in vars(Transaction)
            and any(isinstance(frame.f_locals.get(n), Transaction) for n in _variables(owner)[-1:])
        ):
            yield look_up


def _variables(instruction: dis.Instruction) -> tuple[str, ...]:
    """From Python 3.13, one instruction may name two."""
    if "FAST" not in instruction.opname and "DEREF" not in instruction.opname:
        return ()
    names = instruction.argval
    return names if isinstance(names, tuple) else (names,)


def _is_within(inner: dis.Instruction, outer: dis.Instruction) -> bool:
    part, whole = inner.positions, outer.positions
    if part is None or whole is None or None in (*part, *whole):
        return False
    starts = (part.lineno, part.col_offset) >= (whole.lineno, whole.col_offset)
    return starts and (part.end_lineno, part.end_col_offset) <= (
        whole.end_lineno,
        whole.end_col_offset,
    )
