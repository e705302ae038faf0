"""List every error and note in decks or in models' Python files, without running them."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from simpy_gpss.core.strings import printable

from ..checking.ending import endless
from ..migrating.walking import DECK_SUFFIXES, has_suffix
from ..models.mistakes import check_python
from ..models.source import python_name
from ..models.subjects import refuse_deck_options
from ..options import Options
from ..pipeline import check_file
from ..problems import DeckError, Problem, refuse
from ..reading.contents import each_deck
from .arguments import deck_options


def configure(parser: argparse.ArgumentParser) -> None:
    meaning = "a deck, a model's Python file, or a folder to search for .gps, .gpss and .gpsx files"
    parser.add_argument("decks", nargs="+", type=Path, metavar="MODEL_OR_FOLDER", help=meaning)


def run(arguments: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(
        "Deck", "Dialect", "Blocks", "Errors", "Notes", "Result", box=None, pad_edge=False
    )
    table.columns[0].overflow = "fold"
    options = deck_options(arguments)
    failed, paths = 0, dict.fromkeys(_decks(arguments.decks, options))
    if all(map(python_name, paths)):
        refuse_deck_options(options)
    for path in paths:
        dialect, blocks, problems = _check(path, options)
        for problem in problems:
            print(problem.render(with_column=True))
        errors = sum(problem.fatal for problem in problems)
        failed += bool(errors)
        good = "passes" if python_name(path) else "converts"
        result = Text("has errors", "red") if errors else Text(good, "green")
        counts = str(errors), str(len(problems) - errors)
        table.add_row(Text(printable(str(path))), dialect, blocks, *counts, result)
    console = Console()
    (console if console.is_terminal else Console(width=10_000)).print("", table)
    outcome = "files pass" if any(map(python_name, paths)) else "decks convert"
    print(f"{table.row_count - failed} of {table.row_count} {outcome}")
    return 1 if failed else 0


def _decks(paths: list[Path], options: Options) -> Iterator[Path]:
    for path in paths:
        inside = path.rglob("*") if path.is_dir() else ()
        decks = sorted(
            file for file in inside if has_suffix(file, DECK_SUFFIXES) and file.is_file()
        )
        yield from decks or each_deck(path, options.encoding)


def _check(path: Path, options: Options) -> tuple[str, str, list[Problem]]:
    try:
        if path.is_dir():
            suffixes = f"{', '.join(DECK_SUFFIXES[:-1])} or {DECK_SUFFIXES[-1]}"
            message = f"there is no {suffixes} file in this folder; name the decks themselves"
            raise refuse(path, message, 0)
        if name := python_name(path):
            dialect, blocks, problems = check_python(name)
            return dialect, str(blocks or ""), problems
        checked = check_file(path, options)
        checked.python()
    except DeckError as error:
        return error.dialect, "", error.problems
    program = checked.program
    problems = [*checked.notes, *filter(None, [endless(program)])]
    return program.dialect.name, str(len(program.blocks)), problems
