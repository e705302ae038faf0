"""From statements to a checked program."""

from __future__ import annotations

from simpy_gpss.core.dialects import Dialect

from ..options import Options
from ..problems import DeckError, Mistake, Problems
from ..reading.statement import Deck, Statement
from .arrangement import Arrangement
from .card_operands import CardOperandParser
from .ending import endless
from .numbering import Numbering
from .operands import OperandParser
from .procedures import Procedure
from .program import Instruction, Program
from .references import ReferenceChecker, uses_of
from .revisions import check_revisions
from .rules import RULES
from .texts import text_holders
from .times import undefined_times
from .whole_deck import check_control_structure, check_whole_deck


def check(deck: Deck, dialect: Dialect, options: Options, problems: Problems) -> Program:
    """Report every mistake that can be found, then raise DeckError if there was one."""
    program = Program(deck, dialect)
    parser_class = CardOperandParser if program.cards else OperandParser
    parser = parser_class(dialect, options.star_multiplies)
    instructions = [_parse(s, parser, problems) for s in deck.statements if s.verb]
    Arrangement(program, problems).arrange(instructions)
    issued = [each for command in program.commands for each in command.issued()]
    for command in (*program.commands, *issued):
        _define(command, program)
    for statement in deck.statements:
        if statement.label and not statement.verb:  # spare it a second message at each use
            program.labels.setdefault(statement.label, min(len(program.blocks), 1))
    if not deck.statements:
        problems.error(
            deck.last_line, "the deck has no statements: it is empty, or all of it is comments"
        )
    program.settle_constants()

    sound = [i for i in instructions if (i.number or not i.verb.is_block) and not i.source.broken]
    for instruction in sound:
        _note_named(instruction, program)
    if not dialect.numbers_names_by_kind:
        program.undefined_times = undefined_times(program)
    checker = ReferenceChecker(program, problems)
    for instruction in (*sound, *issued):
        _apply_rules(instruction, program, problems)
    for instruction in sound:
        for use in uses_of(instruction):
            if use.role == "block" or not instruction.source.broken:
                checker.check(use)
    check_whole_deck(program, problems)
    if not problems.has_errors:
        check_revisions(program, problems)
    if program.cards:
        check_control_structure(program, problems)
        program.numbering = Numbering(program, sound, problems)
    if problems.has_errors:
        is_whole = not any(statement.broken for statement in deck.statements)
        if is_whole and any(block.verb.creates for block in program.blocks):
            problems.extend(filter(None, [endless(program)]))
        raise DeckError(problems.in_order())
    program.text_holders = text_holders(program)
    return program


def _parse(source: Statement, parser: OperandParser, problems: Problems) -> Instruction:
    try:
        parser.check_verb(source.traits)
        if not source.broken:
            return parser.parse(source)
    except Mistake as mistake:
        source.refuse(problems, mistake)
    return Instruction(source, source.traits)


def _note_named(instruction: Instruction, program: Program) -> None:
    """Note every entity and parameter that it defines or names."""
    if instruction.verb.defines not in ("", "name", "integral", "ampervariable"):
        program.used[instruction.verb.defines][instruction.key] = None
    for use in uses_of(instruction):
        if use.names_entity and (key := program.key(use.node)) is not None:
            program.used[use.role][key] = None


def _define(command: Instruction, program: Program) -> None:
    if kind := command.verb.defines:
        definitions = program.definitions[kind].setdefault(command.key, [])
        definitions.append(command)
        if (kind == "name" and len(definitions) > 1) or kind == "integral":
            program.changing[command.source.label] = None
    if isinstance(command.details, Procedure):
        program.changing |= dict.fromkeys(command.details.assigned())


def _apply_rules(instruction: Instruction, program: Program, problems: Problems) -> None:
    try:
        for rule in RULES.get(instruction.name, ()):
            rule(instruction, program, problems)
    except Mistake as mistake:
        instruction.source.refuse(problems, mistake)
