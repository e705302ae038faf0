"""The files of an archive that are worth a closer look."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from ..options import MAX_BYTES
from ..reading.decoding import RTF
from ..reading.documents import is_binary_document

DECK_SUFFIXES = (".gps", ".gpss", ".gpsx")
TELLING_SUFFIXES = (*DECK_SUFFIXES, ".gpr")
"""Such a file is accounted for even if it cannot be read."""

_VERSION_CONTROL = {".git", ".hg", ".svn", ".bzr", "_darcs", "CVS", "RCS"}
_HEAD = 4096
_SIGNS = re.compile(
    rb"generate|terminate|include +\(?[\"']|\n[ \d]*@|start.time|relative clock|gpss world"
    rb"|entry.count|util\.|std\.dev|ave\.cont|\{\\u?rtf|gpssmodel"
)


def walk(archive: Path, skip: Path | None) -> tuple[list[str], list[str]]:
    """The files that may matter, and the links that leave the archive and are not followed.

    Both are sorted, and relative to the archive. Give resolved paths.
    """
    files, links = [], []
    for path in _entries(archive, skip):
        name = path.relative_to(archive).as_posix()
        target = Path(os.path.realpath(path)) if path.is_symlink() else None
        if target and not target.is_relative_to(archive):
            links.append(name)
        elif target and skip and target.is_relative_to(skip):
            continue
        elif os.path.isfile(path) and _may_matter(path):
            files.append(name)
    return files, links


def _entries(archive: Path, skip: Path | None) -> Iterator[Path]:
    for folder, folders, files in os.walk(archive):
        here = Path(folder)
        folders[:] = sorted(n for n in folders if n not in _VERSION_CONTROL and here / n != skip)
        yield from (here / name for name in sorted(files) + folders)


def has_suffix(path: str | PurePath, suffixes: tuple[str, ...]) -> bool:
    return PurePath(path).suffix.lower() in suffixes


def _may_matter(path: Path) -> bool:
    if has_suffix(path, TELLING_SUFFIXES):
        return not path.name.startswith("._")  # macOS keeps a file's attributes under that name
    if is_binary_document(path):
        return not path.name.startswith(("._", "~$"))  # the second is Word's lock on an open file
    try:
        if path.stat().st_size > MAX_BYTES:
            return False
        with path.open("rb") as file:
            head = file.read(_HEAD)
            if b"\0" in head and not RTF.search(head) and not _is_text(head):
                return False
            data = head + file.read(MAX_BYTES)
    except OSError:
        return False
    return _SIGNS.search(b"\n" + data.replace(b"\0", b"").lower()) is not None


def _is_text(head: bytes) -> bool:
    """UTF-16, or a text that is padded with zeros."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" not in head.rstrip(b"\0"):
        return True
    fewer, more = sorted((head[::2], head[1::2]), key=lambda half: half.count(0))
    return more.count(0) > len(more) / 4 and not fewer.count(0)
