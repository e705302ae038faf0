"""The summary of a migration, as Markdown, as plain text and as JSON."""

from __future__ import annotations

import html
import json
import re
from collections import Counter
from collections.abc import Iterator

from .findings import Conversion, DeckVerdict, Migration

COLUMNS = ("Deck", "Module", "Reports", "Verdict")
_MARKUP = re.compile(r"[\\`*\[\]|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"^\d*(?=[-+#.)])")
_KEPT = "Kept as they are, since they were edited, belong to an edited module or are not ours"
_TESTING = """\
## Tests

```sh
pip install ".[test]"{order}
pytest
python -m simpy_gpss.testing accept MODULE   # after an intended change
```

A `real_report` test holds a module to figures that an old report printed. A `baseline` test holds it
to a run of its own, which shows a change and confirms nothing.
"""

Item = tuple[str, str]
"""A file, and what there is to say about it."""


def visible(text: str) -> str:
    """With escapes for control characters, and for the bytes of a name that are no text."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def table(migration: Migration) -> Iterator[tuple[str, str, str, str]]:
    """A deck's further reports have rows of their own."""
    for conversion in migration.conversions:
        reports = [
            evidence.report + ("" if evidence.is_identical else " (not reproduced)")
            for evidence in conversion.evidence
        ]
        verdict = conversion.verdict + (
            " as translated; kept module not proved" * conversion.is_kept
        )
        yield conversion.deck, conversion.module, "".join(reports[:1]), verdict
        yield from (("", "", report, "") for report in reports[1:])


def tally(migration: Migration) -> str:
    counts = Counter(conversion.verdict for conversion in migration.conversions)
    total = counts.total()
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in DeckVerdict if counts[verdict])
    return f"{total} deck{'s' * (total != 1)}: {parts}"


def needs(migration: Migration) -> str:
    """For a standalone project."""
    if exact := sum(conversion.keeps_dependency for conversion in migration.conversions):
        return f"The project keeps the dependency on gpss2simpy, for {exact} of its modules."
    return f"The project is standalone, and needs only: {', '.join(migration.dependencies)}."


def lists(migration: Migration) -> dict[str, list[Item]]:
    """What follows the table, by heading."""
    found = {
        "Notes": [(c.deck, note) for c in migration.conversions for note in _notes(c)],
        "Reports that fit no deck": list(migration.unmatched.items()),
        _KEPT: [(name, "") for name in migration.kept],
        "To decide": [(c.deck, c.question) for c in migration.conversions if c.question],
    }
    return {heading: items for heading, items in found.items() if items}


def _notes(conversion: Conversion) -> Iterator[str]:
    for evidence in conversion.evidence:
        count = f", with a count of {evidence.start}" if evidence.start else ""
        yield f"against {visible(evidence.report)}{count}: {evidence.verdict}"
        if (
            evidence.is_identical
            and conversion.module
            and evidence.report not in conversion.held_to
        ):
            yield f"no test holds the module to {visible(evidence.report)}"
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
        yield "the module has no test, since no run of it has come to an end"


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
    rows = [COLUMNS, ["---"] * len(COLUMNS), *(map(_markdown, row) for row in table(migration))]
    lines += [f"| {' | '.join(row)} |" for row in rows]
    for heading, items in reversed(
        lists(migration).items()
    ):  # on a terminal, the last is seen first
        lines += ["", f"## {heading}", ""]
        for name, text in items:
            said = "  \n  ".join(_markdown(line) for line in text.split("\n") if line.strip())
            lines.append(f"- {_markdown(name)}" + (f": {said}" if said else ""))
    order = "   # after gpss2simpy itself" * ("gpss2simpy" in migration.dependencies)
    return "\n".join([*lines, "", _TESTING.format(order=order)])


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
        }
        for conversion in migration.conversions
    ]
    summary = {
        "package": migration.package,
        "dependencies": migration.dependencies,
        "decks": decks,
        "unmatched_reports": list(migration.unmatched),
        "kept": migration.kept,
        "removed": migration.removed,
    }
    return json.dumps(summary, indent=1)
