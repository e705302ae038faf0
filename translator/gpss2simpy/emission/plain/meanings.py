"""What names and parameters stand for, where all their uses in the deck agree on it."""

from __future__ import annotations

from collections import defaultdict

from ...checking.program import Instruction, Key, Program
from ...checking.references import Use, uses_of
from ...language.verbs import ENTITY_KINDS
from ...python.comments import prose
from ...syntax import nodes
from ..expressions import is_draw
from .subjects import Subjects, is_plain_assign, selector
from .value_names import is_dull

_STATEFUL = ("facility", "storage", "queue", "switch", "savevalue")
_HELD = ("facility", "storage", "queue")


class Meanings:
    """What a deck's names stand for. It needs no `Findings`, so it holds for every writing."""

    def __init__(self, program: Program) -> None:
        self.subjects = subjects = Subjects(program)
        everything = (*program.blocks, *program.all_commands())
        self.uses = uses = [use for each in everything for use in uses_of(each)]
        self.names_of: dict[Key, list[str]] = defaultdict(list)
        """By number, the EQU names that only stand for it."""
        for name, number in subjects.numberings.items():
            self.names_of[number].append(name)
        self.unread = _unread_numberings(program, subjects, uses)
        """The EQU names that need no attribute, since their entities are given the number."""
        self.holders = _entity_holders(program, subjects, uses, self.names_of)
        self.inlined = _short_conditions(program, uses)
        self.wholes = _whole_parameters(subjects)
        self.seeding = _seeds_from_names(program)
        self.entity_functions = {} if any(self.seeding) else _entity_functions(program, uses)


def _unread_numberings(program: Program, subjects: Subjects, uses: list[Use]) -> dict[str, int]:
    """The EQU names that number an entity from its first mention on, and are never a value."""
    if program.cards:
        return {}
    roles = {*ENTITY_KINDS, "parameter"} - {"stream"}
    read = {u.node for u in uses if isinstance(u.node, nodes.Name) and u.role not in roles}
    found: dict[str, int] = {}
    mentioned: set[str] = set()
    for command in program.commands:
        if command.verb.runs:
            break
        name = command.source.label
        is_first = name not in mentioned and program.definitions["name"].get(name) == [command]
        if is_first and subjects.numberings.get(name, 0) > 0 and nodes.Name(name) not in read:
            found[name] = subjects.numberings[name]
        mentioned.add(name)
        mentioned.update(u.node.name for u in uses_of(command) if isinstance(u.node, nodes.Name))
    return found


def _entity_holders(
    program: Program, subjects: Subjects, uses: list[Use], names_of: dict[Key, list[str]]
) -> dict[Key | None, str]:
    """The parameters that only take names from ASSIGN and only select an entity, with its kind."""
    if program.cards or program.dialect.whole_numbers:
        return {}
    if any(block.name == "INDEX" for block in program.blocks):  # it sets P1 without naming it
        return {}
    kinds: dict[Key | None, set[str]] = defaultdict(set)
    given: dict[Key | None, set[nodes.Expression]] = defaultdict(set)
    others: dict[Key | None, int] = defaultdict(int)
    for use in uses:
        node, block = use.node, use.instruction
        if use.role in _HELD and (parameter := selector(node)):
            kinds[subjects.key(parameter)].add(use.role)
            others[subjects.key(parameter)] -= 1  # that is the next use
        elif use.role == "parameter":
            if is_plain_assign(block) and node is block["parameter"]:
                given[subjects.key(node)].add(block["value"])
            else:
                others[subjects.key(node)] += 1

    def is_entity(node: nodes.Expression, kind: str) -> bool:
        if isinstance(node, nodes.Number):  # the number of one that has a name
            names = names_of.get(int(node.value), ()) if node.value % 1 == 0 else ()
            return any(name in program.used[kind] or program.defining(kind, name) for name in names)
        if not isinstance(node, nodes.Name) or program.is_user_variable(node.name):
            return False
        is_known = node.name in program.used[kind] and node.name not in program.undefined_times
        return is_known and node.name not in program.labels

    return {
        key: kind
        for key, (kind, *more) in kinds.items()
        if key is not None and not more and not others[key] and given[key]
        if all(is_entity(node, kind) for node in given[key])
    }


