"""Which module belongs to which deck, from one migration to the next."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from simpy_gpss.core.standalone import checksum
from simpy_gpss.testing.cases import Origin

from ..models.written_files import FolderError
from ..reading.documents import file_and_number
from .decisions import Decision, Decisions, header
from .findings import Claim
from .folder import ProjectFolder, Record
from .naming import visible
from .recognizing import DeckFile
from .scaffold import package_name
from .summary import SUMMARY

_ROW = re.compile(r"^\| ((?:[^\\|\n]|\\.)+) \| ((?:[^\\| \n]|\\.)+) \|", re.MULTILINE)


def signs_of(file: DeckFile, archive: Path) -> list[str]:
    """A deck that keeps either is the same: the first outlasts comments, the second releases."""
    paths = [archive / name for name in (file.path, *file.includes)]
    try:
        return [file.fingerprint, checksum(b"\0".join(path.read_bytes() for path in paths))]
    except OSError:
        return [file.fingerprint] * 2


def former_options(folder: ProjectFolder) -> dict[str, object]:
    """What a project without migration.toml shows of the options that it was made with."""
    is_plain = any(map(folder.is_plain, folder.modules()))
    is_plain = is_plain or b": the exact model: " in folder.files.read(SUMMARY)
    is_standalone = b"_runtime" in folder.files.read(f"{folder.package}/__init__.py")
    found = {"plain": is_plain or is_standalone, "standalone": is_standalone}
    return {name: True for name, is_on in found.items() if is_on}


def _records_of_0_2(folder: ProjectFolder) -> dict[str, Record]:
    """The records of a 0.2.0 project, from its summary's paths or else each module's `deck`."""

    def unescaped(cell: str) -> str:
        return html.unescape(re.sub(r"\\(.)", r"\1", cell))

    rows = _ROW.findall(folder.files.read(SUMMARY).decode(errors="replace"))
    paths = {unescaped(module): unescaped(deck) for deck, module in rows}
    records = {}
    for module in folder.modules():
        named = re.search(r'^    deck = "(.*)"', folder.source(module), re.MULTILINE)
        records[module] = Record(paths.get(module) or f"{module}/{named[1] if named else ''}")
    return records


@dataclass
class History:
    """Joins the tables of migration.toml, the ledger's records and the archive's files."""

    archive: Path
    folder: ProjectFolder
    decisions: Decisions
    claims: dict[str, Claim] = field(default_factory=dict)
    """The claims, by the deck's key in migration.toml."""

    def __post_init__(self) -> None:
        if self.folder.is_from_0_2:
            self.folder.records = _records_of_0_2(self.folder)
        tables, records = dict(self.decisions.decks), self.folder.records
        by_module = {table.module: key for key, table in tables.items()}
        owned: dict[str, list[str]] = defaultdict(list)
        for module, record in records.items():
            # The owner may have changed a table's module, or its path, or deleted the table.
            key = record.deck if record.deck in tables else by_module.get(module, record.deck)
            if by_module.get(module, key) != key:
                raise self.decisions.mistake(
                    f"the module {module} is still that of {record.deck}; rename that one, run "
                    f"migrate, and only then give the name to {by_module[module]}"
                )
            owned[key].append(module)
        for key in dict.fromkeys([*tables, *owned]):
            self.claims[key] = self._claim(key, tables.get(key, Decision()), owned[key])

    def _claim(self, key: str, decision: Decision, modules: list[str]) -> Claim:
        decision = replace(decision, module=decision.module or "".join(modules[:1]))
        modules = sorted(modules, key=lambda module: module != decision.module)
        for module in modules:
            if module != decision.module and (edited := self.folder.edited_files(module)):
                raise self.decisions.mistake(
                    f"{header(key)} renames the module {module}, but {edited[0]} was edited; "
                    "rename or delete that file too"
                )
        claim = Claim(key, decision, modules, self.folder.records[modules[0]] if modules else None)
        for module in modules:
            for case in self.folder.cases(module):
                if module == modules[0] or case.origin is Origin.REAL_REPORT:
                    claim.stored.append(case)
        claim.is_edited = bool(decision.module) and self.folder.is_edited_module(decision.module)
        if self.folder.is_from_0_2 and modules:
            named = re.search(r"dialect = dialects\.([A-Z]+)", self.folder.source(modules[0]))
            claim.former_dialect = named[1].lower() if named else None
        return claim

    def taken_names(self) -> set[str]:
        names = {name for c in self.claims.values() for name in (c.decision.module, *c.modules)}
        return (names | self.folder.names_in_package()) - {""}

    def place(self, files: list[DeckFile]) -> dict[str, Claim]:
        """The claims whose decks are still there, by their present paths. Raises FolderError."""
        by_key = {visible(file.path): file for file in files}
        signs = {key: signs_of(file, self.archive) for key, file in by_key.items()}
        known = {key: claim.record for key, claim in self.claims.items() if claim.record}
        unchanged = {k for k, record in known.items() if {*record.signs} & {*signs.get(k, ())}}
        moves = self._moves({k: r for k, r in known.items() if k not in unchanged}, signs)
        ousted = {key: self._key_when_gone(key) for key in moves.values() if key in known}
        ousted = {key: gone for key, gone in ousted.items() if key not in moves}
        places = {key: key for key in self.claims if key in by_key and key not in ousted} | moves
        self._check_archive(
            any(known[key].signs for key in (*unchanged, *moves))
            or (self.folder.is_from_0_2 and known.keys() <= places.keys())
        )
        for key, claim in self.claims.items():
            if key not in places and not claim.record and not claim.decision.skip:
                cause = f"{header(key)} names no deck of the archive; mend or delete that table"
                raise self.decisions.mistake(cause)
        self.decisions.move(moves | ousted)
        for key, gone in ousted.items():
            self.claims[key].key = gone
            for module in self.claims[key].modules:
                self.folder.records[module].deck = gone
        for key, place in places.items():
            claim = self.claims[key]
            claim.moved_from = key if key != place else ""
            claim.key, claim.is_found = place, True
        return {by_key[place].path: self.claims[key] for key, place in places.items()}

    def _key_when_gone(self, key: str) -> str:
        """The key for a listing whose number has passed to another."""
        while key in self.claims:
            key += " (gone)"
        return key

    def _moves(self, records: dict[str, Record], signs: dict[str, list[str]]) -> dict[str, str]:
        """The new keys of the decks that have moved. Content counts for more than a path."""
        free = [key for key in signs if key in records or key not in self.claims]

        def same(old: str, new: str, sign: int) -> bool:
            is_edit = old in signs and new in records[old].copies  # the copy did not move there
            return records[old].signs[sign : sign + 1] == [signs[new][sign]] and not is_edit

        def namesake(old: str, new: str) -> bool:
            """Release 0.2.0 recorded no content."""
            is_unknown = not records[old].signs and old not in signs and new not in self.claims
            return is_unknown and PurePosixPath(old).name == PurePosixPath(new).name

        tests: list[Callable[[str, str], bool]] = [
            lambda old, new: same(old, new, 0),
            lambda old, new: same(old, new, 1),
            namesake,
        ]
        moves: dict[str, str] = {}
        for test in tests:
            pairs = [(old, new) for old in records for new in free if test(old, new)]
            for old, new in sorted(pairs, key=lambda pair: _remoteness(*pair)):
                if old not in moves and new not in moves.values():
                    moves[old] = new
        # A path that has a table is free only if that table moves too. A listing's number is
        # just its position, which says nothing about the deck that had it.
        held = {key for key in records if file_and_number(self.archive / key)[1] is None}
        while blocked := [o for o, new in moves.items() if new in held and new not in moves]:
            del moves[blocked[0]]
        return moves

    def _check_archive(self, shares_decks: bool) -> None:
        name, former = visible(self.archive.name), self.folder.archive_name
        has_its_name = name == former if former else package_name(name) == self.folder.package
        if self.folder.records and not has_its_name and not shares_decks:
            raise FolderError(
                f"{self.archive}: the project is that of another archive, "
                f"{former or self.folder.package}; choose another folder. Nothing was written"
            )

    def without_deck(self) -> Iterator[Claim]:
        return (claim for claim in self.claims.values() if not claim.is_found)


def _remoteness(old: str, new: str) -> tuple[bool, int, int, str]:
    words = [set(re.findall(r"[^\W_]+", path.casefold())) for path in (old, new)]
    is_renamed = PurePosixPath(old).name != PurePosixPath(new).name
    return is_renamed, -len(words[0] & words[1]), len(new), new
