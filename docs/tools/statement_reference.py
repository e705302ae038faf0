"""The reference page: `python docs/tools/statement_reference.py > docs/reference/statements.md`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gpss2simpy.language.library import LIBRARY
from gpss2simpy.language.snas import ATOMS, CLASSES, SnaClass
from gpss2simpy.language.verbs import (
    ALL_DIALECTS,
    TRANSFER_MODES,
    VERBS,
    WINDOW_COMMANDS,
    Operand,
    Verb,
)

CONFIRMED = {
    "GPSS World": """
        ADVANCE ASSIGN CLEAR DEPART ENTER EQU FUNCTION GATE GENERATE INITIAL LEAVE LINK MARK PREEMPT
        PRIORITY PROCEDURE QTABLE QUEUE RELEASE RESET RETURN RMULT SAVEVALUE SEIZE SIMULATE SPLIT
        START STORAGE TABLE TABULATE TERMINATE TEST TRANSFER UNLINK
        FAVAIL FUNAVAIL
        BINOMIAL DUNIFORM EXPONENTIAL GAMMA GEOMETRIC NORMAL POISSON UNIFORM ABS
    """,
    "GPSS/H": """
        ADVANCE ASSIGN DEPART DO END ENDDO ENTER FILEDEF FUNCTION GENERATE INITIAL INTEGER LEAVE LINK
        PREEMPT PRIORITY PUTPIC QUEUE REALLOCATE RELEASE RESET RETURN SAVEVALUE SEIZE SIMULATE SPLIT
        START STORAGE TERMINATE TEST TRANSFER UNLINK
    """,
}
"""What the decks use whose real report or output file is reproduced whole."""

_INTRODUCTION = """\
# Statement reference

Generated from the translator's own tables by `python docs/tools/statement_reference.py`.

**Confirmed** names the programs for which a real report of a deck with this statement is
reproduced to its last digit. It does not cover every operand; [Fidelity](../about/fidelity.md) has the
details. An empty cell means that the statement follows the manual and is tested by its rule
only. Operands in brackets may be left out, and `±` takes a `+` or `-` after the operand.
"""


def _operand(operand: Operand) -> str:
    has_value = operand.role.value != "keyword"
    text = " / ".join([*[operand.name + "±" * operand.signed] * has_value, *operand.keywords])
    return f"[{text}]" if operand.optional else text


def _confirmed(name: str) -> str:
    return ", ".join(program for program, names in CONFIRMED.items() if name in names.split())


def _operands(verb: Verb) -> str:
    listed = ", ".join(map(_operand, verb.operands))
    operators = " / ".join(verb.operators)
    return f"({operators}) {listed}" if operators else listed


def _table(title: str, heading: str, rows: Iterable[Iterable[str]]) -> Iterator[str]:
    yield f"\n## {title}\n"
    yield f"| {heading} |"
    yield "|---" * (heading.count("|") + 1) + "|"
    yield from (f"| {' | '.join(row)} |" for row in rows)


def _verbs(title: str, verbs: Iterable[Verb]) -> Iterator[str]:
    rows = (
        (
            v.name,
            _operands(v),
            "all" if v.dialects == ALL_DIALECTS else ", ".join(v.dialects),
            _confirmed(v.name),
        )
        for v in sorted(verbs, key=lambda verb: verb.name)
    )
    return _table(title, "Verb | Operands | Dialects | Confirmed", rows)


def _procedures() -> Iterator[str]:
    rows = (
        (name, "any" if "*" in b.arguments else str(len(b.arguments)), b.family, _confirmed(name))
        for name, b in sorted(LIBRARY.items())
    )
    return _table("Procedures", "Name | Arguments | Kind | Confirmed", rows)


def _sna(name: str, sna: SnaClass) -> tuple[str, ...]:
    prefix = "not " if sna.negated else "1000 * " if sna.per_mille else ""
    dialects = "h, ibm" if sna.cards_only else "classic, world, pc" if sna.not_on_cards else "all"
    return name, sna.entity, f"`{prefix}{sna.python.format('…', xact='xact')}`", dialects


def page() -> str:
    commands = (v for v in VERBS.values() if not v.is_block and v.name not in WINDOW_COMMANDS)
    snas = (_sna(name, sna) for name, sna in (ATOMS | CLASSES).items())
    lines = [
        _INTRODUCTION.rstrip(),
        *_verbs("Blocks", (verb for verb in VERBS.values() if verb.is_block)),
        *_table("Modes of TRANSFER", "Operands", ([_operands(v)] for v in TRANSFER_MODES.values())),
        *_verbs("Commands", commands),
        f"\nThese only drive windows, and are left out with a note: {', '.join(WINDOW_COMMANDS)}.",
        *_procedures(),
        *_table("SNAs", "SNA | Of | Python | Dialects", snas),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
