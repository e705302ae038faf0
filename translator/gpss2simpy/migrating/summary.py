"""The summary of a migration, as Markdown, as plain text and as JSON."""

from __future__ import annotations

import html
import json
import re
from collections import Counter
from collections.abc import Iterator

from .findings import DeckVerdict, Entry, Project

COLUMNS = ("Deck", "Module", "Reports", "Verdict")
_MARKUP = re.compile(r"[\\`*\[\]|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"^\d*(?=[-+#.)])")
_KEPT = "Kept as they are, since they were edited, belong to an edited module or are not ours"
_TESTING = """\
## Tests

```sh
pip install ".[test]"   # after gpss2simpy itself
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


def table(project: Project) -> Iterator[tuple[str, str, str, str]]:
    """A deck's further reports have rows of their own."""
    for entry in project.entries:
        reports = [
            evidence.report + ("" if evidence.is_identical else " (not reproduced)")
            for evidence in entry.conversion.evidence
        ]
        verdict = entry.verdict + (" as translated; kept module not proved" * entry.is_kept)
        yield entry.conversion.deck, entry.module.partition(".")[2], "".join(reports[:1]), verdict
        yield from (("", "", report, "") for report in reports[1:])


def tally(project: Project) -> str:
    counts, total = Counter(entry.verdict for entry in project.entries), len(project.entries)
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in DeckVerdict if counts[verdict])
    return f"{total} deck{'s' * (total != 1)}: {parts}"


def lists(project: Project) -> dict[str, list[Item]]:
    """What follows the table, by heading."""
    entries = project.entries
    found = {
        "Notes": [(e.conversion.deck, note) for e in entries for note in _notes(e)],
        "Reports that fit no deck": list(project.unmatched.items()),
        _KEPT: [(name, "") for name in project.kept],
        "To decide": [(e.conversion.deck, _question(e)) for e in entries if _question(e)],
    }
    return {heading: items for heading, items in found.items() if items}


def _question(entry: Entry) -> str:
    questions = [entry.conversion.question] + [
        f"The data file {name} cannot lie in the module's folder; give it another name."
        for name in entry.lacking_data
    ]
    if entry.is_kept:
        questions.append(f"{entry.file} or its data is not what was compared; run its tests.")
    return "\n".join(filter(None, questions))


def _notes(entry: Entry) -> Iterator[str]:
    conversion = entry.conversion
    for evidence in conversion.evidence:
        count = f", with a count of {evidence.start}" if evidence.start else ""
        yield f"against {visible(evidence.report)}{count}: {evidence.verdict}"
        if evidence.is_identical and entry.module and evidence.report not in entry.held_to:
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
    if entry.module and not entry.has_tests:
        yield "the module has no test, since no run of it has come to an end"


def _markdown(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", html.escape(visible(text), quote=False))
    return _OPENS_BLOCK.sub(r"\g<0>\\", escaped.strip())


def as_markdown(project: Project) -> str:
    lines = ["# Migration", "", f"{tally(project)}. The modules are in `{project.package}`.", ""]
    rows = [COLUMNS, ["---"] * len(COLUMNS), *(map(_markdown, row) for row in table(project))]
    lines += [f"| {' | '.join(row)} |" for row in rows]
    for heading, items in reversed(lists(project).items()):  # on a terminal, the last is seen first
        lines += ["", f"## {heading}", ""]
        for name, text in items:
            said = "  \n  ".join(_markdown(line) for line in text.split("\n") if line.strip())
            lines.append(f"- {_markdown(name)}" + (f": {said}" if said else ""))
    return "\n".join([*lines, "", _TESTING])


def as_json(project: Project) -> str:
    decks = [
        {
            "deck": entry.conversion.deck,
            "module": entry.module or None,
            "reports": [evidence.report for evidence in entry.conversion.evidence],
            "verdict": entry.verdict,
            "reproduced": [e.report for e in entry.conversion.evidence if e.is_identical],
            "file": entry.file or None,
            "class": entry.conversion.class_name or None,
            "dialect": entry.conversion.dialect or None,
            "plain": entry.conversion.is_plain,
            "copies": entry.conversion.copies,
            "edited": entry.is_kept,
            "question": _question(entry) or None,
        }
        for entry in project.entries
    ]
    summary = {
        "package": project.package,
        "decks": decks,
        "unmatched_reports": list(project.unmatched),
        "kept": project.kept,
        "removed": project.removed,
    }
    return json.dumps(summary, indent=1)
