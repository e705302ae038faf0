"""The sources and the diagram of a model that is given as Python, and may have been edited."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PureWindowsPath

from simpy_gpss import Model, Results
from simpy_gpss.core.blocks import standing
from simpy_gpss.core.strings import printable
from simpy_gpss.exact.trace import TraceRecord
from simpy_gpss.model.engine import home_of

from ..models.source import PythonSource, method_name
from ..models.subjects import ExactSubject
from ..options import Options
from ..pipeline import Checked, check_file
from ..problems import DeckError
from .diagram import Diagram, DiagramBlock, lay_out
from .sources import SourceRow, Sources, deck_rows, python_rows


class PythonView:
    """The arrows are the moves of the run, since an edit may have changed those of the deck."""

    def __init__(self, subject: ExactSubject, model: Model) -> None:
        self._subject = subject
        self._moves: set[tuple[int, int]] = set()
        self._places: dict[int, int] = {}
        model.trace.start(self._note)

    def _note(self, record: TraceRecord) -> None:
        left = self._places.pop(record.transaction, None)
        if left is not None and record.verb != "GENERATE":
            self._moves.add((left, record.block))
        if record.verb != "TERMINATE":
            self._places[record.transaction] = record.block

    def parts(self, results: Results) -> tuple[Sources, Diagram]:
        rows = results.rows["blocks"]
        numbers = self._numbers(results)
        unnumbered = defaultdict(list)
        for source, call in self._subject.calls[0]:
            if method_name(call):
                unnumbered[call.lineno].append((source, call))
        indices = {number: index for index, number in enumerate(numbers)}
        ways = {(indices[a], indices[b]) for a, b in self._moves if a in indices and b in indices}
        links: dict[str, dict[int, list[str]]] = defaultdict(dict)
        steps = []
        for index, (number, row) in enumerate(zip(numbers, rows, strict=True)):
            calls = self._subject.calls[number] or unnumbered[row.get("python_line") or 0][:1]
            for source, call in calls:
                for line in range(call.lineno, (call.end_lineno or call.lineno) + 1):
                    links[source.file].setdefault(line, []).append(f"b{number}")
            operands = _operands(calls[0][1]) if calls else []
            caption, entity = f"{row['verb']} {','.join(operands)}".rstrip(), "".join(operands[:1])
            goes_on = (index, index + 1) in ways
            steps.append(
                DiagramBlock(number, row["label"], caption, row, goes_on, f"b{number}", entity)
            )
        python = list(rows_of_files(self._subject.sources, links))
        jumps = {(start, end) for start, end in ways if end != start + 1}
        return Sources(self._deck, python, {}), lay_out(steps, jumps, results)

    def _numbers(self, results: Results) -> list[int]:
        """Each row's `at`. A report does not count the blocks that a later revision inserts."""
        table, rows = self._subject.model.blocks, results.rows["blocks"]
        ran = [(row["verb"], row["line"]) for row in rows if row["line"] is not None]
        for revision in sorted({block.revision for block in table}):
            blocks = standing(table, revision)
            if [(block.verb, block.line) for block in blocks.values()] == ran:
                absent = len({block.number for block in table}) - len(blocks)
                return [*blocks, *(row["number"] + absent for row in rows[len(blocks) :])]
        return [row["number"] for row in rows]

    @cached_property
    def _deck(self) -> list[SourceRow]:
        if (checked := _deck_beside(self._subject.model)) is None:
            return []
        ids = {block.source.line: f"b{block.number}" for block in checked.program.all_blocks()}
        return list(deck_rows(checked, ids))


def rows_of_files(
    sources: list[PythonSource], links: dict[str, dict[int, list[str]]]
) -> Iterator[SourceRow]:
    """`links` has those of `python_rows` for each file."""
    for source in sources:
        if len(sources) > 1:
            yield SourceRow("", [("file", printable(Path(source.file).name))])
        yield from python_rows(source.text, links.get(source.file, {}))


def _operands(call: ast.Call) -> list[str]:
    given = [*call.args, *(keyword for keyword in call.keywords if keyword.arg != "at")]
    return [ast.unparse(node).replace("self.", "") for node in given]


def _deck_beside(model: type[Model]) -> Checked | None:
    """The deck that it was translated from, if that still fits its block table."""
    path = (home_of(model) or Path()) / PureWindowsPath(model.deck).name
    if not path.is_file():
        return None
    try:
        checked = check_file(path, Options(model.dialect.name))
    except DeckError:
        return None
    blocks = checked.program.all_blocks()
    now = {(b.number, b.name, b.source.line.number, b.source.label) for b in blocks}
    return checked if now == {(b.number, b.verb, b.line, b.label) for b in model.blocks} else None
