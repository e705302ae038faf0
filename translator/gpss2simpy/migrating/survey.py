"""From an archive to what becomes of each of its decks. Nothing is written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from posixpath import dirname

from simpy_gpss.experiments.workers import WorkerLost

from ..options import Options
from .concluding import conclude
from .decisions import TIME_LIMIT
from .decks import ArchivedDeck, distinct_decks, parts_of_others
from .findings import Conversion, DeckVerdict, Migration
from .history import History, signs_of
from .pairing import Pairing
from .recognizing import DeckFile, ReportFile, recognize, unreadable
from .walking import walk
from .workers import ArchiveWorkers, archive_workers

_DEFAULTS = Options()


def convert_archive(
    archive: Path,
    *,
    plain: bool = False,
    jobs: int | None = None,
    time_limit: float = TIME_LIMIT,
    options: Options = _DEFAULTS,
    skip: Path | None = None,
    history: History | None = None,
) -> Migration:
    """`options.dialect` is for the decks that neither have a report nor state their own.

    The time limit, in seconds, holds for each run.
    """
    archive = archive.resolve()
    options = replace(options, allow=[Path(folder).resolve() for folder in options.allow])
    with archive_workers(archive, jobs, time_limit) as workers:
        paths, links = walk(archive, skip and skip.resolve())
        held = workers.each("reading files", partial(_recognize, workers, options), paths)
        found = [each for contents in held for each in contents]
        files = [each for each in found if isinstance(each, DeckFile)]
        reports = [each for each in found if isinstance(each, ReportFile)]
        unmatched = {report.path: report.fault for report in reports if report.fault}
        reports = [report for report in reports if not report.fault]

        claims, taken = (history.place(files), history.taken_names()) if history else ({}, set())
        decks = distinct_decks(files, options, claims, taken, archive.name)
        if dialects := sorted({report.dialect for report in reports}):
            workers.each("reading decks", lambda deck: deck.outline(workers, dialects), decks)
        pairing = Pairing(workers, decks, reports)
        pairing.settle()

        shown = _dialects_by_folder([*files, *reports])

        def convert(deck: ArchivedDeck) -> Conversion:
            around = {name for file in deck.files for name in shown[dirname(file.path)]}
            folder_dialect = around.pop() if len(around) == 1 else None
            if deck.claim.decision.skip:
                conversion = Conversion(deck.path, DeckVerdict.SKIPPED)
            else:
                matches = pairing.matches.get(deck, [])
                conversion = conclude(workers, deck, matches, folder_dialect, plain)
            conversion.claim, conversion.signs = deck.claim, signs_of(deck.files[0], archive)
            conversion.copies = sorted(copy.path for copy in deck.files[1:])
            return conversion

        conversions = workers.each("converting decks", convert, decks)
    included = parts_of_others(files)
    conversions = [c for c in conversions if c.deck in claims or not _is_only_a_part(c, included)]
    if history and conversions:
        conversions += _without_deck(history)
    unmatched = dict(sorted((unmatched | pairing.unmatched).items()))
    return Migration(conversions, unmatched, links)


def _without_deck(history: History) -> Iterator[Conversion]:
    for claim in history.without_deck():
        if any(map(history.folder.file_of, claim.modules)) or claim.stored:
            verdict = DeckVerdict.SKIPPED if claim.decision.skip else DeckVerdict.MISSING
            yield Conversion(claim.key, verdict, claim=claim)


def _recognize(workers: ArchiveWorkers, options: Options, path: str) -> list[DeckFile | ReportFile]:
    try:
        return workers.read(recognize, path, options)
    except WorkerLost as lost:
        return [unreadable(path, str(lost)) or ReportFile(path, [], f"not read: {lost}")]


def _dialects_by_folder(files: list[DeckFile | ReportFile]) -> dict[str, set[str]]:
    shown: dict[str, set[str]] = defaultdict(set)
    for file in files:
        shown[dirname(file.path)].update(filter(None, [file.dialect]))
    return shown


def _is_only_a_part(conversion: Conversion, included: set[str]) -> bool:
    """An included file counts as a deck too if it runs by itself, or has a report."""
    is_included = included >= {conversion.deck, *conversion.copies}
    return is_included and not conversion.evidence and not conversion.baseline
