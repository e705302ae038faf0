"""The project's folder, in which only what an earlier migration wrote may be replaced."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from simpy_gpss.core.standalone import checksum
from simpy_gpss.io.files import write_whole

from ..models.runtime_copy import RuntimeCopy

LEDGER = ".gpss2simpy.json"
_FORMAT = 1


class FolderError(Exception):
    """The folder cannot take the project."""


def stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # it knows both separators
    return bool(path.parts) and not path.anchor and ".." not in path.parts and "\0" not in name


class ProjectFolder:
    """Names are relative, with `/`. The ledger has the checksum of each file as it was written."""

    def __init__(self, folder: Path, archive: Path) -> None:
        self._root, self._archive = folder.resolve(), archive.resolve()
        self.package = ""
        self.kept: set[str] = set()
        """The files that were to be written or removed, but are not ours to touch."""
        self.removed: list[str] = []
        self._earlier: dict[str, str] = {}
        self._ledger: dict[str, str] = {}
        if self._root == self._archive:
            raise FolderError(f"{folder}: this is the archive, which is only read")
        if self._root.exists() and not self._root.is_dir():
            raise FolderError(f"{folder}: this is no folder")
        if self._is_blocked(LEDGER):
            raise FolderError(f"{folder / LEDGER}: this is no ordinary file")
        if (self._root / LEDGER).exists():
            self._read_ledger(folder / LEDGER)
        elif self._root.is_relative_to(self._archive) and any(self._root.glob("*")):
            raise FolderError(f"{folder}: this is part of the archive, which is only read")

    def _read_ledger(self, path: Path) -> None:
        with suppress(ValueError, KeyError, TypeError):
            ledger = json.loads(path.read_bytes())
            self.package, self._earlier = ledger["package"], dict(ledger["files"])
            is_sound = re.fullmatch(r"[a-z]\w*", self.package, re.ASCII)
            if ledger["format"] == _FORMAT and is_sound and all(map(stays_inside, self._earlier)):
                return
        cause = "it is damaged, or a later release wrote it"
        raise FolderError(f"{path}: {cause}; restore it, or choose another folder")

    def _is_blocked(self, name: str) -> bool:
        """By a link, by the archive, or by a file where a folder must be, or the reverse."""
        path = self._root / name
        above = [self._root / parent for parent in PurePosixPath(name).parents]
        return (
            self._archive in above
            or any(place.is_symlink() for place in (path, *above))
            or any(place.exists() and not place.is_dir() for place in above)
            or (path.exists() and not path.is_file())
        )

    def _found(self, name: str) -> str | None:
        path = self._root / name
        return checksum(path.read_bytes()) if path.exists() else None

    def is_edited(self, name: str) -> bool:
        """Whether a file is there that is not as a migration left it."""
        if self._is_blocked(name):
            return (self._root / name).exists()
        return self._found(name) not in (None, self._earlier.get(name))

    def write(self, name: str, data: bytes, *, may_replace: bool = True) -> None:
        new = checksum(data)
        is_guarded = self.is_edited(name) or not may_replace
        if self._is_blocked(name) or (is_guarded and self._found(name) not in (None, new)):
            self.keep(name)
            return
        if self._found(name) != new:
            (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._root / name, data)
        self._ledger[name] = new

    def read(self, name: str) -> bytes:
        """Nothing, if there is no such file."""
        path = self._root / name
        return path.read_bytes() if path.is_file() else b""

    def runtime_copy(self, parts: Iterable[str]) -> RuntimeCopy:
        """It has a ledger of its own. Raises CopyError."""
        copy = RuntimeCopy(self._root, {"testing", *parts})
        if self._archive.is_relative_to(copy.path):
            raise FolderError(f"{copy.path}: this holds the archive, which is only read")
        return copy

    def keep(self, name: str) -> None:
        self.kept.add(name)
        if name in self._earlier:
            self._ledger[name] = self._earlier[name]

    def stale(self) -> list[str]:
        """What an earlier migration wrote, and this one has not dealt with."""
        return [name for name in self._earlier if name not in self._ledger]

    def remove(self, name: str) -> None:
        if self.is_edited(name):
            self.keep(name)
        elif not self._is_blocked(name) and (self._root / name).exists():
            (self._root / name).unlink()
            self.removed.append(name)
            with suppress(OSError):  # at the first folder that is not empty
                for parent in PurePosixPath(name).parents[:-1]:
                    (self._root / parent).rmdir()

    def save_ledger(self, *, is_complete: bool) -> None:
        files = self._ledger if is_complete else self._earlier | self._ledger
        ledger = {"format": _FORMAT, "package": self.package, "files": files}
        self._root.mkdir(parents=True, exist_ok=True)
        text = json.dumps(ledger, indent=1, sort_keys=True)
        write_whole(self._root / LEDGER, f"{text}\n".encode())
