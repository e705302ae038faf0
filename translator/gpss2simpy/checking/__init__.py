"""From statements to a checked program."""

from __future__ import annotations

from simpy_gpss.core.dialects import Dialect

from ..language.verbs import VERBS
from ..options import Options
from ..problems import Mistake, Problems
from ..reading.statement import Deck, Statement
from .arrangement import arrange
from .card_operands import CardOperandParser
from .card_rules import check_control_structure
from .ending import endless
from .numbering import Numbering
from .operands import OperandParser
from .procedures import Procedure
from .program import Instruction, Program
from .references import ReferenceChecker, collect, uses_of
from .revisions import check_revisions
from .rules import RULES
from .texts import text_holders
from .times import undefined_times
from .whole_deck import check_whole_deck


def check(deck: Deck, dialect: Dialect, options: Options, problems: Problems) -> Program:
    """Report every mistake that can be found, then raise DeckError if there was one."""
    program = Program(deck, dialect)
    parser = (CardOperandParser if program.cards else OperandParser)(
        program, options.star_multiplies
    )
    instructions = [
        instruction
        for statement in deck.statements
        if statement.verb
        for instruction in _parse(statement, parser, dialect, problems)
    ]
    arrange(instructions, program, problems)
    instructions = [i for i in instructions if i.number or not i.verb.is_block]
    for command in program.commands:
        _define(command, program)
    issued = [
        issued.command
        for instruction in instructions
        if isinstance(instruction.details, Procedure)
        for issued in instruction.details.issued.values()
    ]
    for command in issued:
        _define(command, program)
    for statement in deck.statements:
        if statement.label and not statement.verb:  # spare it a second message at each use
            program.labels.setdefault(statement.label, min(len(program.blocks), 1))
    if not deck.statements:
        problems.error(deck.last_line, "the deck has no statements")
    program.settle_constants()

    sound = [instruction for instruction in instructions if not instruction.source.broken]
    for instruction in sound:
        if instruction.verb.defines not in ("", "name", "integral", "ampervariable"):
            program.used[instruction.verb.defines][instruction.key] = None
        collect(program, uses_of(instruction))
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
    if (
        problems.has_errors
        and any(block.verb.creates for block in program.blocks)
        and not any(s.broken for s in deck.statements)
        and (problem := endless(program))
    ):
        problems.append(problem)
    problems.raise_errors()
    program.text_holders = text_holders(program)
    return program


def _report(mistake: Mistake, statement: Statement, problems: Problems) -> None:
    problems.error(mistake.line or statement.line, str(mistake), mistake.column, mistake.kind)
    statement.broken = True


def _parse(
    statement: Statement, parser: OperandParser, dialect: Dialect, problems: Problems
) -> list[Instruction]:
    verb = VERBS[statement.verb]
    try:
        if dialect.name not in verb.dialects:
            choice = f"--dialect {verb.dialects[0]}"
            raise Mistake(f"{verb.name} is not part of {dialect.title}; try {choice}")
        if not statement.broken:
            return parser.parse_all(statement)
    except Mistake as mistake:
        _report(mistake, statement, problems)
    return [Instruction(statement, verb)]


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
        _report(mistake, instruction.source, problems)