def _short_conditions(program: Program, uses: list[Use]) -> set[Instruction]:
    """The BVARIABLEs with a name such as VAR8 that only blocks read, and that are clearer in place."""
    readers: dict[Key | None, list[Instruction]] = defaultdict(list)
    for use in uses:
        if isinstance(use.node, nodes.Sna) and use.node.entity == "variable":
            readers[program.key(use.node.of)].append(use.instruction)
    if None in readers or any(block.keyword("class") for block in program.blocks):
        return set()
    commands = {*program.commands}

    def is_short(command: Instruction) -> bool:
        found = [*nodes.walk(command["formula"])]
        snas = [node for node in found if isinstance(node, nodes.Sna)]
        is_plain = all(node.entity in _STATEFUL and program.key(node.of) for node in snas)
        has_call = any(isinstance(node, nodes.Call) for node in found)
        return is_plain and len(snas) <= 2 and not has_call

    return {
        command
        for key, (command, *others) in program.definitions["variable"].items()
        if command.name == "BVARIABLE" and not others and isinstance(key, str) and is_dull(key)
        if command in commands and is_short(command) and not prose([command.source.comment])
        if all(reader.number for reader in readers[key])
    }


def _whole_parameters(subjects: Subjects) -> set[Key | None]:
    """The parameters that only take integers written out in an ASSIGN, or number copies."""

    def is_whole(block: Instruction) -> bool:
        value = block.get("value")
        is_integer = isinstance(value, nodes.Number) and isinstance(value.value, int)
        is_assigned = is_integer and block.name == "ASSIGN" and "function" not in block
        return is_assigned or block.name == "SPLIT"

    return {key for key, blocks in subjects.setters.items() if all(map(is_whole, blocks))} - {None}


def _entity_functions(program: Program, uses: list[Use]) -> dict[Key | None, str]:
    """The functions whose values are names that only ever select an entity, with its kind."""
    if program.cards or program.dialect.whole_numbers:
        return {}
    roles: dict[Key | None, set[str]] = defaultdict(set)
    for use in uses:
        if isinstance(use.node, nodes.Sna) and use.node.entity == "function":
            roles[program.key(use.node.of)].add(use.role)
        elif use.role == "function" and use.node in use.instruction.operands.values():
            roles[program.key(use.node)].add("number")
    reads_by_number = (b.keyword("class") or b.keyword("mode") == "FN" for b in program.blocks)
    if None in roles or any(reads_by_number):
        return {}

    def only_names(function: Instruction) -> bool:
        names = [y.name for _, y in function.points if isinstance(y, nodes.Name)]
        is_value = any(program.is_user_variable(n) or n in program.labels for n in names)
        is_known = not is_value and program.undefined_times.keys().isdisjoint(names)
        return function.keyword("shape") in "DL" and len(names) == len(function.points) and is_known

    return {
        key: kind
        for key, (function, *later) in program.definitions["function"].items()
        for kind in roles[key] & {"savevalue", "switch", "queue", "facility"}
        if len(roles[key]) == 1 and not later and only_names(function)
        if isinstance(key, str) and not program.is_user_variable(key)
    }


def _seeds_from_names(program: Program) -> tuple[bool, bool]:
    """World seeds the streams that an RMULT omits from how many names it has numbered.

    Returns whether that concerns a stream which the deck may use, and whether it does after a run.
    """
    if not program.dialect.seeds_omitted_streams:
        return False, False
    streams = {*program.used["stream"], *program.dialect.streams.values()} - {0}
    for each in program.instructions():
        for use in uses_of(each):
            if is_draw(use.node) or use.role == "stream":
                stream = nodes.children(use.node)[0] if is_draw(use.node) else use.node
                streams.add(int(stream.value) if isinstance(stream, nodes.Number) else "any")
    is_seeded = is_late = has_run = False
    for command in program.all_commands():
        if command.name == "RMULT":
            given = {n for n, each in enumerate(command.verb.operands, 1) if each.name in command}
            if not streams <= given:
                is_seeded, is_late = True, is_late or has_run or command not in program.commands
        has_run |= command.verb.runs
    return is_seeded, is_late
