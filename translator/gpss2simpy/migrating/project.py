"""Writing what a migration found as an installable project."""

from __future__ import annotations

from pathlib import Path, PurePosixPath, PureWindowsPath

from simpy_gpss.io.files import is_ascii_text
from simpy_gpss.testing.cases import FIGURES, Case, Origin, baseline_rows, text_of

from ..models.runtime_copy import parts_for
from .findings import Conversion, DeckVerdict, Migration
from .folder import ProjectFolder, stays_inside
from .scaffold import package_name, scaffold
from .summary import as_markdown

SUMMARY = "SUMMARY.md"


def write_project(
    migration: Migration, archive: Path, folder: ProjectFolder, *, standalone: bool = False
) -> None:
    """The migration learns what was written, and what was kept."""
    migration.package = folder.package = folder.package or package_name(archive.resolve().name)
    parts = {part for each in migration.conversions for part in parts_for(each.source)}
    copy = folder.runtime_copy(parts) if standalone else None
    is_complete = False
    try:
        for conversion in migration.conversions:
            if conversion.source:
                _write_model(conversion, archive, folder)
        if copy:
            copy.path.parent.mkdir(parents=True, exist_ok=True)
            copy.write()
            folder.kept.update(f"{copy.path.name}/{name}" for name in copy.edited)
            _note_dependencies(migration, archive, folder, parts)
        for name, data in scaffold(folder.package, migration.dependencies, standalone).items():
            folder.write(name, data)
        _remove_stale(folder)
        migration.kept, migration.removed = sorted(folder.kept), folder.removed
        folder.write(SUMMARY, as_markdown(migration).encode())
        migration.kept = sorted(folder.kept)  # an edited summary is kept too
        is_complete = True
    finally:
        folder.save_ledger(is_complete=is_complete)


def _note_dependencies(
    migration: Migration, archive: Path, folder: ProjectFolder, parts: set[str]
) -> None:
    modules = [conversion for conversion in migration.conversions if conversion.source]
    for each in modules:  # by the file, since an edited one may be from an earlier migration
        each.keeps_dependency = b"(plain.Model)" not in folder.read(each.file)
    data = ((archive / file).read_bytes() for each in modules for file in each.data_files.values())
    needs = {
        "simpy": True,
        "numpy": True,
        "scipy": "anova" in parts,
        "chardet": not all(map(is_ascii_text, data)),
        "gpss2simpy": any(each.keeps_dependency for each in modules),
    }
    migration.is_standalone = True
    migration.dependencies = [name for name, is_needed in needs.items() if is_needed]


def _module_files(package: str, module: str) -> tuple[str, str]:
    """A model looks for data beside its file, so one that has data gets a folder to itself."""
    return f"{package}/{module}.py", f"{package}/{module}/__init__.py"


def _write_model(conversion: Conversion, archive: Path, folder: ProjectFolder) -> None:
    package, module = folder.package, conversion.module
    alone, with_data = _module_files(package, module)
    file, rival = (with_data, alone) if conversion.data_files else (alone, with_data)
    files = {file: conversion.source.encode()}
    for name, original in conversion.data_files.items():
        path = PureWindowsPath(name.strip())
        if stays_inside(name.strip()) and path.suffix.lower() != ".py":
            files[f"{package}/{module}/{path.as_posix()}"] = (archive / original).read_bytes()
        else:
            conversion.verdict = DeckVerdict.NEEDS_INPUT
            conversion.ask(
                f"The data file {name} cannot lie in the module's folder; give it another name."
            )
    if folder.is_edited(rival):  # both have one name, and the owner's must not be hidden
        file = rival
        folder.keep(rival)
    else:
        for name, data in files.items():
            folder.write(name, data)
    conversion.file, conversion.is_kept = file, not folder.kept.isdisjoint([rival, *files])
    if conversion.is_kept:
        conversion.ask(f"{file} or its data is not what was compared; run its tests.")
    if cases := _cases(conversion, f"{package}.{module}:{conversion.class_name}"):
        # An edited module stays with the figures of the one that it was made from.
        figures, is_new = f"{FIGURES.as_posix()}/{module}.json", file not in folder.kept
        folder.write(figures, text_of(cases).encode(), may_replace=is_new)
        conversion.has_tests = True
        conversion.held_to = [case.report for case in cases if case.report]


def _cases(conversion: Conversion, model: str) -> list[Case]:
    """For each count, the reports that the module reproduces and then all figures of the run."""
    reproduced = [evidence for evidence in conversion.evidence if evidence.printed]
    runs = {None: conversion.baseline} | {e.start: e.run for e in reproduced if e.start is not None}
    cases = []
    for start, reports in runs.items():
        if reports:
            real = (evidence for evidence in reproduced if evidence.start == start)
            cases += [Case(model, Origin.REAL_REPORT, start, e.printed, e.report) for e in real]
            cases.append(Case(model, Origin.BASELINE, start, baseline_rows(reports)))
    return cases


def _remove_stale(folder: ProjectFolder) -> None:
    """An edited module keeps its data and its figures, even if its deck has gone."""
    for name in folder.stale():
        if name == SUMMARY:
            continue
        path = PurePosixPath(name)
        is_in_own_folder = path.parts[0] == folder.package and len(path.parts) > 2
        module = path.parts[1] if is_in_own_folder else path.stem
        if any(map(folder.is_edited, _module_files(folder.package, module))):
            folder.keep(name)
        else:
            folder.remove(name)
