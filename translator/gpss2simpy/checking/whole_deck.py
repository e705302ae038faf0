"""Checks that need the deck as a whole."""

from __future__ import annotations

import re
from itertools import pairwise, takewhile
from math import inf

from ..language.verbs import Role
from ..problems import DeckError, Problem, Problems
from ..syntax.nodes import Expression, Name, Number, walk
from .program import Instruction, Program

NO_START = "the deck has no START; give the count with --start N"
_SEND_OTHERS = ("SPLIT", "UNLINK", "DISPLACE", "PREEMPT", "FUNAVAIL", "EXECUTE")


def check_whole_deck(program: Program, problems: Problems) -> None:
    _check_destinations(program, problems)
    _check_for_title(program, problems)
    _check_line_numbers(program, problems)
    _note_changes_after_clear(program, problems)
    _move_leading_start(program)
    starts = [command for command in program.commands if command.name == "START"]
    if not starts:
        if not has_own_run(program):
            problems.note(program.deck.last_line, NO_START)
        return
    line = starts[0].source.line
    makes_arrivals = ("GENERATE", "INTEGRATE")
    if not any(s.name in makes_arrivals for s in (*program.blocks, *program.commands)):
        problems.note(line, "the deck has no GENERATE, so nothing moves unless you inject it")
    after = program.commands[program.commands.index(starts[-1]) + 1 :]
    shows = any(c.name not in ("INITIAL", "RMULT", "END") and not c.verb.defines for c in after)
    for command in () if shows else after:
        if command.name in ("INITIAL", "RMULT") and not command.source.line.typed:
            problems.note(command.source.line, f"{command.name} after the last START has no effect")


def _check_for_title(program: Program, problems: Problems) -> None:
    """A title may fail as a statement, or pass for one, as `Bank queue model` does."""
    statements, hint = program.deck.statements, "if this line is a title, put * or ; before it"
    for statement in takewhile(lambda statement: statement.broken, statements):
        if not statement.verb or re.fullmatch(r"[\w .:-]+", statement.line.text):
            problems.extend_message(statement.line, hint)
    if len(program.blocks) > 1 and program.blocks[0].source is statements[0]:
        first, second = program.blocks[:2]
        runs_on = first.name not in ("GENERATE", "TERMINATE", "TRANSFER", "LINK")
        if runs_on and second.name == "GENERATE" and not first.source.broken:
            problems.error(first.source.line, f"this {first.name} leads into a GENERATE; {hint}")


def _check_line_numbers(program: Program, problems: Problems) -> None:
    """GPSS/PC sorts and replaces blocks by their line numbers, and World ignores those."""
    if program.dialect.name != "classic":
        return
    sources = (block.source for block in program.blocks)
    lines = ((s.line_number, s.line) for s in sources if s.line_number is not None)
    for (before, _), (number, line) in pairwise(lines):
        if number <= before:
            problems.error(
                line,
                f"line number {number:g} follows {before:g}, so GPSS/PC would move or replace a "
                "block; put the lines in order, or use --dialect world, which ignores the numbers",
            )
            return


def _note_changes_after_clear(program: Program, problems: Problems) -> None:
    roots = (root for b in program.blocks if b.name == "GENERATE" for root in b.expressions())
    read = {node for root in roots for node in walk(root)}
    cleared = False
    for command in program.commands if program.dialect.primes_at_clear else ():
        cleared = command.name == "CLEAR" or (cleared and command.name != "START")
        changed = Name(command.source.label) if command.name == "EQU" else command.get("target")
        if cleared and changed in read:
            message = "World's CLEAR draws the first arrivals at once, before this change"
            problems.note(command.source.line, f"{message}; make it before a CLEAR OFF")


def _move_leading_start(program: Program) -> None:
    """The only START, above the blocks, is meant to follow the definitions below it."""
    starts = [command for command in program.commands if command.name == "START"]
    if len(starts) != 1 or not program.blocks:
        return
    order, index = program.deck.statements.index, program.commands.index(starts[0])
    defining = ("INITIAL", "RMULT", "SIMULATE", "END")
    only_definitions = all(
        c.verb.defines or c.name in defining for c in program.commands[index + 1 :]
    )
    if only_definitions and order(starts[0].source) < order(program.blocks[0].source):
        program.commands.append(program.commands.pop(index))


