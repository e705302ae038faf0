"""Writing what a migration found as an installable project."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path, PureWindowsPath

from simpy_gpss.core.standalone import checksum
from simpy_gpss.io.files import is_ascii_text
from simpy_gpss.results.figures import is_same
from simpy_gpss.testing.cases import Case, Origin, baseline_rows, text_of

from ..models.runtime_copy import parts_for
from ..models.written_files import stays_inside
from .findings import SKIP, Conversion, DeckVerdict, Migration
from .folder import DECISIONS, ProjectFolder, Record, figures_file
from .history import History
from .naming import visible
from .scaffold import PYPROJECT, scaffold, without_gpss2simpy
from .summary import SUMMARY, as_markdown

_GONE = "gone"
"""Among the marks of what a module is made from, this one stands for the lack of its deck."""


def write_project(migration: Migration, history: History) -> None:
    """The migration learns what was written, and what was kept."""
    folder, standalone = history.folder, history.decisions.standalone
    files, migration.package = folder.files, folder.package
    parts = (part for each in migration.conversions for part in parts_for(each.source))
    copy = folder.runtime_copy(parts) if standalone else None
    for conversion in migration.conversions:
        history.decisions.record(conversion.claim.key, _decided(conversion))
    folder.begin()
    files.amend(DECISIONS, history.decisions.as_bytes())
    if folder.is_from_0_2 and PYPROJECT in files.earlier and files.is_edited(PYPROJECT):
        files.amend(PYPROJECT, without_gpss2simpy(files.read(PYPROJECT)))
    is_complete = False
    try:
        released = set()
        for conversion in migration.conversions:
            released |= _write_deck(conversion, history.archive, folder)
        _remove_stale(folder, released)
        if copy:
            copy.write()
            files.kept.update(f"{copy.path.name}/{name}" for name in copy.edited)
            _note_dependencies(migration, folder)
        for name, data in scaffold(folder.package, migration.dependencies, standalone).items():
            files.write(name, data)
        migration.kept, migration.removed = sorted(files.kept), files.removed
        files.write(SUMMARY, as_markdown(migration).encode())
        migration.kept = sorted(files.kept)  # an edited summary is kept too
        is_complete = True
    finally:
        folder.save_ledger(is_complete=is_complete)


def _decided(conversion: Conversion) -> dict[str, object]:
    """For the deck's table: its module, and what reports have shown, which must outlast them."""
    return {"module": conversion.claim.decision.module} | conversion.worked_out


def _note_dependencies(migration: Migration, folder: ProjectFolder) -> None:
    """Work out the dependencies from the files, since a module may be from an earlier migration."""
    modules = [module for module in folder.modules() if folder.file_of(module)]
    for each in migration.conversions:
        each.keeps_dependency = bool(each.file) and not folder.is_plain(each.module)
    data = (name for m in modules for name in folder.files_of(m) if not name.endswith(".py"))
    needs = {
        "simpy": True,
        "numpy": True,
        "scipy": any(".anova(" in folder.source(module) for module in modules),
        "chardet": not all(is_ascii_text(folder.files.read(name)) for name in data),
        "gpss2simpy": not all(map(folder.is_plain, modules)),
    }
    migration.is_standalone = True
    migration.dependencies = [name for name, is_needed in needs.items() if is_needed]


def _write_deck(conversion: Conversion, archive: Path, folder: ProjectFolder) -> set[str]:
    """Write a deck's files, and return the modules whose other files are no longer needed."""
    claim = conversion.claim
    module = claim.decision.module
    record = replace(claim.record or Record(""), deck=claim.key)
    if claim.is_found:
        record.signs, record.copies = conversion.signs, [*map(visible, conversion.copies)]
    # A deck that has no finished run has nothing to put in the place of a tested module.
    is_written = bool(conversion.source) and bool(conversion.baseline or not claim.stored)
    if is_written:
        _write_model(conversion, archive, folder)
        _note_changes(conversion, record, archive, folder)
        _write_figures(conversion, folder)
        for former in claim.modules:
            del folder.records[former]
    elif not claim.decision.skip and claim.modules:
        module = claim.modules[0]
        _leave_module(conversion, module, record, folder)
    for former in folder.records.keys() & claim.modules:
        folder.records[former].deck = claim.key
    folder.records[module] = record
    return {module, *claim.modules} if is_written or claim.decision.skip else set()


def _leave_module(
    conversion: Conversion, module: str, record: Record, folder: ProjectFolder
) -> None:
    conversion.file = folder.file_of(module)
    conversion.module, conversion.class_name = module if conversion.file else "", ""
    conversion.is_plain, conversion.has_tests = folder.is_plain(module), bool(folder.cases(module))
    conversion.is_left = bool(conversion.file)
    if conversion.verdict is DeckVerdict.MISSING:
        record.seen = sorted({*record.made_from, _GONE})
        conversion.is_outdated = _GONE not in record.made_from or not conversion.file
        if not conversion.file:
            question = (
                "the deck and its module are gone, so its tests fail; restore one, or drop them"
            )
            conversion.ask(question, SKIP)
        elif conversion.is_outdated:
            conversion.ask(
                "the deck is no longer in the archive. If it has moved and changed, put its path "
                f"in this table. To keep the module without it, run `{_accept(module)}`. "
                "Or drop the module and its tests",
                SKIP,
            )


def _accept(module: str) -> str:
    return f"python -m simpy_gpss.testing accept {module}"


