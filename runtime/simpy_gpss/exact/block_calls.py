"""Finding the calls of blocks in a model's code, without running it."""

from __future__ import annotations

import dis
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from types import CodeType, FunctionType
from typing import NamedTuple

from ..core.blocks import Block

_NAMED_ALIKE = """
    adopt advance alter assemble assign buffer close count depart displace enter examine gate gather
    generate join leave link loop mark match open plus preempt queue read release remove scan seek
    seize select split tabulate terminate test trace transfer unlink write add subtract
"""
VERBS = {name: name.upper() for name in _NAMED_ALIKE.split()} | {
    **dict.fromkeys(("chance", "pick", "subroutine", "was_delayed"), "TRANSFER"),
    **dict.fromkeys(("transfer_both", "transfer_all"), "TRANSFER"),
    **dict.fromkeys(("set_switch", "reset_switch", "invert_switch"), "LOGIC"),
    **dict.fromkeys(("save_cell", "add_to_cell"), "MSAVEVALUE"),
    "save": "SAVEVALUE",
    "wait_until": "TEST",
    "set_priority": "PRIORITY",
    "remove_members": "REMOVE",
    "make_available": "AVAIL",
    "make_unavailable": "UNAVAIL",
    "cannot_execute": "EXECUTE",
    "passes": "PYTHON",
}
"""For each method that is a block, the verb that a block of the owner's shows."""

_NUMBER_LOADS = ("LOAD_CONST", "LOAD_SMALL_INT")

Spot = tuple[int | None, int | None]
"""A line and a column."""


class BlockCall(NamedTuple):
    code: CodeType
    start: Spot
    last_line: int
    method: str
    at: int
    """0 without a constant `at=`."""
    is_sure: bool
    """Whether it is known to be a block, and not a method of the same name, such as `set.add`."""

    @property
    def line(self) -> int:
        return self.start[0] or 0


def start_at(code: CodeType, offset: int) -> Spot:
    """Where the expression begins that the instruction at this offset belongs to."""
    line, _, column, _ = next(islice(code.co_positions(), offset // 2, None), (None,) * 4)
    return line, column


@lru_cache(maxsize=20_000)
def _calls(code: CodeType, file: str) -> list[BlockCall]:
    """The file is part of the key because code objects compare equal without it."""
    if VERBS.keys().isdisjoint(code.co_names):
        return []
    methods: dict[Spot, tuple[str, object]] = {}
    calls: dict[Spot, BlockCall] = {}
    previous: dis.Instruction | None = None
    at, has_at = 0, False
    for instruction in dis.get_instructions(code):
        name, span = instruction.opname, instruction.positions
        if name in ("EXTENDED_ARG", "PRECALL") or span is None:
            continue
        start = (span.lineno, span.col_offset)
        if name in ("LOAD_METHOD", "LOAD_ATTR") and instruction.argval in VERBS and previous:
            owner = (
                previous.argval[-1:] if isinstance(previous.argval, tuple) else [previous.argval]
            )
            methods[start] = (instruction.argval, next(iter(owner), ""))
        elif name in ("KW_NAMES", "LOAD_CONST") and instruction.arg is not None:
            keywords = code.co_consts[instruction.arg]
            if has_at := isinstance(keywords, tuple) and "at" in keywords:
                is_number = previous is not None and previous.opname in _NUMBER_LOADS
                last = previous.argval if previous and is_number and keywords[-1] == "at" else 0
                at = last if type(last) is int else 0
        elif name.startswith("CALL"):
            if start in methods and start not in calls:
                method, receiver = methods[start]
                is_sure = receiver == ("self" if method == "generate" else "xact")
                is_sure = bool(at) or (is_sure and not has_at)
                calls[start] = BlockCall(code, start, span.end_lineno or 0, method, at, is_sure)
            at, has_at = 0, False
        previous = instruction
    return sorted(calls.values(), key=lambda call: (call.line, call.start[1] or 0))


def own_calls(code: CodeType) -> list[BlockCall]:
    """Those that may be blocks, without those of the functions inside it."""
    return _calls(code, code.co_filename)


def block_calls(code: CodeType) -> Iterator[BlockCall]:
    """Those that are blocks, also in the functions and classes inside it."""
    yield from (call for call in own_calls(code) if call.is_sure)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from block_calls(constant)


def methods_of(model_class: type) -> list[CodeType]:
    """The code of its methods, without what they override and what the runtime supplies."""
    members = {
        name: member for base in model_class.__mro__[::-1] for name, member in vars(base).items()
    }
    functions = (member for member in members.values() if isinstance(member, FunctionType))
    return list(dict.fromkeys(f.__code__ for f in functions if not is_runtime(f.__globals__)))


def is_runtime(module_globals: dict[str, object]) -> bool:
    return str(module_globals.get("__name__")).partition(".")[0] == "simpy_gpss"


def repeated_blocks(codes: Iterable[CodeType], rows: Sequence[Block]) -> list[str]:
    """A message for each `at=` that two lines have. EXECUTE and revisions repeat theirs."""
    versions = Counter(row.number for row in rows)
    executes = {row.number for row in rows if row.verb == "EXECUTE"}
    firsts: dict[int, BlockCall] = {}
    messages = []
    for call in sorted((c for code in codes for c in block_calls(code)), key=lambda c: c.line):
        first = firsts.setdefault(call.at, call)
        if call.at and first is not call and call.at not in executes and versions[call.at] < 2:
            file, other = first.code.co_filename, call.code.co_filename
            second = f"line {call.line}" + f" of {other}" * (other != file)
            messages.append(
                f"{file}: line {first.line} and {second} both have at={call.at}, so that block would"
                " count twice; remove `at=` from the new line, which makes it a block of its own"
            )
    return messages
