"""The project's folder: its modules, and the ledger of what earlier migrations wrote there."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from simpy_gpss.core.standalone import checksum
from simpy_gpss.io.files import write_whole
from simpy_gpss.testing.cases import FIGURES, LEDGER, Case, UnreadableFigures, read_cases, text_of

from ..models.runtime_copy import RuntimeCopy
from ..models.written_files import FolderError, WrittenFiles
from .naming import is_module_name, visible
from .scaffold import package_name

DECISIONS = "migration.toml"
_FORMAT = 1


@dataclass
class Record:
    """What the ledger knows of a module's deck."""

    deck: str
    """The deck's key in migration.toml."""
    signs: list[str] = field(default_factory=list)
    """Checksums by which it is known again if it moves."""
    copies: list[str] = field(default_factory=list)
    count: int | None = None
    """The module's own termination count."""
    made_from: list[str] = field(default_factory=list)
    """Marks of the deck, its data and its table when the module was written."""
    seen: list[str] = field(default_factory=list)
    """The same at the last migration. `accept` copies them to `made_from`."""


def figures_file(module: str) -> str:
    return f"{FIGURES.as_posix()}/{module}.json"


class ProjectFolder:
    def __init__(self, folder: Path, archive: Path) -> None:
        self._root, self._archive = folder.resolve(), archive.resolve()
        self.files = WrittenFiles(self._root, read_only=self._archive)
        self.package = package_name(self._archive.name)
        self.archive_name = ""
        """The archive's name at the last migration."""
        self.records: dict[str, Record] = {}
        """By module, what the ledger knows of its deck."""
        self.is_from_0_2 = False
        self.adopted: set[str] = set()
        """The files of figures that `accept` has written, in a project of release 0.2.0."""
        if self._root == self._archive:
            raise FolderError(
                f"{folder}: this is the archive, which is only read; choose another folder"
            )
        if self._root.exists() and not self._root.is_dir():
            raise FolderError(f"{folder}: this is no folder; give a folder for the project")
        for name in filter(self.files.is_blocked, (LEDGER, DECISIONS)):
            raise FolderError(f"{folder / name}: this is no ordinary file; move it away")
        if (self._root / LEDGER).exists():
            self._read_ledger(folder / LEDGER)
        elif self._root.is_relative_to(self._archive) and not self._is_unused():
            raise FolderError(
                f"{folder}: this is part of the archive, which is only read; choose another folder"
            )
        if self.is_from_0_2:
            self._adopt_accepted()

    def _is_unused(self) -> bool:
        """Whether the folder holds only what a migration leaves if killed before its ledger."""
        names = {path.name for path in self._root.glob("*")} - {DECISIONS}
        is_scratch = re.compile(r"\.[0-9a-f]{16}\.tmp").fullmatch
        return all(map(is_scratch, names)) or any(self._root.glob(f"{self.package}/**/*.py"))

    def _read_ledger(self, path: Path) -> None:
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            ledger = json.loads(path.read_bytes())
            self.package = ledger["package"]
            self.files.recall(dict(ledger["files"]))
            self.archive_name, self.is_from_0_2 = ledger.get("archive", ""), "decks" not in ledger
            self.records = {name: Record(**each) for name, each in ledger.get("decks", {}).items()}
            is_named = re.fullmatch(r"[a-z]\w*", self.package, re.ASCII)
            if ledger["format"] == _FORMAT and is_named and all(map(is_module_name, self.records)):
                return
        cause = "it is damaged, or a later release wrote it"
        raise FolderError(f"{path}: {cause}; restore it, or choose another folder")

    def _adopt_accepted(self) -> None:
        """The `accept` of release 0.2.0 did not tell the ledger."""
        for module in self.modules():
            name, cases = figures_file(module), self.cases(module)
            data = self.files.read(name)
            if cases and self.files.is_edited(name) and data == text_of(cases).encode():
                self.files.recall({name: checksum(data)})
                self.adopted.add(name)

    # Modules

    def module_files(self, module: str) -> tuple[str, str]:
        """A model looks for data beside its file, so one that has data gets a folder to itself."""
        return f"{self.package}/{module}.py", f"{self.package}/{module}/__init__.py"

    def _module_of(self, name: str) -> str:
        path = PurePosixPath(name)
        if path.parts[0] == self.package and len(path.parts) > 2:
            return path.parts[1]
        is_ours = path.parent.as_posix() in (self.package, FIGURES.as_posix())
        return path.stem if is_ours and path.stem != "__init__" else ""

    def modules(self) -> list[str]:
        """The modules for which a migration has written a file."""
        return sorted(set(map(self._module_of, self.files.earlier | self.files.current)) - {""})

    def files_of(self, module: str) -> list[str]:
        """What a migration has written for it: its source, data and figures."""
        names = (name for name in self.files.earlier | self.files.current if module in name)
        return [name for name in names if self._module_of(name) == module]

    def file_of(self, module: str) -> str:
        """The file of a module's source, if there is one."""
        return next((n for n in self.module_files(module) if (self._root / n).is_file()), "")

    def source(self, module: str) -> str:
        return self.files.read(self.file_of(module)).decode(errors="replace")

    def is_plain(self, module: str) -> bool:
        return "(plain.Model)" in self.source(module)

    def is_edited_module(self, module: str) -> bool:
        return any(map(self.files.is_edited, self.module_files(module)))

    def edited_files(self, module: str) -> list[str]:
        return sorted(
            filter(self.files.is_edited, {*self.module_files(module), *self.files_of(module)})
        )

    def cases(self, module: str) -> list[Case]:
        path = self._root / figures_file(module)
        try:
            return read_cases(path) if path.is_file() else []
        except UnreadableFigures as error:
            raise FolderError(f"{error}; restore the file, or delete it") from None

    def names_in_package(self) -> set[str]:
        """The package's module names, with the owner's own, which no deck may hide."""
        return {path.stem for path in self._root.glob(f"{self.package}/*") if self.files.earlier}

    # Writing

    def begin(self) -> None:
        """The ledger comes first, or a run that is killed would leave a stranger's folder."""
        if not (self._root / LEDGER).exists():
            self.save_ledger(is_complete=False)

    def runtime_copy(self, parts: Iterable[str]) -> RuntimeCopy:
        """The project's copy of the runtime, which has its own ledger. Raises FolderError."""
        copy = RuntimeCopy(self._root, {"testing", *parts})
        if self._archive.is_relative_to(copy.path):
            raise FolderError(
                f"{copy.path}: this holds the archive, which is only read; choose another folder"
            )
        return copy

    def save_ledger(self, *, is_complete: bool) -> None:
        files = self.files.current if is_complete else self.files.earlier | self.files.current
        ledger = {"format": _FORMAT, "package": self.package, "files": files}
        ledger["archive"] = visible(self._archive.name)
        ledger["decks"] = {module: asdict(record) for module, record in self.records.items()}
        self._root.mkdir(parents=True, exist_ok=True)
        text = json.dumps(ledger, indent=1, sort_keys=True)
        write_whole(self._root / LEDGER, f"{text}\n".encode())
