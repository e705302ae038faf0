"""`migration.toml`: the options of a migration, and what is decided for each deck."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AbstractTable, Comment, Item

from simpy_gpss import dialects

from ..models.written_files import FolderError
from ..options import Options
from ..problems import nearest
from ..reading.decoding import is_encoding
from .folder import DECISIONS
from .naming import is_module_name, visible

TIME_LIMIT = 60.0
_HEADER = re.compile(r"""^\s*\[\s*["']?decks["']?\s*\.""", re.MULTILINE)

_NEW = """\
# `gpss2simpy migrate` reads this file on every run, and keeps your comments. For example, a deck's
# table may have: dialect = "world", start = 100, commands = ["START 20,NP", "RESET"], skip = true

"""


def _is_count(value: object, least: int = 1) -> bool:
    return type(value) is int and value >= least


def _is_lines(value: object) -> bool:
    is_line = lambda each: isinstance(each, str) and each.strip() and each.isprintable()
    return isinstance(value, list) and all(map(is_line, value))


def _is_streams(value: object) -> bool:
    return isinstance(value, dict) and all(
        use in dialects.STREAM_USES and _is_count(n, use != "ties") for use, n in value.items()
    )


_Rule = tuple[Callable[[Any], object], str]
"""The test of a value, and what passes it."""

_SWITCH: _Rule = (lambda value: isinstance(value, bool), "true or false")
_DIALECT: _Rule = (
    lambda value: isinstance(value, str) and value in dialects.BY_NAME,
    f"one of {', '.join(dialects.BY_NAME)}, in quotes",
)
_OPTIONS: dict[str, _Rule] = {
    "plain": _SWITCH,
    "standalone": _SWITCH,
    "dialect": _DIALECT,
    "time_limit": (lambda value: type(value) in (int, float) and 0 < value < inf, "above 0"),
    "encoding": (is_encoding, "the name of a text encoding"),
    "streams": (_is_streams, f"a table with streams for {', '.join(dialects.STREAM_USES)}"),
    "star_multiplies": _SWITCH,
    "allow": (_is_lines, "a list of folders"),
    "decks": (lambda value: isinstance(value, dict), 'tables such as [decks."shop.gps"]'),
}
_FOR_A_DECK: dict[str, _Rule] = {
    "module": (is_module_name, "a name that Python can import and every system can store"),
    "dialect": _DIALECT,
    "commands": (_is_lines, 'a list such as ["START 20,NP", "RESET"]'),
    "start": (_is_count, "a whole number from 1"),
    "skip": _SWITCH,
}


@dataclass(frozen=True)
class Decision:
    """One deck's table."""

    module: str = ""
    dialect: str | None = None
    commands: tuple[str, ...] = ()
    start: int | None = None
    skip: bool = False

    @property
    def as_typed(self) -> tuple[str, ...]:
        """The commands, and then the count as a START."""
        return (*self.commands, f"START {self.start}") if self.start else self.commands


def header(deck: str) -> str:
    return f"[decks.{tomlkit.string(visible(deck)).as_string()}]"


def line(key: str, value: object) -> str:
    return tomlkit.dumps({key: value}).strip()


def _with_headers(document: tomlkit.TOMLDocument) -> tomlkit.TOMLDocument:
    """Inline and dotted tables of decks cannot be moved or added to, so each gets a header."""
    tables: dict[str, list[str]] = {}
    comments: list[str] = []  # those that wait for the deck which follows them

    def collect(item: Item, path: tuple[str, ...]) -> None:
        lines = comments
        if path:
            lines = tables.setdefault(path[0], [])
            lines += comments
            comments.clear()
        if not isinstance(item, AbstractTable):
            lines.append(f"{path[1]} = {item.as_string()}  {item.trivia.comment}".rstrip())
            return
        lines += filter(None, [item.trivia.comment])
        for key, child in item.value.body:
            if key is not None:
                collect(child, (*path, key.key))
            elif isinstance(child, Comment):
                lines.append(child.trivia.comment)

    for key, item in document.body:
        if key is not None and key.key == "decks":
            collect(item, ())
    del document["decks"]
    parts = [document.as_string().strip()]
    parts += ["\n".join([header(deck), *lines]) for deck, lines in tables.items()]
    return tomlkit.parse("\n\n".join(filter(None, [*parts, "\n".join(comments)])) + "\n")


class Decisions:
    """A deck's key is its path as `visible` shows it, since TOML cannot hold every file name."""

    def __init__(self, folder: Path, given: Mapping[str, object]) -> None:
        """The `given` options replace the file's. Raises FolderError."""
        self._path = folder / DECISIONS
        try:
            text = self._path.read_bytes().decode("utf-8-sig") if self._path.exists() else _NEW
            self._is_crlf = "\r\n" in text
            self._document: Any = tomlkit.parse(text.replace("\r\n", "\n"))
        except (TOMLKitError, UnicodeError) as error:
            raise self.mistake(f"it is no valid TOML in UTF-8: {error}") from None
        self._check(self._document.unwrap(), _OPTIONS, "")
        tables = self._document.unwrap().get("decks", {})
        self.decks = {key: self._decision(key, table) for key, table in tables.items()}
        if len(self.decks) > len(_HEADER.findall(text)):
            self._document = _with_headers(self._document)
        self._document.setdefault("plain", False)
        for key, value in given.items():
            if self._document.get(key) != value:
                self._document[key] = value
        values = self._document.unwrap()
        self._check(values, _OPTIONS, "")
        self.plain: bool = values["plain"]
        self.standalone: bool = values.get("standalone", False)
        if self.standalone and not self.plain:
            raise self.mistake("standalone = true needs plain = true")
        self.time_limit: float = values.get("time_limit", TIME_LIMIT)
        self.options = Options(
            dialect=values.get("dialect"),
            encoding=values.get("encoding"),
            streams=values.get("streams", {}),
            star_multiplies=values.get("star_multiplies", False),
            allow=[folder / name for name in values.get("allow", ())],
        )
        owners: dict[str, str] = {}
        for key, decision in self.decks.items():
            if decision.module and owners.setdefault(decision.module.casefold(), key) != key:
                both = f"{header(owners[decision.module.casefold()])} and {header(key)}"
                raise self.mistake(f"{both} both have the module {decision.module}; rename one")

    def mistake(self, cause: str) -> FolderError:
        return FolderError(visible(f"{self._path}: {cause}. Nothing was written"))

    def _check(self, values: dict[str, Any], rules: dict[str, _Rule], where: str) -> None:
        for key, value in values.items():
            if key not in rules:
                known = nearest(key, rules) or f"; the keys are {', '.join(rules)}"
                raise self.mistake(f"{key}{where} is no known key{known}")
            is_valid, expected = rules[key]
            if not is_valid(value):
                raise self.mistake(f"{key}{where} must be {expected}, not {value!r}")

    def _decision(self, key: str, table: object) -> Decision:
        if not isinstance(table, dict):
            raise self.mistake(f"{key} must be a table, under the header {header(key)}")
        self._check(table, _FOR_A_DECK, f" under {header(key)}")
        return Decision(commands=tuple(table.pop("commands", ())), **table)

    def move(self, moves: Mapping[str, str]) -> None:
        """Tables change their keys, and keep their comments. Two may swap."""
        moves = {old: new for old, new in moves.items() if old in self.decks}
        tables = {new: self._document["decks"][old] for old, new in moves.items()}
        for old in moves:
            del self._document["decks"][old]
        for key, table in tables.items():
            table.invalidate_display_name()
            self._decks()[key] = table

    def _decks(self) -> Any:
        if not self._document.get("decks"):
            self._document.pop("decks", None)
            self._document["decks"] = tomlkit.table(is_super_table=True)
        return self._document["decks"]

    def record(self, key: str, values: Mapping[str, object]) -> None:
        """A value of None removes its line."""
        if key not in self._decks():
            self._decks()[key] = {}
        for name, value in values.items():
            table = self._decks()[key]
            if value is None:
                table.pop(name, None)
            elif table.get(name) != value:
                table[name] = value

    def as_bytes(self) -> bytes:
        text: str = self._document.as_string()
        return text.replace("\n", "\r\n" if self._is_crlf else "\n").encode()
