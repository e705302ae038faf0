"""Saying where a run stopped, and why."""

from __future__ import annotations

import dis
from collections import Counter
from collections.abc import Iterator
from types import CodeType, TracebackType
from typing import Any

from ..core.errors import Deadlock, SimulationError, Stop
from ..kernel.mover import Population

_SHOWN_WAITS = 10


class Diagnosis:
    def __init__(self, model: object, population: Population) -> None:
        self._model = model
        self._population = population
        self._scheduler = population.scheduler

    def explain(self, error: Exception, xact: Any) -> SimulationError:
        if isinstance(error, SimulationError):
            return error
        at = vars(error).get("gpss_block") or _failing_block(error.__traceback__)
        if at is None and xact is not None:
            at = xact.bound_for if xact.has_waited_here else xact.at
        blocks = self._population.counts.blocks
        block = blocks[at].row if at and 0 < at < len(blocks) else None
        return SimulationError(
            self._cause(error),
            clock=self._scheduler.as_time(self._scheduler.now),
            block=block.number if block else None,
            verb=block.verb if block else None,
            line=block.line if block else None,
            file=block.file or None if block else None,
            transaction=xact.number if xact else None,
        )

    def _cause(self, error: Exception) -> str:
        match error:
            case Stop():
                return str(error)
            case ZeroDivisionError():
                return "division by zero"
            case OverflowError():
                return "arithmetic overflow"
            case RecursionError():
                return (
                    "circular evaluation: a variable, function or procedure uses itself, or they"
                    " nest deeper than Python allows"
                )
            case ValueError() if _came_from_math(error):
                return "a maths function got an argument outside its domain"
            case UnboundLocalError():
                return f"a temporary is read before it is set: {error}"
            case AttributeError() if error.obj is self._model:
                return f"{str(error.name).upper()} is used before it is defined"
        return f"{type(error).__name__}: {error}"

    def deadlock(self) -> Deadlock:
        """The error for a model in which nothing is left to happen."""
        scheduler, blocks = self._scheduler, self._population.counts.blocks
        clock = scheduler.as_time(scheduler.now)
        waits: Counter[tuple[int, str]] = Counter()
        firsts: dict[tuple[int, str], int] = {}
        for xact in self._population.all():
            wait = (xact.at, xact.describe_wait())
            waits[wait] += 1
            firsts.setdefault(wait, xact.number)
        left = f"the termination count is still {scheduler.count:g}"
        if not waits:
            return Deadlock(f"no transactions are left, and {left}", clock=clock)
        lines = [f"deadlock: every transaction waits, and {left}"]
        for (at, awaited), count in waits.most_common(_SHOWN_WAITS):
            who = f"transaction {firsts[at, awaited]}" + (f" and {count - 1} more" * (count > 1))
            where = f" in {blocks[at]}" if at else ""
            lines.append(f"  {who}{where} {'wait' if count > 1 else 'waits'} for {awaited}")
        if len(waits) > _SHOWN_WAITS:
            lines.append(f"  and {len(waits) - _SHOWN_WAITS} other kinds of wait")
        first = blocks[next(iter(waits))[0]].row
        return Deadlock(
            "\n".join(lines),
            clock=clock,
            line=first.line if first else None,
            file=first.file or None if first else None,
        )


def _came_from_math(error: Exception) -> bool:
    """Whether the call that failed is one into the module `math`."""
    traceback = error.__traceback__
    while traceback is not None and traceback.tb_next is not None:
        traceback = traceback.tb_next
    if traceback is None:
        return False
    spans = {
        instruction.offset: (span.lineno, span.col_offset, instruction.argval)
        for instruction in dis.get_instructions(traceback.tb_frame.f_code)
        if (span := instruction.positions) is not None
    }
    start = spans.get(traceback.tb_lasti, ())[:2]
    return (*start, "math") in spans.values()


def _failing_block(traceback: TracebackType | None) -> int | None:
    """The `at` of the statement that failed.

    Operands are evaluated before the block is called, so only the code itself can tell.
    """
    while traceback is not None:
        for at, first_line, last_line in _block_calls(traceback.tb_frame.f_code):
            if first_line <= traceback.tb_lineno <= last_line:
                return at
        traceback = traceback.tb_next
    return None


def _block_calls(code: CodeType) -> Iterator[tuple[int, int, int]]:
    """The number and the lines of each call that ends in a constant `at=`."""
    previous: object = None
    at = None
    for instruction in dis.get_instructions(code):
        name, span = instruction.opname, instruction.positions
        if name == "EXTENDED_ARG":
            continue
        if name in ("KW_NAMES", "LOAD_CONST") and instruction.arg is not None:
            keywords = code.co_consts[instruction.arg]
            if isinstance(keywords, tuple) and keywords[-1:] == ("at",) and type(previous) is int:
                at = previous
        elif name in ("CALL", "CALL_KW") and at is not None and span is not None:
            yield at, span.lineno or 0, span.end_lineno or 0
            at = None
        previous = instruction.argval if name in ("LOAD_CONST", "LOAD_SMALL_INT") else None
