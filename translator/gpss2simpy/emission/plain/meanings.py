"""What names and parameters stand for, where all their uses in the deck agree on it."""

from __future__ import annotations

from collections import defaultdict

from ...checking.program import Instruction, Key, Program
from ...checking.references import Use, uses_of
from ...language.verbs import ENTITY_KINDS
from ...python.comments import prose
from ...syntax import nodes
from .subjects import Subjects
from .value_names import is_dull

_STATEFUL = ("facility", "storage", "queue", "switch", "savevalue")
_HELD = ("facility", "storage", "queue")


def _uses(program: Program) -> list[Use]:
    return [use for each in (*program.blocks, *program.all_commands()) for use in uses_of(each)]


def unread_numberings(program: Program, subjects: Subjects) -> dict[str, int]:
    """The EQU names that number an entity from its first mention on, and are never a value."""
    if program.cards:
        return {}
    roles = {*ENTITY_KINDS, "parameter"} - {"stream"}
    read = {
        u.node for u in _uses(program) if isinstance(u.node, nodes.Name) and u.role not in roles
    }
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


def entity_holders(program: Program, subjects: Subjects) -> dict[Key | None, str]:
    """The parameters that only take names from ASSIGN and only select an entity, with its kind."""
    if program.cards or program.dialect.whole_numbers:
        return {}
    if any(block.name == "INDEX" for block in program.blocks):  # it sets P1 without naming it
        return {}
    kinds: dict[Key | None, set[str]] = defaultdict(set)
    given: dict[Key | None, set[nodes.Expression]] = defaultdict(set)
    others: dict[Key | None, int] = defaultdict(int)
    for use in _uses(program):
        node, block = use.node, use.instruction
        if use.role in _HELD and isinstance(node, nodes.Sna) and node.family == "P" and node.of:
            kinds[subjects.key(node.of)].add(use.role)
            others[subjects.key(node.of)] -= 1  # its `of` is the next use
        elif use.role == "parameter":
            is_set = block.name == "ASSIGN" and not block.sign and len(block.operands) == 2
            if is_set and node is block["parameter"]:
                given[subjects.key(node)].add(block["value"])
            else:
                others[subjects.key(node)] += 1

    def is_entity(node: nodes.Expression, kind: str) -> bool:
        if isinstance(node, nodes.Number):  # the number of one that has a name
            return any(
                subjects.numberings.get(str(name)) == node.value
                for name in program.used[kind] | program.definitions.get(kind, {}).keys()
            )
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


def short_conditions(program: Program) -> set[Instruction]:
    """The BVARIABLEs with a name such as VAR8 that only blocks read, and that are clearer in place."""
    reads = [
        use
        for use in _uses(program)
        if isinstance(use.node, nodes.Sna) and use.node.entity == "variable"
    ]
    keys = [(program.key(use.node.of), use.instruction) for use in reads]  # type: ignore[union-attr]
    if any(key is None for key, _ in keys) or any(
        block.keyword("class") for block in program.blocks
    ):
        return set()

    def is_short(command: Instruction) -> bool:
        found = [*nodes.walk(command["formula"])]
        snas = [node for node in found if isinstance(node, nodes.Sna)]
        is_plain = all(node.entity in _STATEFUL and program.key(node.of) for node in snas)
        return (
            is_plain and len(snas) <= 2 and not any(isinstance(node, nodes.Call) for node in found)
        )

    return {
        command
        for key, (command, *others) in program.definitions["variable"].items()
        if command.name == "BVARIABLE" and not others and isinstance(key, str) and is_dull(key)
        if command in program.commands and is_short(command) and not prose([command.source.comment])
        if all(user.number for used, user in keys if used == key)
    }


def whole_parameters(program: Program, subjects: Subjects) -> set[Key | None]:
    """The parameters that only take integers written out in an ASSIGN."""
    if any(block.name in ("INDEX", "BLET", "BGETLIST") for block in program.blocks):
        return set()
    whole: set[Key | None] = set()
    others: set[Key | None] = {None}
    for use in _uses(program):
        block = use.instruction
        if use.role == "parameter" and any(use.node is node for node in block.operands.values()):
            value = block.get("value")
            is_whole = isinstance(value, nodes.Number) and isinstance(value.value, int)
            is_whole &= block.name == "ASSIGN" and "function" not in block
            (whole if is_whole else others).add(subjects.key(use.node))
    return whole - others
