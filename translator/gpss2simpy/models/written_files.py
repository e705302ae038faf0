"""The files of a folder, of which only those that gpss2simpy wrote may be replaced or removed."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from simpy_gpss.core.standalone import checksum
from simpy_gpss.io.files import write_whole


class FolderError(Exception):
    """A folder cannot take the project, or the copy of the runtime."""


def stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # it knows both separators
    return bool(path.parts) and not path.anchor and ".." not in path.parts and "\0" not in name


class WrittenFiles:
    """Names are relative, with `/`. Nothing is written within the folder `read_only`."""

    def __init__(self, root: Path, read_only: Path | None = None) -> None:
        self._root, self._read_only = root, read_only
        self.earlier: dict[str, str] = {}
        """By name, the checksum of each file as it was written last time."""
        self.current: dict[str, str] = {}
        """The same for the files that have been written, kept or retained this time."""
        self.kept: set[str] = set()
        """The files that were to be written or removed, but are not ours to touch."""
        self.removed: list[str] = []

    def recall(self, checksums: dict[str, str]) -> None:
        """Take note of a ledger's files. Raises ValueError if one lies outside the folder."""
        if not all(map(stays_inside, checksums)):
            raise ValueError("a file of the ledger lies outside its folder")
        self.earlier |= checksums

    def read(self, name: str) -> bytes:
        """A file's bytes, or none if there is no such file."""
        path = self._root / name
        return path.read_bytes() if path.is_file() else b""

    def is_blocked(self, name: str) -> bool:
        """Whether a link, the read-only folder, or something of the wrong kind is in the way."""
        path = self._root / name
        above = [self._root / parent for parent in PurePosixPath(name).parents]
        return (
            self._read_only in above
            or any(place.is_symlink() for place in (path, *above))
            or any(place.exists() and not place.is_dir() for place in above)
            or (path.exists() and not path.is_file())
        )

    def _found(self, name: str) -> str | None:
        path = self._root / name
        return checksum(path.read_bytes()) if path.exists() else None

    def is_edited(self, name: str) -> bool:
        """Whether a file is there that is not as gpss2simpy left it."""
        if self.is_blocked(name):
            return (self._root / name).exists()
        return self._found(name) not in (None, self.current.get(name), self.earlier.get(name))

    def write(self, name: str, data: bytes, *, may_replace: bool = True) -> None:
        new = checksum(data)
        is_guarded = self.is_edited(name) or not may_replace
        if self.is_blocked(name) or (is_guarded and self._found(name) not in (None, new)):
            self.keep(name)
            return
        if self._found(name) != new:
            (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._root / name, data)
        self.current[name] = new

    def amend(self, name: str, data: bytes) -> None:
        """Change a file that is the owner's, and stays so."""
        if not self.is_blocked(name) and self.read(name) != data:
            write_whole(self._root / name, data)

    def keep(self, name: str) -> None:
        self.kept.add(name)
        self.retain(name)

    def retain(self, name: str) -> None:
        if name in self.earlier:
            self.current[name] = self.earlier[name]

    def remove(self, name: str) -> None:
        if self.is_edited(name):
            self.keep(name)
        elif not self.is_blocked(name) and (self._root / name).exists():
            (self._root / name).unlink()
            self.removed.append(name)
            with suppress(OSError):  # at the first folder that is not empty
                for parent in PurePosixPath(name).parents[:-1]:
                    (self._root / parent).rmdir()
