"""Turn a folder of decks and old reports into an installable project with tests."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss.cli.script import clock_time, whole_number

from ..migrating import summary
from ..migrating.decisions import TIME_LIMIT, Decisions
from ..migrating.findings import Migration
from ..migrating.folder import DECISIONS, ProjectFolder
from ..migrating.naming import visible
from .arguments import add_format_option, add_standalone_option, check_standalone
from .output import CommandError, aligned


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    meaning = "the folder of decks and reports; it is only read"
    add("archive", type=Path, metavar="ARCHIVE", help=meaning)
    meaning = "the folder in which to write or update the project"
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help=meaning)
    meaning = "write plain SimPy for each deck where that gives the exact model's figures"
    add("--plain", action="store_true", help=meaning)
    add_standalone_option(parser)
    add_format_option(parser)
    add("--jobs", type=whole_number(1), metavar="N", help="worker processes; default: one per core")
    meaning = f"stop any run of a deck after this many seconds; default {TIME_LIMIT:g}"
    add("--time-limit", type=clock_time, metavar="S", help=meaning)
    parser.epilog = f"The options are kept in FOLDER/{DECISIONS}, and hold for later runs."


def _given(arguments: argparse.Namespace) -> dict[str, object]:
    """The options on the command line, by their keys in migration.toml."""
    names = ("plain", "standalone", "dialect", "time_limit", "encoding", "star_multiplies")
    given = {name: getattr(arguments, name) for name in names}
    given["streams"] = dict(arguments.stream)
    given["allow"] = [str(Path(folder).resolve()) for folder in arguments.allow]
    return {name: value for name, value in given.items() if value}


def run(arguments: argparse.Namespace) -> int:
    # The other commands start without these.
    from ..migrating.history import History, former_options
    from ..migrating.project import write_project
    from ..migrating.survey import convert_archive

    archive, output = arguments.archive, arguments.output
    if arguments.command:
        arguments.parser.error(
            f"--command would follow every deck; in {output / DECISIONS}, give one deck's table "
            'a line such as start = 1, or commands = ["START 20,NP", "RESET"]'
        )
    if not archive.is_dir():
        raise CommandError(
            f"{archive}: there is no such folder; give the folder that holds the decks"
        )
    folder = ProjectFolder(output, archive)
    has_decisions = (output / DECISIONS).exists()
    former = {} if has_decisions else former_options(folder)
    if not (former or has_decisions):
        check_standalone(arguments)
    decisions = Decisions(output, former | _given(arguments))
    if decisions.standalone:
        folder.runtime_copy(())  # a refusal should not wait for the decks
    history = History(archive.resolve(), folder, decisions)
    migration = convert_archive(
        archive,
        plain=decisions.plain,
        jobs=arguments.jobs,
        time_limit=decisions.time_limit,
        options=decisions.options,
        skip=output,
        history=history,
    )
    if not migration.conversions:
        links = f"; links that leave it are not followed: {', '.join(migration.links)}"
        cause = "there is no deck in this folder, and nothing was written"
        raise CommandError(visible(f"{archive}: {cause}{links if migration.links else ''}"))
    write_project(migration, history)
    if arguments.format == "json":
        print(summary.as_json(migration))
    else:
        _print_summary(migration, arguments.output)
    return 0 if migration.is_settled else 1


def _print_summary(migration: Migration, folder: Path) -> None:
    rows = [[visible(cell) for cell in row] for row in summary.table(migration)]
    print(*aligned([summary.COLUMNS, *rows], names=len(summary.COLUMNS)), sep="\n")
    lists = summary.lists(migration)
    if removed := [summary.Item(name) for name in migration.removed]:
        lists = {"Removed": removed} | lists
    for heading, items in lists.items():
        print(f"\n{heading}:")
        for name, text, answer in items:
            said = "\n    ".join(map(visible, [*text.split("\n"), *answer]))
            print(f"  {visible(name)}" + (f": {said}" if said else ""))
    print(f"\n{summary.tally(migration)}")
    if migration.is_standalone:
        print(summary.needs(migration))
    print(visible(f"The package is {migration.package}; see {folder / summary.SUMMARY}"))
