"""Turn a folder of decks and old reports into an installable project with tests."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss.cli.script import clock_time, whole_number

from ..migrating import summary
from ..migrating.findings import Migration
from ..migrating.folder import ProjectFolder
from ..migrating.project import SUMMARY, write_project
from .common import CommandError, add_standalone_option, aligned, check_standalone, deck_options


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", type=Path, metavar="ARCHIVE", help="a folder, which is only read")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the project")
    add("--plain", action="store_true", help="write plain SimPy where that passes its check")
    add_standalone_option(parser)
    add("--format", type=str.lower, choices=["text", "json"], default="text")
    add("--jobs", type=whole_number(1), metavar="N", help="default: one for each core")
    meaning = "seconds for each run of a deck; default %(default)s"
    add("--time-limit", type=clock_time, default=60, metavar="S", help=meaning)


def run(arguments: argparse.Namespace) -> int:
    from ..migrating.survey import convert_archive  # the other commands start without it

    check_standalone(arguments)
    archive = arguments.archive
    if not archive.is_dir():
        raise CommandError(f"{archive}: there is no such folder")
    folder = ProjectFolder(arguments.output, archive)
    if arguments.standalone:
        folder.runtime_copy(())  # a refusal should not wait for the decks
    migration = convert_archive(
        archive,
        plain=arguments.plain,
        jobs=arguments.jobs,
        time_limit=arguments.time_limit,
        options=deck_options(arguments),
        skip=arguments.output,
    )
    if not migration.conversions:
        raise CommandError(f"{archive}: there is no deck in this folder, and nothing was written")
    write_project(migration, archive, folder, standalone=arguments.standalone)
    if arguments.format == "json":
        print(summary.as_json(migration))
    else:
        _print_summary(migration, arguments.output)
    return 0 if migration.is_settled else 1


def _print_summary(migration: Migration, folder: Path) -> None:
    rows = [[summary.visible(cell) for cell in row] for row in summary.table(migration)]
    print(*aligned([summary.COLUMNS, *rows], names=len(summary.COLUMNS)), sep="\n")
    lists = summary.lists(migration)
    if removed := [(name, "") for name in migration.removed]:
        lists["Removed, since the archive no longer gives them"] = removed
    for heading, items in lists.items():
        print(f"\n{heading}:")
        for name, text in items:
            said = "\n    ".join(map(summary.visible, text.split("\n")))
            print(f"  {summary.visible(name)}" + (f": {said}" if said else ""))
    print(f"\n{summary.tally(migration)}")
    if migration.is_standalone:
        print(summary.needs(migration))
    print(summary.visible(f"The package is {migration.package}; see {folder / SUMMARY}"))
