"""Whether a deck's run can begin, and come to an end."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from math import inf

from simpy_gpss import ParameterError

from ..language.verbs import COMPUTED_MODES, REVISE, VERBS
from ..problems import DeckError, Line, Problem
from ..reading.statement import Field, Statement
from ..syntax.nodes import Expression, Number
from .program import Instruction, Program
from .successors import falls_through, jumps_of

_CUSTOMER_VERBS = ("SEIZE", "ENTER", "PREEMPT", "QUEUE", "LINK")
NO_START = "the deck has no START; give the count with --start N"
_SEND_OTHERS = ("SPLIT", "UNLINK", "DISPLACE", "PREEMPT", "FUNAVAIL", "EXECUTE")


class MissingStart(Problem):
    """The count must come from the caller."""


def endless(program: Program, start: int | None = None) -> Problem | None:
    """The reason why a run without a time limit could never stop, if there is one."""
    if not program.blocks or any(c.verb.pauses for c in program.all_commands()):
        return None
    *earlier, last = _revisions(program)
    problems = (*(_endless(each, None) for each in earlier), _endless(last, start))
    return next(filter(None, problems), None)


def _revisions(program: Program) -> list[Program]:
    """The program as it stands at each revision, with the commands of that time."""
    commands: list[list[Instruction]] = [[]]
    for command in program.commands:
        if command.verb is REVISE:
            commands.append([])
        commands[-1].append(command)
    return [
        replace(program, blocks=[_standing(b, revision) for b in program.blocks], commands=own)
        for revision, own in enumerate(commands)
    ]


def _standing(block: Instruction, revision: int) -> Instruction:
    """A place that is still empty lets a transaction pass, as a BUFFER does."""
    return block.as_of(revision) or Instruction(block.source, VERBS["BUFFER"], number=block.number)


def _endless(program: Program, start: int | None) -> Problem | None:
    starts = program.starts()
    line = starts[0].line if starts else program.deck.last_line
    is_own = starts and (start is None or starts[0] is not measured_start(program))
    given = starts[0].get("count") if is_own else None
    count = given.value if isinstance(given, Number) else start or 0
    sources = program.sources()
    if not _counting(_reachable(program, sources)):
        cause = "no transaction reaches a TERMINATE that lowers the count; add one"
    elif any("limit" not in s for s in sources) and count > (most := _most_terminations(program)):
        cause = f"its TERMINATEs can count {most:g} of {count:g} at most; lower the count"
    else:
        return None
    return Problem(line, f"the model can never stop: {cause}, or run with --until T")


def _reachable(program: Program, sources: list[Instruction]) -> list[Instruction]:
    """The blocks that their transactions may reach; all of them where a jump is computed."""
    stack, seen = list(sources), set(sources)
    while stack:
        block = stack.pop()
        numbers = jumps_of(block, program)
        targets = [program.block(number or 0) for number in numbers]
        unknown = any(target is None or target.verb.creates for target in targets)
        if unknown or block.keyword("mode") in COMPUTED_MODES:
            return program.blocks
        if falls_through(block):
            numbers.append(block.number + 1)
        found = {program.block(number or 0) for number in numbers} - seen
        stack += filter(None, found)
        seen.update(filter(None, found))
    return list(seen) or program.blocks


def _counting(blocks: list[Instruction]) -> list[Expression]:
    counts = (b["count"] for b in blocks if b.verb.ends and "count" in b)
    return [count for count in counts if count != Number(0)]


def _most_terminations(program: Program) -> float:
    """How far the count can fall at most, as when one timer transaction ends the run."""
    sources = program.sources()
    given = ((source, source.get("limit")) for source in sources)
    limits = {s: limit.value for s, limit in given if isinstance(limit, Number) and limit.value > 0}
    unlimited = [source for source in sources if source not in limits]
    if not limits or (unlimited and _counting(_reachable(program, unlimited))):
        return inf
    blocks = _reachable(program, list(limits))
    counts = [count.value if isinstance(count, Number) else inf for count in _counting(blocks)]
    if any(block.name in _SEND_OTHERS for block in blocks):
        return inf
    return sum(limits.values()) * max(counts, default=inf)


def ends_by_timer(program: Program) -> bool:
    """Whether only transactions that are never served lower the count, while others arrive."""
    paths = [_reachable(program, [source]) for source in program.sources()]
    counting = [blocks for blocks in paths if _counting(blocks)]
    is_served = any(block.name in _CUSTOMER_VERBS for blocks in counting for block in blocks)
    return 0 < len(counting) < len(paths) and not is_served


def check_runnable(
    program: Program, start: int | None, until: float | None, warmup: int = 0
) -> None:
    """What bars a run from the command line, although a caller's program could use the model."""
    most = min(map(_most_terminations, _revisions(program))) if warmup else inf
    limited = [source for source in program.sources() if "limit" in source]
    serves = any(block.name in _CUSTOMER_VERBS for block in _reachable(program, limited))
    if warmup >= most and serves:  # a timer is restarted, but customers are used up
        message = (
            f"a warm-up of {warmup} leaves nothing to end the run: the deck's TERMINATEs can count "
            f"{most:g} in all; use --warmup-time"
        )
        raise DeckError([Problem(program.deck.last_line, message)])
    if until is not None:
        return
    if start is None and not has_own_run(program):
        raise DeckError([MissingStart(program.deck.last_line, NO_START)])
    counts = start is not None or program.starts()
    if counts and (problem := endless(program, start)):
        raise DeckError([problem])


def has_own_run(program: Program) -> bool:
    acting = ("STEP",) if program.blocks else ("SHOW", "PUTPIC", "PUTSTRING")
    return any(command.name in ("START", "CONDUCT", *acting) for command in program.commands)


def measured_start(program: Program) -> Instruction | None:
    """The START whose count a caller may replace: the last one, unless that is a warm-up.

    It is one if a RESET or CLEAR is typed after it, or wipes its figures before anything shows
    them. In a DO or IF the wipe prepares the next pass.
    """
    starts = program.starts()
    if not starts:
        return None
    last = starts[-1]
    after = program.commands_after(last)
    if any(command.verb.prepares and command.line.typed for command in after):
        return None
    if "print" not in last or any(command.verb.nesting for command in after):
        return last
    silent = takewhile(lambda c: c.verb.prepares or c.verb.presets or c.name == "RMULT", after)
    return None if any(command.verb.prepares for command in silent) else last


def with_start(program: Program, start: int | None) -> Program:
    """The program with this count in its measured START, or with such a START added."""
    if start is None:
        return program
    if not isinstance(start, int) or start < 1:
        raise ParameterError(f"start must be a whole number from 1, not {start!r}")
    commands = list(program.commands)
    count = {"count": Number(start)}
    if last := measured_start(program):
        commands[commands.index(last)] = replace(last, operands=last.operands | count)
    else:
        statement = Statement(Line("--start", 1, f"START {start}"), "START")
        fields = {"count": Field(str(start), statement.line, len("START "))}
        commands.append(Instruction(statement, VERBS["START"], {**count}, fields))
    return replace(program, commands=commands)
