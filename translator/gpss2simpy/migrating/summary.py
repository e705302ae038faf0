"""The summary of a migration, as Markdown, as plain text and as JSON."""

from __future__ import annotations

import html
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .decisions import header
from .findings import Conversion, DeckVerdict, Migration
from .folder import DECISIONS
from .naming import visible

SUMMARY = "SUMMARY.md"
QUESTIONS = "To decide"
COLUMNS = ("Deck", "Module", "Reports", "Verdict")
_MARKUP = re.compile(r"[\\`*\[\]|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"^\d*(?=[-+#.)])")
_KEPT = "Kept as they are, since they were edited, belong to an edited module or are not ours"
_LINKS = "Links that leave the archive, and were not followed; copy in any decks behind them"


class Item(NamedTuple):
    """A file, and what there is to say about it."""

    name: str
    text: str = ""
    answer: tuple[str, ...] = ()
    """Lines of TOML."""


def table(migration: Migration) -> Iterator[tuple[str, str, str, str]]:
    """A deck's further reports have rows of their own."""
    for conversion in migration.conversions:
        reports = [
            evidence.report + ("" if evidence.is_identical else " (not reproduced)")
            for evidence in conversion.evidence
        ]
        verdict = str(conversion.verdict)
        if conversion.is_left:
            verdict += "; earlier module left"
        elif conversion.is_kept:
            verdict += f" as translated; kept module {'outdated' if conversion.is_outdated else 'not proved'}"
        yield conversion.deck, conversion.module, "".join(reports[:1]), verdict
        yield from (("", "", report, "") for report in reports[1:])


def tally(migration: Migration) -> str:
    counts = Counter(conversion.verdict for conversion in migration.conversions)
    total = counts.total()
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in DeckVerdict if counts[verdict])
    return f"{total} deck{'s' * (total != 1)}: {parts}"


def needs(migration: Migration) -> str:
    """The sentence that says what a standalone project depends on."""
    if exact := sum(conversion.keeps_dependency for conversion in migration.conversions):
        return f"The project keeps the dependency on gpss2simpy, for {exact} of its modules."
    return f"The project is standalone, and needs only: {', '.join(migration.dependencies)}."


def lists(migration: Migration) -> dict[str, list[Item]]:
    """What follows the table, by heading."""
    found = {
        "Notes": _shared_notes(migration),
        "Reports that fit no deck": [Item(*each) for each in migration.unmatched.items()],
        _LINKS: [Item(name) for name in migration.links],
        _KEPT: [Item(name) for name in migration.kept],
        QUESTIONS: [
            Item(c.deck, c.question, _answer(c)) for c in migration.conversions if c.question
        ],
    }
    return {heading: items for heading, items in found.items() if items}


def _answer(conversion: Conversion) -> tuple[str, ...]:
    if not conversion.answer:
        return ()
    is_option = conversion.answer.startswith("time_limit")
    where = "at the top" if is_option else f"under {header(conversion.deck)}"
    return f"# in {DECISIONS}, {where}", conversion.answer


def _shared_notes(migration: Migration) -> list[Item]:
    """What holds for several decks is said once."""
    decks = defaultdict(list)
    for conversion in migration.conversions:
        for note in dict.fromkeys(_notes(conversion)):
            decks[note].append(conversion.deck)
    return [Item(", ".join(names), note) for note, names in decks.items()]


def _notes(conversion: Conversion) -> Iterator[str]:
    if conversion.claim.moved_from:
        yield f"it has moved from {conversion.claim.moved_from}, and keeps its module"
    yield from conversion.notes
    for evidence in conversion.evidence:
        count = f", with a count of {evidence.start}" if evidence.start else ""
        of = len(evidence.run or conversion.baseline)
        if evidence.number and of > 1:
            count += f", as report {evidence.number} of the run's {of}"
        yield f"against {visible(evidence.report)}{count}: {evidence.verdict}"
        is_untested = conversion.module and evidence.report not in conversion.held_to
        if evidence.is_identical and is_untested:
            yield f"no test holds the module to {visible(evidence.report)}"
    if conversion.is_kept:
        yield "the module, its data or its figures were edited, so only its tests speak for it"
    for words, names in (
        ("the same deck is in", conversion.copies),
        ("the module includes", conversion.includes),
        ("its data comes from", conversion.data_files.values()),
    ):
        if names:
            yield f"{words} {', '.join(map(visible, names))}"
    if conversion.plain:
        yield f"{'plain SimPy' if conversion.is_plain else 'the exact model'}: {conversion.plain}"
    if conversion.keeps_dependency:
        yield "the module is not plain, and so keeps the dependency on gpss2simpy"
    if conversion.module and not conversion.has_tests:
        yield "the module has no test, since it was edited or no run of it has come to an end"


def _markdown(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", html.escape(visible(text), quote=False))
    return _OPENS_BLOCK.sub(r"\g<0>\\", escaped.strip())


def as_markdown(migration: Migration) -> str:
    lines = [
        "# Migration",
        "",
        f"{tally(migration)}. The modules are in `{migration.package}`.",
        "",
    ]
    lines += [needs(migration), ""] * migration.is_standalone
    sections = dict(reversed(lists(migration).items()))  # on a terminal, the last is seen first
    if QUESTIONS in sections:
        lines += [*_section(QUESTIONS, sections.pop(QUESTIONS)), "## Decks", ""]
    rows = [COLUMNS, ["---"] * len(COLUMNS), *(map(_markdown, row) for row in table(migration))]
    lines += [*(f"| {' | '.join(row)} |" for row in rows), ""]
    for heading, items in sections.items():
        lines += _section(heading, items)
    return "\n".join([*lines, "[README.md](README.md) says how to install and test the project.\n"])


def _section(heading: str, items: list[Item]) -> Iterator[str]:
    yield from (f"## {heading}", "")
    for name, text, answer in items:
        said = "  \n  ".join(_markdown(line) for line in text.split("\n") if line.strip())
        yield f"- {_markdown(name)}" + (f": {said}" if said else "")
        if answer:
            yield from (f"  {line}" for line in ("```toml", *answer, "```"))
    yield ""


def as_json(migration: Migration) -> str:
    decks = [
        {
            "deck": conversion.deck,
            "module": f"{migration.package}.{conversion.module}" if conversion.module else None,
            "reports": [evidence.report for evidence in conversion.evidence],
            "verdict": conversion.verdict,
            "reproduced": [e.report for e in conversion.evidence if e.is_identical],
            "file": conversion.file or None,
            "class": conversion.class_name or None,
            "dialect": conversion.dialect or None,
            "plain": conversion.is_plain,
            "copies": conversion.copies,
            "edited": conversion.is_kept,
            "question": conversion.question or None,
            "answer": conversion.answer or None,
            "outdated": conversion.is_outdated,
            "notes": list(_notes(conversion)),
        }
        for conversion in migration.conversions
    ]
    summary = {
        "package": migration.package,
        "dependencies": migration.dependencies,
        "decks": decks,
        "unmatched_reports": list(migration.unmatched),
        "links": migration.links,
        "kept": migration.kept,
        "removed": migration.removed,
    }
    return json.dumps(summary, indent=1)
