"""Turn a folder of decks and old reports into an installable project with tests."""

from __future__ import annotations

import argparse
from pathlib import Path

from simpy_gpss.cli.script import clock_time, whole_number
from simpy_gpss.io.progress import Status, progress_bar

from ..migrating import summary
from ..migrating.findings import Migration, Project
from ..migrating.folder import FolderError, ProjectFolder
from ..migrating.project import SUMMARY, write_project
from .common import Failure, deck_options
from .tables import aligned


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", type=Path, metavar="ARCHIVE", help="a folder, which is only read")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the project")
    add("--plain", action="store_true", help="write plain SimPy where that passes its check")
    add("--format", type=str.lower, choices=["text", "json"], default="text")
    add("--jobs", type=whole_number(1), metavar="N", help="default: one for each core")
    add(
        "--time-limit",
        type=clock_time,
        default=60,
        metavar="S",
        help="seconds for each run of a deck; default %(default)s",
    )


def run(arguments: argparse.Namespace) -> int:
    archive = arguments.archive
    if not archive.is_dir():
        raise Failure(f"{archive}: there is no such folder")
    try:
        folder = ProjectFolder(arguments.output, archive)
    except FolderError as error:
        raise Failure(str(error)) from None
    migration = _convert(arguments)
    if not migration.conversions:
        raise Failure(f"{archive}: there is no deck in this folder, and nothing was written")
    project = write_project(migration, archive, folder)
    if arguments.format == "json":
        print(summary.as_json(project))
    else:
        _print_summary(project, arguments.output)
    return 0 if project.is_settled else 1


def _convert(arguments: argparse.Namespace) -> Migration:
    from ..migrating.survey import convert_archive  # the other commands start without it

    status: Status = ("Reading the archive", 0, None)

    def show(description: str, done: int, total: int) -> None:
        nonlocal status
        status = (description, done, total)

    with progress_bar(lambda: status):
        return convert_archive(
            arguments.archive,
            plain=arguments.plain,
            jobs=arguments.jobs,
            time_limit=arguments.time_limit,
            options=deck_options(arguments),
            skip=arguments.output,
            on_progress=show,
        )


def _print_summary(project: Project, folder: Path) -> None:
    rows = [[summary.visible(cell) for cell in row] for row in summary.table(project)]
    print(*aligned([summary.COLUMNS, *rows], names=len(summary.COLUMNS)), sep="\n")
    lists = summary.lists(project)
    if project.removed:
        lists["Removed, since the archive no longer gives them"] = [
            (n, "") for n in project.removed
        ]
    for heading, items in lists.items():
        print(f"\n{heading}:")
        for name, text in items:
            said = "\n    ".join(map(summary.visible, text.split("\n")))
            print(f"  {summary.visible(name)}" + (f": {said}" if said else ""))
    print(f"\n{summary.tally(project)}")
    print(summary.visible(f"The package is {project.package}; see {folder / SUMMARY}"))
