"""The files that a deck may reach, and writing them safely."""

from __future__ import annotations

import errno
import os
import re
import secrets
import shutil
from collections.abc import Container, Iterable
from itertools import islice
from pathlib import Path, PureWindowsPath

from ..core.errors import Stop, needed_for

ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1251",
    "cp866",
    "cp1252",
)
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_CYRILLIC_UTF8 = re.compile(rb"(?:\xef\xbb\xbf|[\xd0\xd1][\x80-\xbf]|[A-Za-z])++")
_ENOUGH_WORDS = 10_000
_DECKS = (".gps", ".gpss", ".gpsx")
_RUNNABLE = {
    ".py",
    ".pyc",
    ".pyw",
    ".pyd",
    ".pth",
    ".so",
    ".dll",
    ".exe",
    ".com",
    ".bat",
    ".cmd",
    ".ps1",
    ".sh",
}


def is_ascii_text(data: bytes) -> bool:
    """UTF-16 can have the bytes of ASCII too, with zeros between them."""
    return data.isascii() and b"\0" not in data


def encoding_of(data: bytes) -> str:
    if is_ascii_text(data):  # so that a standalone model reads it without chardet
        return "utf-8"
    with needed_for("a file that is not ASCII", "chardet"):
        import chardet

    sample = _telling_part(data.rstrip(b"\x1a"))
    found = chardet.detect(sample, include_encodings=ENCODINGS, max_bytes=len(sample) or 1)
    return (found["encoding"] or "utf-8").replace("ascii", "utf-8")  # more may be written to it


def _telling_part(data: bytes) -> bytes:
    """The non-ASCII words: GPSS's English verbs would outvote a few Cyrillic names."""
    if b"\0" in data.rstrip(b"\0"):  # UTF-16 cannot be cut into words byte by byte
        return data
    found = (word[0] for word in _WORD.finditer(data) if not word[0].isascii())
    words = list(islice(found, _ENOUGH_WORDS))
    # One damaged word would make the detector rule out UTF-8 for all the sound ones.
    sound = list(filter(_CYRILLIC_UTF8.fullmatch, words))
    return b" ".join(sound if 2 * len(sound) > len(words) else words)


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        if os.path.lexists(target) and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        scratch.write_bytes(data)
        if target.exists():
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if scratch.exists():
            scratch.unlink()


class Folders:
    """The deck's folder, the working folder, and any that the user allows."""

    def __init__(self, home: Path | None, allowed: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.search = [(home or Path()).resolve(), Path.cwd().resolve()]
        self.allowed = [*self.search, *(Path(folder).resolve() for folder in allowed)]

    def find(self, name: str, near: Path | None = None) -> Path:
        """The file that a deck names, in any letter case as on Windows. A new one goes first."""
        written = Path(name.strip().replace("\\", "/"))
        try:
            places = [
                _any_case(folder, written) for folder in ([near] if near else []) + self.search
            ]
            path = next((place for place in places if place.exists()), places[0]).resolve()
            is_special = path.exists() and not path.is_file()
        except (OSError, ValueError, RuntimeError):
            raise Stop(
                f"{name[:80]!r} cannot be the name of a file; correct it in the deck"
            ) from None
        inside = [path.relative_to(f) for f in self.allowed if path.is_relative_to(f)]
        if not inside or (PureWindowsPath(name).drive and not written.is_absolute()):
            raise Stop(
                f"{name} is outside the deck's folder and the working folder; move it there, or"
                " name its folder with --allow"
            )
        if all(any(part.startswith(".") for part in relative.parts) for relative in inside):
            raise Stop(
                f"{name} is hidden, and a deck cannot reach hidden files; use a name that does not"
                " begin with a dot"
            )
        if is_special:
            raise Stop(f"{name} is no ordinary file; name a file, not a folder or a device")
        return path


def check_writable(path: Path, decks: Container[str]) -> None:
    """A deck must not plant code for a later run, or destroy a deck; `decks` are its own files."""
    is_program = (
        path.exists() and os.name == "posix" and path.stat().st_mode & 0o111 and _is_script(path)
    )
    # On Windows `a.py.` and `a.py::$DATA` are names of `a.py`.
    suffix = Path(path.name.lower().removesuffix("::$data").rstrip(". ")).suffix
    if suffix in _RUNNABLE or is_program:
        raise Stop(
            f"a deck cannot write {path.name}, which could be run as a program; choose another"
            " name, such as one that ends in .txt"
        )
    if path.exists() and (path.suffix.lower() in _DECKS or path.name.lower() in decks):
        raise Stop(f"a deck cannot overwrite the deck {path.name}; write to another file")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Stop(f"{path.name} cannot be written: it is write-protected, or has no folder")


def _is_script(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF"))


def _any_case(folder: Path, written: Path) -> Path:
    path = folder
    for part in written.parts:
        if not (path / part).exists() and path.is_dir():
            part = min((n for n in os.listdir(path) if n.lower() == part.lower()), default=part)
        path = path / part
    return path
