"""From statements to a checked program."""

from __future__ import annotations

from simpy_gpss.dialects import Dialect

from ..language.verbs import VERBS
from ..options import Options
from ..problems import Mistake, Problems
from ..reading.statement import Deck, Statement
from .operands import OperandParser
from .program import Instruction, Program
from .references import ReferenceChecker, collect, uses_of
from .rules import RULES
from .whole_deck import check_whole_deck


def check(deck: Deck, dialect: Dialect, options: Options, problems: Problems) -> Program:
    """Report every mistake that can be found, then raise DeckError if there was one."""
    program = Program(deck, dialect)
    parser = OperandParser(program.cards, options.star_multiplies)
    instructions = [
        instruction
        for statement in deck.statements
        if statement.verb
        for instruction in _parse(statement, parser, dialect, problems)
    ]
    for instruction in instructions:
        _declare(instruction, program, problems)
    for statement in deck.statements:
        if statement.label and not statement.verb:  # spare it a second message at each use
            program.labels.setdefault(statement.label, min(len(program.blocks), 1))
    if not deck.statements:
        problems.error(deck.last_line, "the deck has no statements")
    program.settle_constants()

    sound = [instruction for instruction in instructions if not instruction.source.broken]
    uses = []
    for instruction in sound:
        if instruction.verb.defines not in ("", "name", "procedure", "ampervariable"):
            program.used[instruction.verb.defines][instruction.key] = None
        collect(program, own := list(uses_of(instruction)))
        uses += own
    checker = ReferenceChecker(program, problems)
    for instruction in sound:
        _apply_rules(instruction, program, problems)
    for use in uses:
        if not use.instruction.source.broken:
            checker.check(use)
    check_whole_deck(program, problems)
    problems.raise_errors()
    return program


def _report(mistake: Mistake, statement: Statement, problems: Problems) -> None:
    problems.error(getattr(mistake, "line", statement.line), str(mistake), mistake.column)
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


def _declare(instruction: Instruction, program: Program, problems: Problems) -> None:
    label = instruction.source.label
    if instruction.verb.is_block:
        program.blocks.append(instruction)
        instruction.number = len(program.blocks)
        if label in program.labels:
            line = program.blocks[program.labels[label] - 1].source.line.number
            problems.error(instruction.source.line, f"the label {label} is already on line {line}")
        elif label:
            program.labels[label] = instruction.number
        return
    program.commands.append(instruction)
    if kind := instruction.verb.defines:
        definitions = program.definitions[kind].setdefault(instruction.key, [])
        definitions.append(instruction)
        if kind == "name" and len(definitions) > 1:
            program.changing[label] = None
    if hasattr(instruction.details, "assigned"):
        program.changing |= dict.fromkeys(instruction.details.assigned())


def _apply_rules(instruction: Instruction, program: Program, problems: Problems) -> None:
    try:
        for rule in RULES.get(instruction.name, ()):
            rule(instruction, program, problems)
    except Mistake as mistake:
        _report(mistake, instruction.source, problems)