def _write_model(conversion: Conversion, archive: Path, folder: ProjectFolder) -> None:
    home = f"{folder.package}/{conversion.module}"
    contents = {}
    for name, original in conversion.data_files.items():
        path = PureWindowsPath(name.strip())
        if stays_inside(name.strip()) and path.suffix.lower() != ".py":
            contents[f"{home}/{path.as_posix()}"] = (archive / original).read_bytes()
        else:
            conversion.verdict = DeckVerdict.NEEDS_INPUT
            cause = f"the data file {name} cannot lie in the module's folder"
            conversion.ask(f"{cause}; give it another name in the deck, or skip the deck", SKIP)
    for name in filter(stays_inside, conversion.outputs):
        if (parent := PureWindowsPath(name).parent).parts:  # a deck cannot make a folder
            contents[f"{home}/{parent.as_posix()}/.keep"] = b""
    alone, with_data = folder.module_files(conversion.module)
    file, rival = (with_data, alone) if contents else (alone, with_data)
    contents[file] = conversion.source.encode()
    if folder.files.is_edited(rival):  # both have one name, and the owner's must not be hidden
        file = rival
        folder.files.keep(rival)
    else:
        folder.files.write(file, contents[file])
        for name, data in contents.items():  # an edited module stays with the data that it had
            folder.files.write(name, data, may_replace=file not in folder.files.kept)
    conversion.file, conversion.is_kept = file, not folder.files.kept.isdisjoint([rival, *contents])


def _note_changes(
    conversion: Conversion, record: Record, archive: Path, folder: ProjectFolder
) -> None:
    """Compare what the module is made from with what the deck is now."""
    data = [checksum((archive / file).read_bytes()) for file in conversion.data_files.values()]
    rest = [conversion.dialect, conversion.commands, conversion.count, sorted(data)]
    record.seen = [checksum(ascii([sign, rest]).encode())[:16] for sign in conversion.signs]
    if record.made_from:
        has_changed = {*record.seen}.isdisjoint(record.made_from)
    else:
        has_changed = _has_left_its_baseline(conversion, folder)
    if conversion.is_kept and has_changed:
        record.made_from = record.made_from or ["unknown"]
        conversion.is_outdated = True
        edited = ", ".join(folder.edited_files(conversion.module)) or conversion.file
        conversion.ask(
            f"the deck or its table has changed since {edited} was edited. Delete that to get a "
            f"new one, or keep it with `{_accept(conversion.module)}`"
        )
    else:
        record.made_from = record.seen
        if conversion.file not in folder.files.kept or record.count is None:
            record.count = conversion.count
        if has_changed:
            conversion.notes.append("the module has changed, since the deck or its settings have")


def _has_left_its_baseline(conversion: Conversion, folder: ProjectFolder) -> bool:
    """Whether a 0.2.0 module's deck now gives other figures; nothing else is known of it."""
    if figures_file(conversion.module) in folder.adopted:
        return False
    now = baseline_rows(conversion.baseline)
    return any(
        name in now[key] and not is_same(name, row, now[key], conversion.baseline[-1].clock)
        for case in conversion.claim.stored
        if case.origin is Origin.BASELINE and case.start is None
        for key, row in case.rows.items()
        if key in now
        for name in row
    )


def _write_figures(conversion: Conversion, folder: ProjectFolder) -> None:
    module, figures = f"{folder.package}.{conversion.module}", figures_file(conversion.module)
    cases = _cases(conversion, f"{module}:{conversion.class_name}")
    is_ours = conversion.file not in folder.files.kept
    if not is_ours and (stored := conversion.claim.stored):
        # An edited module stays with its figures, also under a new name.
        cases = [replace(c, model=f"{module}:{c.model.partition(':')[2]}") for c in stored]
    elif not is_ours and (conversion.is_outdated or figures not in folder.files.earlier):
        cases = []  # these are the figures of another model than the one that was edited
    if cases:
        folder.files.write(figures, text_of(cases).encode(), may_replace=is_ours)
        conversion.is_kept |= figures in folder.files.kept
        conversion.has_tests = True
        conversion.held_to = [case.report for case in folder.cases(conversion.module)]
    if lost := [e.report for e in conversion.evidence if e.is_lost]:
        conversion.ask(
            f"the module no longer reproduces {', '.join(lost)}, and that test fails. Undo the "
            f"change, or drop the test with `{_accept(conversion.module)}`"
        )


def _cases(conversion: Conversion, model: str) -> list[Case]:
    """For each count, the real reports that the module is held to and then all figures of the run."""
    held = [evidence for evidence in conversion.evidence if evidence.printed]
    runs = {None: conversion.baseline} | {e.start: e.run for e in held if e.start is not None}
    cases = []
    for start, reports in runs.items():
        real = (evidence for evidence in held if evidence.start == start)
        cases += [Case(model, Origin.REAL_REPORT, start, e.printed, e.report) for e in real]
        if reports:
            cases.append(Case(model, Origin.BASELINE, start, baseline_rows(reports)))
    return cases


def _remove_stale(folder: ProjectFolder, released: set[str]) -> None:
    """An edited module keeps its data and its figures, even if its deck is skipped."""
    for module in folder.modules():
        is_edited = folder.is_edited_module(module)
        for name in sorted(set(folder.files_of(module)) - folder.files.current.keys()):
            if is_edited:
                folder.files.keep(name)
            elif module in released:
                folder.files.remove(name)
            else:
                folder.files.retain(name)
