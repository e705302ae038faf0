"""The copy of the runtime that `--standalone` writes, with only what plain models import."""

from __future__ import annotations

import ast
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path

import simpy_gpss
from simpy_gpss.core.build import FORMAT
from simpy_gpss.core.standalone import LEDGER, PACKAGE, checksum, edited_files
from simpy_gpss.io.files import write_whole

from .written_files import FolderError, WrittenFiles

_SOURCE = Path(simpy_gpss.__file__).parent
_ALWAYS = ("simpy_gpss.plain", "simpy_gpss.core.standalone")
_PARTS = {
    "anova": "simpy_gpss.procedures.anova",
    "plots": "simpy_gpss.results.plots",
    "testing": "simpy_gpss.testing.__main__",
}
"""What a copy has only on demand."""
_ENDING = b"""
# This is a standalone copy, with only the modules that plain models need.
from .core.standalone import stand_in

stand_in()
"""


def parts_for(source: str) -> set[str]:
    """The optional parts that a generated model calls."""
    calls = (node.func for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return {"anova"} & {call.attr for call in calls if isinstance(call, ast.Attribute)}


def runtime_files(parts: Iterable[str] = ()) -> dict[str, bytes]:
    """The copy's files by path: the `.py` files, also in a compiled installation."""
    wanted = [*_ALWAYS, *(_PARTS[part] for part in parts)]
    left_out, files = {*_PARTS.values()} - {*wanted}, {}
    while wanted:
        module = wanted.pop()
        place = _SOURCE.joinpath(*module.split(".")[1:])
        file = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        name, parent = file.relative_to(_SOURCE).as_posix(), module.rpartition(".")[0]
        if name not in files and module not in left_out and file.is_file():
            files[name] = file.read_bytes()
            imported = _imports(ast.parse(files[name]), module if place.is_dir() else parent)
            wanted += [parent or PACKAGE, *imported]
    files["__init__.py"] += _ENDING
    return dict(sorted(files.items()))


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    """The imports that may be our modules, which import each other by relative names."""
    match node:
        case ast.ImportFrom(module, names, level) if level:
            home = resolve_name("." * level + (module or ""), package)
            yield from (home, *(f"{home}.{each.name}" for each in names))
        case ast.If(ast.Name("TYPE_CHECKING"), _, otherwise):
            for statement in otherwise:
                yield from _imports(statement, package)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imports(child, package)


def edited_copy(model: Path) -> Path | None:
    """The copy beside a model's file, or at the top of its migrated project, if it was edited."""
    own, *above = model.resolve().parents[:3]
    for folder in (own, *(each for each in above if (each / "pyproject.toml").is_file())):
        if (folder / PACKAGE / LEDGER).is_file():
            return folder / PACKAGE if edited_files(folder / PACKAGE) else None
    return None


class RuntimeCopy:
    """The copy that the models of one folder share. Making the object only looks, and may refuse."""

    def __init__(self, folder: Path, parts: Iterable[str] = ()) -> None:
        self.path = folder / PACKAGE
        self._on_disk = WrittenFiles(self.path)
        self._parts = set(parts)
        if self.path.is_symlink() or any(each.is_symlink() for each in self.path.rglob("*")):
            raise self._refusal("it is a link, or holds one")
        if (self.path / LEDGER).is_file():
            self._read_ledger()
        elif self.path.is_file() or any(self.path.glob("*")):
            raise self._refusal("gpss2simpy did not write it")
        self.files = runtime_files(self._parts)
        self._sums = {name: checksum(data) for name, data in self.files.items()}
        earlier = self._on_disk.earlier
        self.edited = sorted(filter(self._is_edited, {*earlier, *self.files}))
        """The files that are the owner's now, and stay as they are."""
        is_same_release = earlier.items() <= self._sums.items()
        if self.edited and not is_same_release:
            raise self._refusal(f"it is from another release, and has edits in {self.edited[0]}")

    def _refusal(self, cause: str) -> FolderError:
        return FolderError(
            f"{self.path}: not overwritten, because {cause}; nothing was written. "
            "Move it away, or choose another folder"
        )

    def _read_ledger(self) -> None:
        with suppress(ValueError, LookupError, TypeError):
            ledger = json.loads((self.path / LEDGER).read_bytes())
            self._on_disk.recall(dict(ledger["files"]))
            self._parts.update(ledger["parts"])
            if ledger["format"] <= FORMAT and self._parts <= _PARTS.keys():
                return
        raise self._refusal(f"its {LEDGER} is damaged, or a later release wrote it")

    def _is_edited(self, name: str) -> bool:
        is_ours = checksum(self._on_disk.read(name)) == self._sums.get(name)
        return self._on_disk.is_edited(name) and not is_ours

    def write(self) -> None:
        """Write the copy. If that is cut short, the next call completes it."""
        self.path.mkdir(exist_ok=True)
        if not self._on_disk.earlier:
            self._write_ledger()  # first, or the folder would then count as a stranger's
        for name, data in self.files.items():
            self._on_disk.write(name, data)
        for name in self._on_disk.earlier.keys() - self.files.keys():
            self._on_disk.remove(name)
        self._write_ledger()

    def _write_ledger(self) -> None:
        ledger = {"format": FORMAT, "parts": sorted(self._parts), "files": self._sums}
        write_whole(self.path / LEDGER, f"{json.dumps(ledger, indent=1)}\n".encode())

    def size(self) -> str:
        whole = b"".join(self.files.values())
        lines = len(whole.splitlines())
        return f"{len(self.files)} files, {lines:,} lines, {len(whole) / 1000:.0f} kB"
