"""Parameters that a deck only sets together, to constants for each kind of arrival, as one record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...checking.program import Instruction, Key, Program
from ...python.identifiers import Identifiers
from ...python.statements import Def, Item, Simple, assignments, descend, set_text, text_of
from ...syntax import nodes
from .meanings import Meanings
from .subjects import is_plain_assign, selector

RECORD, RECORD_CLASS = "kind", "Kind"
_LEAST_FIELDS = 3


@dataclass
class Record:
    """The parameters that a deck only sets together; empty if it has none."""

    settings: list[dict[Key, Instruction]] = field(default_factory=list)
    """For each place that sets them, the ASSIGN of each parameter."""
    selects: dict[str, Key] = field(default_factory=dict)
    """By kind of entity, the parameter that selects one. The record holds that entity too."""
    only_select: set[Key] = field(default_factory=set)
    """The parameters that need no field, since they do nothing else."""

    def __contains__(self, key: Key | None) -> bool:
        return bool(self.settings) and key in self.settings[0]

    def setting_with(self, block: Instruction) -> list[Instruction]:
        """The ASSIGNs among which this one stands, if it sets a field."""
        return self._by_block.get(block, [])

    @cached_property
    def _by_block(self) -> dict[Instruction, list[Instruction]]:
        return {block: [*each.values()] for each in self.settings for block in each.values()}


def find_record(program: Program, meanings: Meanings) -> Record:
    """The largest group of parameters that several rows of ASSIGNs set alike."""
    subjects, spared = meanings.subjects, meanings.holders
    if program.cards:
        return Record()
    rows = _rows_of_constants(program)
    places: dict[tuple[int, ...], dict[Key, list[Instruction]]] = defaultdict(dict)
    for key, blocks in subjects.setters.items():
        found = tuple(rows.get(block.number, 0) for block in blocks)
        if key is not None and key not in spared and 0 not in found and len({*found}) == len(found):
            places[found][key] = blocks
    group = max((keys for at, keys in places.items() if len(at) > 1), key=len, default={})
    if len(group) < _LEAST_FIELDS:
        return Record()
    settings = [
        dict(sorted(zip(group, blocks, strict=True), key=lambda pair: pair[1].number))
        for blocks in zip(*group.values(), strict=True)
    ]
    selects = _selections(program, meanings, group)
    other_reads = Counter[Key | None]()
    for use in meanings.uses:
        if use.role == "parameter":
            other_reads[subjects.key(use.node)] += 1
        elif parameter := selector(use.node):
            key = subjects.key(parameter)
            other_reads[key] -= selects.get(use.role, 0) == key
    only_select = {key for key in selects.values() if other_reads[key] == len(settings)}
    return Record(settings, selects, only_select)


def move_records_to_setup(setup: list[Item], methods: list[Def], identifiers: Identifiers) -> None:
    """A record is data, so it is made once, if `setup` has the entities that it holds."""
    known = {text.target for _, text in assignments(setup)}
    for method in methods:
        for item in descend([method]):
            found = re.fullmatch(rf"({RECORD}\b.*? = )({RECORD_CLASS}\(.*\))", text_of(item))
            values = re.findall(r"=([^,)]+)", found[2]) if found else []
            if found and all(value in known or re.fullmatch(r"[-\d.]+", value) for value in values):
                name = f"self.{identifiers.own(object(), f'{method.name}_{RECORD}')}"
                setup.append(Simple(f"{name} = {found[2]}", replace(item.remark, above=[])))
                set_text(item, found[1] + name)


def _rows_of_constants(program: Program) -> dict[int, int]:
    """For each ASSIGN of a number, the block at which its unbroken row of such begins."""
    rows: dict[int, int] = {}
    for block in program.blocks:
        if is_plain_assign(block) and isinstance(block["value"], nodes.Number):
            goes_on = block.number - 1 in rows and not block.source.label
            rows[block.number] = rows[block.number - 1] if goes_on else block.number
    return rows


def _selections(
    program: Program, meanings: Meanings, group: dict[Key, list[Instruction]]
) -> dict[str, Key]:
    selectors: dict[str, set[Key]] = defaultdict(set)
    for use in meanings.uses:
        if use.role in ("facility", "storage", "queue", "table") and (of := selector(use.node)):
            selectors[use.role] |= group.keys() & {meanings.subjects.key(of)}

    def exists(kind: str, value: nodes.Expression) -> bool:
        if not isinstance(number := program.key(value), int) or number < 1:
            return False
        return kind in ("facility", "queue") or bool(program.defining(kind, number))

    return {
        kind: key
        for kind, keys in selectors.items()
        for key in keys
        if len(keys) == 1 and all(exists(kind, block["value"]) for block in group[key])
    }
