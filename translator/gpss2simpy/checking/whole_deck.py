"""Checks that need the deck as a whole."""

from __future__ import annotations

import re
from itertools import takewhile

from ..language.verbs import Role
from ..problems import PastLimit, Problems
from ..reading.statement import out_of_order
from ..syntax.nodes import Name
from .cells import note_unwritten
from .ending import NO_START, MissingStart, has_own_run
from .program import Instruction, Program

MAX_CONTROL_DEPTH = 10
_SETTING = ("INITIAL", "RMULT")
_OPENERS = {"ENDDO": "DO", "ENDIF": "IF", "ELSE": "IF", "ELSEIF": "IF"}


def check_whole_deck(program: Program, problems: Problems) -> None:
    _check_destinations(program, problems)
    _check_for_title(program, problems)
    _check_line_numbers(program, problems)
    _note_changes_after_clear(program, problems)
    note_unwritten(program, problems)
    _move_leading_start(program)
    _note_missing_parts(program, problems)
    _note_changes_after_last_start(program, problems)


def _note_missing_parts(program: Program, problems: Problems) -> None:
    if not has_own_run(program):
        problems.note(program.deck.last_line, NO_START, kind=MissingStart)
    elif (starts := program.starts()) and not program.sources():
        message = "the deck has no GENERATE, so nothing moves unless you inject it"
        problems.note(starts[0].line, message)


def _note_changes_after_last_start(program: Program, problems: Problems) -> None:
    starts = program.starts()
    after = program.commands_after(starts[-1]) if starts else []
    if not all(c.verb.defines or c.name in (*_SETTING, "END") for c in after):
        return
    for command in after:
        if command.name in _SETTING and not command.line.typed:
            message = f"{command.name} after the last START has no effect; move it up"
            problems.note(command.line, message)


def _check_for_title(program: Program, problems: Problems) -> None:
    """A title may fail as a statement, or pass for one, as `Bank queue model` does."""
    statements, hint = program.deck.statements, "if this line is a title, put * or ; before it"
    for statement in takewhile(lambda statement: statement.broken, statements):
        if not statement.verb or re.fullmatch(r"[\w .:-]+", statement.line.text):
            problems.extend_message(statement.line, hint)
    if len(program.blocks) > 1 and program.blocks[0].source is statements[0]:
        first, second = program.blocks[:2]
        runs_on = not (first.verb.creates or first.verb.exits)
        if runs_on and second.verb.creates and not first.source.broken:
            problems.error(first.line, f"this {first.name} leads into a GENERATE; {hint}")


def _check_line_numbers(program: Program, problems: Problems) -> None:
    """GPSS/PC sorts and replaces blocks by their line numbers, and World ignores those."""
    pair = out_of_order(block.source for block in program.blocks)
    if pair and program.dialect.needs_ordered_line_numbers:
        before, block = pair
        problems.error(
            block.line,
            f"line number {block.line_number:g} follows {before.line_number:g}, so GPSS/PC would "
            "move or replace a block; put the lines in order, or use --dialect pc, which sorts and "
            "replaces by line number",
        )


def _note_changes_after_clear(program: Program, problems: Problems) -> None:
    if not program.dialect.primes_at_clear:
        return
    read = {node for block in program.blocks if block.verb.creates for node in block.walk()}
    cleared = False
    for command in program.commands:
        cleared = command.verb.clears or (cleared and not command.verb.starts)
        changed = Name(command.source.label) if command.name == "EQU" else command.get("target")
        if cleared and changed in read:
            message = "World's CLEAR draws the first arrivals at once, before this change"
            problems.note(command.line, f"{message}; make it before a CLEAR OFF")


def _move_leading_start(program: Program) -> None:
    """The only START, above the blocks, is meant to follow the definitions below it."""
    starts = program.starts()
    if len(starts) != 1 or not program.blocks:
        return
    (start,), order = starts, program.deck.statements.index
    after = program.commands_after(start)
    only_definitions = all(
        c.verb.defines or c.name in (*_SETTING, "SIMULATE", "END") for c in after
    )
    if only_definitions and order(start.source) < order(program.blocks[0].source):
        program.commands.remove(start)
        program.commands.append(start)


def _check_destinations(program: Program, problems: Problems) -> None:
    for block in program.blocks:
        for operand in block.verb.operands:
            if operand.role is Role.BLOCK and not block.verb.borrows:
                target = program.destination(block, operand.name)
                if target is not None and target.verb.creates:
                    message = "no transaction may enter a GENERATE; send it to the block after that"
                    problems.error(block.line, message, block.fields[operand.name].column)


def check_control_structure(program: Program, problems: Problems) -> None:
    open_: list[tuple[Instruction, str]] = []  # each DO or IF, with the last part of it seen
    labels = set()
    for command in program.commands:
        name, line = command.name, command.line
        if label := program.control_label(command):
            if label in labels or name in ("ELSE", "ELSEIF"):
                cause = f"the label {label} is used twice, or stands on an ELSE"
                problems.error(line, f"{cause}; rename or move it")
            labels.add(label)
        if command.verb.nesting > 0:
            open_.append((command, name))
            if len(open_) == MAX_CONTROL_DEPTH + 1:
                message = f"DO and IF nest deeper than the limit of {MAX_CONTROL_DEPTH}"
                problems.error(line, message, kind=PastLimit)
        elif name in _OPENERS:
            is_open = open_ and open_[-1][0].name == _OPENERS[name]
            if not is_open or (open_[-1][1] == "ELSE" and name != "ENDIF"):
                cause = f"this {name} belongs to no {_OPENERS[name]}"
                problems.error(line, f"{cause}; add that above, or remove this line")
            elif command.verb.nesting < 0:
                open_.pop()
            else:
                open_[-1] = (open_[-1][0], name)
    for command, _ in open_:
        problems.error(command.line, f"this {command.name} has no END{command.name}; add one below")
