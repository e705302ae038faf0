"""Saying where a run stopped, and why."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from traceback import walk_tb
from types import FrameType
from typing import Any

from ..core.arithmetic import as_time
from ..core.errors import Deadlock, MissingYield, SimulationError, Slip, Stop
from ..kernel.mover import Population
from .block_calls import BlockCall, calls_in, is_runtime

Frames = list[tuple[FrameType, int]]
"""Those of a model's own code, outermost first, each with its line."""
_SHOWN_WAITS = 10
_MATHS_ERRORS = ("math domain error", "expected a ")  # the second from Python 3.14


class Diagnosis:
    def __init__(
        self, model: object, population: Population, calls: Mapping[int, BlockCall]
    ) -> None:
        self._model = model
        self._population = population
        self._scheduler = population.scheduler
        self._calls = calls

    def explain(self, error: Exception, xact: Any) -> SimulationError:
        if isinstance(error, SimulationError):
            return error
        frames = [entry for entry in walk_tb(error.__traceback__) if not _is_runtimes(entry[0])]
        at = vars(error).get("gpss_block")
        if at is None and not isinstance(error, MissingYield):
            at = self._failing_block(frames)
        is_between = at is None and self._is_owners_line(error, frames, xact)
        if at is None and xact is not None:
            at = xact.bound_for if xact.has_waited_here and not is_between else xact.at
        blocks = self._population.counts.blocks
        block = blocks[at].row if at and 0 < at < len(blocks) else None
        place: dict[str, Any] = {}
        if block is not None and is_between:
            place["after"] = f"block {block.number} {block.verb}"
        elif block is not None:
            place |= {"block": block.number, "verb": block.verb}
            if not block.python_line:
                place |= {"line": block.line, "file": block.file or None}
        call = self._calls.get(at or 0)
        if is_between or (
            frames and isinstance(error, Slip) and not isinstance(error, MissingYield)
        ):
            frame, line = frames[-1 if isinstance(error, Slip) else 0]
            place |= {"python_file": frame.f_code.co_filename, "python_line": line}
        elif call and block and (block.python_line or isinstance(error, MissingYield)):
            place |= {"python_file": call.file, "python_line": call.line}
        return SimulationError(
            self._cause(error),
            clock=as_time(self._scheduler.now),
            transaction=xact.number if xact else None,
            **place,
        )

    def _failing_block(self, frames: Frames) -> int | None:
        """Operands are evaluated before the block is called, so only its line can tell."""
        numbered = [call._replace(at=at) for at, call in self._calls.items()]
        for frame, line in frames:
            file = frame.f_code.co_filename
            for call in (*numbered, *calls_in(file)):
                if call.at and call.file == file and call.line <= line <= (call.site[1] or 0):
                    return call.at
        return None

    def _is_owners_line(self, error: Exception, frames: Frames, xact: Any) -> bool:
        """Whether it is plain Python in a method of the transaction's, and not part of a block."""
        if xact is None or not frames or xact.has_ended:
            return False
        if isinstance(error, Stop):
            return isinstance(error, Slip) and not isinstance(error, MissingYield)
        frame, call = frames[0][0], self._calls.get(xact.at)
        is_method = frame.f_code.co_name != "<lambda>" and frame.f_code.co_argcount > 1
        return is_method and not (call is not None and call.method == "passes")

    def _cause(self, error: Exception) -> str:
        match error:
            case MissingYield():
                return "a `yield` is missing before this block, which has made the transaction wait"
            case Stop():
                return str(error)
            case ZeroDivisionError():
                return (
                    "division by zero; test the divisor first, since counts and averages start at 0"
                )
            case OverflowError():
                return "arithmetic overflow: a result is too large for a real number"
            case RecursionError():
                return (
                    "circular evaluation: a variable, function or procedure uses itself, or they"
                    " nest deeper than Python allows"
                )
            case ValueError() if str(error).startswith(_MATHS_ERRORS):
                return (
                    "a maths function got an argument outside its domain, as in LOG(0) or SQR(-1)"
                )
            case UnboundLocalError():
                return f"a temporary is read before it is set: {error}"
            case AttributeError() if error.obj is self._model:
                return f"{str(error.name).upper()} is used before it is defined; define it earlier"
        return f"{type(error).__name__}: {error}"

    def deadlock(self) -> Deadlock:
        """The error for a model in which nothing is left to happen."""
        scheduler, blocks = self._scheduler, self._population.counts.blocks
        clock = as_time(scheduler.now)
        waits: Counter[tuple[int, str]] = Counter()
        firsts: dict[tuple[int, str], int] = {}
        for xact in self._population.all():
            wait = (xact.at, xact.describe_wait())
            waits[wait] += 1
            firsts.setdefault(wait, xact.number)
        left = f"the termination count is still {scheduler.count:g}"
        if not waits:
            advice = "lower the count of START, or check the operands of TERMINATE and GENERATE"
            return Deadlock(f"no transactions are left, and {left}; {advice}", clock=clock)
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
            line=first.line or None if first else None,
            file=first.file or None if first and first.line else None,
        )


def _is_runtimes(frame: FrameType) -> bool:
    library = str(frame.f_globals.get("__name__")).partition(".")[0]
    return is_runtime(frame.f_globals) or library in ("simpy", "contextlib")
