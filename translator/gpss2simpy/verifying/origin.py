"""What an old report tells about the deck and the run that printed it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from simpy_gpss import Results
from simpy_gpss.core.arithmetic import whole

from ..language.verbs import VERBS
from ..models.subjects import Outline
from ..problems import refuse
from ..reading.contents import Contents, read_contents
from .listing_reader import read_listings
from .old_report import NAME_LENGTH, OldReport
from .world_reader import read_world_reports


def read_reports(path: Path, encoding: str | None, deck: Path | None = None) -> list[OldReport]:
    """Every report in a file; a listing has one for each START.

    Of a document that also holds the `deck`, they are those below that deck, if there are any.
    """
    contents = read_contents(path, encoding)
    reports = reports_in(contents)
    if contents.number is not None:
        return [contents.chosen(reports, "report")]
    below = contents.lines_below(deck) if deck else ()
    return [report for report in reports if report.line.number in below] or reports


def reports_in(contents: Contents) -> list[OldReport]:
    path, lines = contents.file, contents.report_lines()
    reports = read_world_reports(lines)
    if all(report.is_excerpt for report in reports):
        reports = read_listings(lines) or reports
    if not reports:
        expected = "the headings of GPSS World or GPSS/PC, and GPSS/H's RELATIVE CLOCK line"
        raise refuse(
            str(path),
            f"this is no report: it lacks {expected}; "
            "give the old simulator's output, or type figures with --expect",
            0,
        )
    for report in reports:
        # World can be set not to print its blocks, but a report of the clock alone proves nothing.
        is_listing = report.dialect.layout == "listing"
        has_figures = report.block_count if is_listing else report.sections - {"clock"}
        if not has_figures or not (report.is_excerpt or report.times):
            message = (
                "the figures after this line are missing, or cannot be read; "
                "copy the report again, whole"
            )
            raise refuse(str(path), message, report.line.number)
    return reports


def foreign(report: OldReport, revisions: Sequence[Sequence[Outline]]) -> str:
    """How the report's block list shows that another deck printed it, or nothing."""
    causes = [_mismatch(report, blocks) for blocks in revisions]
    return causes[-1] if causes and all(causes) else ""


def _mismatch(report: OldReport, blocks: Sequence[Outline]) -> str:
    if report.block_count and report.block_count != len(blocks):
        return f"it has {report.block_count} blocks, and the deck has {len(blocks)}"
    for number, block in enumerate(blocks, start=1):
        label = block.label[:NAME_LENGTH]
        verbs = report.verbs_of(number)
        if verbs and VERBS[block.verb] not in map(VERBS.get, verbs):
            return f"its block {number} is {verbs[-1]}, and the deck's is {block.verb}"
        if (old := report.labels.get(number, label)) != label and not label.isdecimal():
            return f"its block {number} has the label {old or 'none'}, and the deck's {label or 'none'}"
    return ""


def termination_count(report: OldReport, revisions: Sequence[Sequence[Outline]]) -> int:
    """What the TERMINATE blocks have counted in all, or 0 if the report does not settle it."""
    times = report.times
    was_reset = report.follows_reset or times.get("relative_time") not in (None, times.get("time"))
    return 0 if was_reset else terminations_since_reset(report, revisions)


def terminations_since_reset(report: OldReport, revisions: Sequence[Sequence[Outline]]) -> int:
    """What the report's own TERMINATE entries have counted, or 0 if they do not settle it."""
    blocks = (name for section, name in report.rows if section == "blocks")
    return _counted({n: report.number("blocks", n, "entries") for n in blocks}, revisions)


def terminations_in(results: Results, revisions: Sequence[Sequence[Outline]]) -> int:
    """What a new run's TERMINATE entries have counted, or 0 if they do not settle it."""
    blocks = results.rows.get("blocks", ())
    return _counted({str(row["number"]): row["entries"] for row in blocks}, revisions)


def _counted(entries: Mapping[str, float], revisions: Sequence[Sequence[Outline]]) -> int:
    total = 0
    for number, block in enumerate(revisions[-1] if revisions else (), start=1):
        if block.terminations != 0:
            entered = entries.get(str(number))
            if entered is None or (block.terminations is None and entered):
                return 0
            total += int(entered) * whole(block.terminations or 0)
    return total