def _check_destinations(program: Program, problems: Problems) -> None:
    for block in program.blocks:
        for operand in block.verb.operands:
            if operand.role is Role.BLOCK and operand.name in block and block.name != "EXECUTE":
                target = program.block(program.target(block[operand.name], block) or 0)
                if target is not None and target.name == "GENERATE":
                    column = block.fields[operand.name].column
                    problems.error(block.source.line, "no transaction may enter a GENERATE", column)


def endless(program: Program, start: int | None = None) -> Problem | None:
    """The reason why a run without a time limit could never stop, if there is one."""
    if not program.blocks or any(c.name in ("STEP", "STOP") for c in program.all_commands()):
        return None
    starts = [command for command in program.commands if command.name == "START"]
    line = starts[0].source.line if starts else program.deck.last_line
    given = starts[0].get("count") if starts and (start is None or len(starts) > 1) else None
    count = given.value if isinstance(given, Number) else start or 0
    sources = _sources(program)
    if not _counting(_reachable(program, sources)):
        cause = "no transaction reaches a TERMINATE that lowers the count; add one"
    elif any("limit" not in s for s in sources) and count > (most := _most_terminations(program)):
        cause = f"its TERMINATEs can count {most:g} of {count:g} at most; lower the count"
    else:
        return None
    return Problem(line, f"the model can never stop: {cause}, or run with --until T")


def jumps_of(block: Instruction, program: Program) -> list[int | None]:
    """The blocks that its operands lead to; None for one that the run computes."""
    ways = [o.name for o in block.verb.operands if o.role is Role.BLOCK and o.name in block]
    return [program.target(block[way], block) for way in ways]


def falls_through(block: Instruction) -> bool:
    jumps = block.name == "TRANSFER" and "b" in block and ("mode" not in block or "c" in block)
    return bool(block.number) and not jumps and block.name != "TERMINATE"


def _sources(program: Program) -> list[Instruction]:
    return [i for i in (*program.blocks, *program.commands) if i.name in ("GENERATE", "INTEGRATE")]


def _reachable(program: Program, sources: list[Instruction]) -> list[Instruction]:
    """The blocks that their transactions may reach; all of them where a jump is computed."""
    stack, seen = list(sources), set(sources)
    while stack:
        block = stack.pop()
        numbers = jumps_of(block, program) + [None] * (block.name == "BGETLIST")
        targets = [program.block(number or 0) for number in numbers]
        unknown = any(target is None or target.name == "GENERATE" for target in targets)
        if unknown or block.keyword("mode") in ("ALL", "PICK", "FN", "P", "SBR"):
            return program.blocks
        if falls_through(block):
            numbers.append(block.number + 1)
        found = {program.block(number or 0) for number in numbers} - seen
        stack += filter(None, found)
        seen.update(filter(None, found))
    return list(seen) or program.blocks


def _counting(blocks: list[Instruction]) -> list[Expression]:
    counts = (b["count"] for b in blocks if b.name == "TERMINATE" and "count" in b)
    return [count for count in counts if count != Number(0)]


def _most_terminations(program: Program) -> float:
    """How far the count can fall at most, as when one timer transaction ends the run."""
    sources = _sources(program)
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


def check_runnable(
    program: Program, start: int | None, until: float | None, warmup: int = 0
) -> None:
    """What bars a run from the command line, although a caller's program could use the model."""
    if warmup and warmup >= (most := _most_terminations(program)):
        message = (
            f"a warm-up of {warmup} leaves nothing to end the run: the deck's TERMINATEs can count "
            f"{most:g} in all; use --warmup-time"
        )
        raise DeckError([Problem(program.deck.last_line, message)])
    if until is not None:
        return
    if start is None and not has_own_run(program):
        raise DeckError([Problem(program.deck.last_line, NO_START)])
    counts = start is not None or any(command.name == "START" for command in program.commands)
    if counts and (problem := endless(program, start)):
        raise DeckError([problem])


def has_own_run(program: Program) -> bool:
    acting = (
        ("START", "CONDUCT", "STEP")
        if program.blocks
        else ("START", "CONDUCT", "SHOW", "PUTPIC", "PUTSTRING")
    )
    return any(command.name in acting for command in program.commands)
