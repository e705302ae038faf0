"""GPSS World's data streams: lines held in memory, and written to their file in one step."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from ..core.strings import counted, string
from .files import Folders, check_writable, encoding_of, write_whole

MAX_BYTES = 100_000_000
MAX_LINES = 10_000_000
WRITE_ERROR, CLOSE_ERROR = 32, 43  # the stream is not open


@dataclass
class Text:
    """A text file, which keeps its encoding and its line ends."""

    path: Path | None
    lines: list[str] = field(default_factory=list)
    position: int = 1
    changed: bool = False
    size: int = 0
    encoding: str = "utf-8"
    newline: str = "\n"
    decks: Container[str] = ()

    def load(self) -> Text:
        if self.path is None or not self.path.exists():
            return self
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise Stop(f"{self.path.name} cannot be read: {error.strerror}") from None
        self.grow(len(data))
        self.encoding = encoding_of(data)
        text = data.decode(self.encoding, errors="surrogateescape").rstrip("\x1a")
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.lines = re.split(r"\r\n|\r|\n", text)
        if not self.lines[-1]:
            self.lines.pop()
        return self

    def grow(self, size: int, lines: int = 0) -> None:
        self.size += size
        if self.size > MAX_BYTES or lines > MAX_LINES:
            raise Stop(
                f"a data file is past the limit of {MAX_BYTES:,} bytes or {MAX_LINES:,} lines;"
                " split the data over several files"
            )

    def next_line(self) -> str | None:
        if self.position > len(self.lines):
            return None
        self.position += 1
        return counted(self.lines[self.position - 2])

    def write(self, line: str, insert: bool = True) -> None:
        if not self.changed and self.path is not None:
            check_writable(self.path, self.decks)
        self.changed = True
        if insert:
            self.position = min(self.position, len(self.lines) + 1)
        self.grow(len(line) + 1, self.position)
        index = self.position - 1
        self.lines += [""] * (index - len(self.lines))
        self.lines[index : index + (not insert)] = [line]
        self.position += 1

    def save(self) -> None:
        if self.path is None or not self.changed:
            return
        text = "".join(line + self.newline for line in self.lines)
        try:
            write_whole(self.path, text.encode(self.encoding, errors="surrogateescape"))
        except OSError as error:
            raise Stop(f"{self.path.name} cannot be written: {error.strerror}") from None
        except UnicodeError:
            raise Stop(
                f"{self.path.name} is in {self.encoding}, which lacks a letter that the deck"
                " writes; save the file as UTF-8"
            ) from None


class DataStreams:
    """The methods return World's error codes, 0 for success.

    A file that cannot be reached, read or written stops the run instead: a deck that ignored the
    code would lose its data.
    """

    def __init__(self, folders: Callable[[], Folders], decks: Container[str]) -> None:
        self.folders = folders
        self._decks = decks
        self._held_back = False
        self.saves = True
        self.paths: dict[str, str] = {}
        """What FILEDEF has bound to each name."""
        self._open: dict[int, Text] = {}
        self._unsaved: dict[Path, Text] = {}
        self._named: dict[Path, Text] = {}
        self._by_name: dict[str, Text] = {}
        self._read: set[Path | None] = set()

    def open(self, stream: float, file: Value) -> int:
        if whole(stream) not in self._open:
            name = string(file).strip()
            self._open[whole(stream)] = (
                self._load(self.folders().find(name)) if name else Text(None)
            )
        return 0

    def _load(self, path: Path) -> Text:
        """Streams on one file share its lines, and each has its own position."""
        opened = (text for text in self._open.values() if text.path == path)
        if (text := self._unsaved.get(path) or next(opened, None)) is not None:
            return replace(text, position=1)
        if not path.parent.is_dir():
            raise Stop(
                f"{path.name} cannot be opened: there is no folder {path.parent}; create it first"
            )
        return Text(path, decks=self._decks).load()

    def close(self, stream: float) -> int:
        if (text := self._open.pop(whole(stream), None)) is None:
            return CLOSE_ERROR
        if self.saves and not self._held_back:
            text.save()
        elif text.path is not None and text.changed:
            self._unsaved[text.path] = text
        return 0

    def next_line(self, stream: float) -> str | None:
        if (text := self._open.get(whole(stream))) is None:
            return None
        self._read.add(text.path)
        return text.next_line()

    def read(self, stream: float) -> str:
        return self.next_line(stream) or ""

    def write(self, stream: float, line: Value, insert: bool = True) -> int:
        if (text := self._open.get(whole(stream))) is None:
            return WRITE_ERROR
        text.write(string(line), insert)
        return 0

    def seek(self, stream: float, position: float) -> int:
        """Returns the position before."""
        if (text := self._open.get(whole(stream))) is None:
            return 0
        before, text.position = text.position, max(whole(position), 1)
        return before

    # GPSS/H's files, which go by name

    def define(self, name: str, path: str) -> None:
        """FILEDEF."""
        self.paths[name] = path
        self._by_name.pop(name, None)

    def named(self, name: str, *, fresh: bool) -> Text:
        """The file for a name. The first write of a run replaces what it held."""
        if name not in self._by_name:
            path = self.folders().find(self.paths.get(name, name))
            if path not in self._named:
                if not fresh and not path.exists():
                    raise Stop(f"there is no file {path.name} to read; put it in the deck's folder")
                text = Text(path, decks=self._decks)
                self._named[path] = text if fresh else text.load()
                self._read.add(None if fresh else path)
            self._by_name[name] = self._named[path]
        return self._by_name[name]

    # Saving

    @contextmanager
    def held_back(self) -> Iterator[None]:
        """Save at the end. After a failure, only the closed files that would replace none."""
        self._held_back = True
        try:
            yield
        except BaseException:
            for path, text in self._unsaved.items() if self.saves else ():
                with suppress(Stop):
                    if not path.exists():
                        text.save()
            raise
        finally:
            self._held_back = False
        self.save()

    def written(self) -> list[str]:
        """The lines of the files that have changed, and that are kept in memory."""
        return [line for text in self._texts() if text.changed for line in text.lines]

    def only_written(self) -> set[Path | None]:
        """Those of these files on whose earlier content the run does not depend."""
        return {text.path for text in self._texts() if text.changed} - self._read

    def _texts(self) -> list[Text]:
        return [*self._unsaved.values(), *self._open.values(), *self._named.values()]

    def save(self) -> None:
        """Write all that has changed, also in streams that the deck has left open."""
        if self.saves:
            for text in self._texts():
                text.save()
            self._unsaved.clear()
