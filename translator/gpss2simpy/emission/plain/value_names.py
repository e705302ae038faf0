"""Names for what a deck only numbers: parameters, variables, functions and entities.

A name is given only where the deck's evidence agrees, since a wrong one is worse than a number.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...checking.program import FORMULA_KINDS, Instruction, Key, Program
from ...python.identifiers import base_name
from ...syntax.nodes import Call, Expression, Name, Number, Sna, ungrouped, walk

_DULL = re.compile(r"(b?v|b?var|fn?|func?|x|sv|n)_?\d+")
_PREAMBLE = re.compile(r"^(set |let )?\(?(p[fhbl]?|parameter )\d+(\(p\d+\))? ?(=|is\b|:)")
_PLACE = re.compile(r" (in|into|to) (p[fhbl]?|parameter )\d+$")
_ACTION = re.compile(
    r"set|get|put|save|store|assign|define|compute|calculate|record|init\w*|mark|if|see|p|param\w*"
)
_SUMMING = re.compile(r"(?i)(accumulate|add up|sum up) (.+)")
_OF_TIME = re.compile("time|mean|gap|interval|arr")
_MOST_WORDS = 4
_PLACES = ("facility", "storage", "queue", "chain", "switch", "savevalue", "table")
_ROLES = {
    ("ADVANCE", "mean"): "delay",
    ("ENTER", "units"): "units",
    ("LEAVE", "units"): "units",
    ("SPLIT", "count"): "copies",
    ("ASSEMBLE", "count"): "set_size",
    ("GATHER", "count"): "set_size",
    ("PRIORITY", "priority"): "priority",
}
_WRITTEN_BY = {"MARK": "marked_at", "SPLIT": "serial", "COUNT": "count", "SELECT": "chosen"}


def phrase(comment: str) -> str:
    """A short comment as a name. A long one gives none, since its first words may mislead."""
    text = _PLACE.sub("", _PREAMBLE.sub("", comment.lower().strip(" >*;.")))
    words = [word for word in text.split() if word not in ("a", "an", "the")]
    name = "_".join(words).replace("-", "_")
    if not re.fullmatch(r"[a-z]{2}[a-z_]{1,28}", name) or len(words) > _MOST_WORDS:
        return ""
    return "" if any(map(_ACTION.fullmatch, words)) else name


def is_dull(name: str) -> bool:
    return _DULL.fullmatch(base_name(name)) is not None


def _agreed(names: Iterable[str]) -> str:
    distinct = set(names)
    return distinct.pop() if len(distinct) == 1 else ""


def parameter_names(program: Program) -> dict[str, str]:
    """By a numbered parameter's short name, such as `p2`, what it holds."""
    writers: dict[str, list[Instruction]] = defaultdict(list)
    roles: dict[str, list[str]] = defaultdict(list)
    for block in program.blocks:
        if isinstance(number := program.key(block.get("parameter")), int):
            short = f"{block.cell_types.get('parameter', 'P')}{number}".lower()
            if block.name == "LOOP":
                roles[short].append("rounds_left")
            elif not block.sign:
                writers[short].append(block)
        for operand, root in block.operands.items():
            for node in walk(root):
                if short := _short_name(node):
                    roles[short].append(_role(block, operand) if node is ungrouped(root) else "")
    names = {short: _holds(blocks, roles[short]) for short, blocks in writers.items()}
    return {short: name for short, name in names.items() if name}


def _short_name(node: Expression) -> str:
    if isinstance(node, Sna) and node.entity == "parameter" and isinstance(node.of, Number):
        return f"{node.family}{node.of.value:.0f}".lower()
    return ""


def _role(block: Instruction, operand: str) -> str:
    return f"{operand}_number" if operand in _PLACES else _ROLES.get((block.name, operand), "")


def _holds(writers: list[Instruction], roles: list[str]) -> str:
    if "rounds_left" in roles and len(writers) == 1:
        return "rounds_left"
    # Written in several places, it may serve several ends, so then every use must agree.
    uses = {role for role in roles if role or len(writers) > 1}
    if uses & {"facility_number", "storage_number"}:
        uses.discard("queue_number")
    described, origin = _agreed(map(_described, writers)), _agreed(map(_origin, writers))
    if len(writers) > 1:  # a comment that all of them have is not about one value
        described = described or _agreed(phrase(writer.source.comment) for writer in writers)
    return (origin if origin and described.count("_") > 1 else described) or _agreed(uses) or origin


def _described(writer: Instruction) -> str:
    """The comment on a constant tells of that one value, and not of the parameter."""
    if writer.name != "ASSIGN" or isinstance(writer.get("value"), Number | Name):
        return ""
    return phrase(writer.source.comment)


def _origin(writer: Instruction) -> str:
    if writer.name != "ASSIGN" or "function" in writer:
        return _WRITTEN_BY.get(writer.name, "")
    match ungrouped(writer["value"]):
        case Sna("AC" | "C" | "AC1" | "C1", None):
            return "marked_at"
        case Sna(_, Name(name)) as node if node.entity in (*FORMULA_KINDS, "savevalue"):
            return "" if is_dull(name) else base_name(name).rstrip("_")
    return ""


def entity_names(program: Program) -> dict[tuple[str, Key], str]:
    """By kind and key, a name for each entity that has only a number or a name such as VAR8."""
    mentions = _mentions(program)
    found = {
        (kind, key): next(filter(None, _wishes(program, kind, key, mentions[kind, key])), "")
        for kind in (*FORMULA_KINDS, *_PLACES)
        for key in (*program.used.get(kind, ()), *program.definitions.get(kind, ()))
        if isinstance(key, int) or (kind == "variable" and is_dull(key))
    }
    for key in program.definitions["variable"].keys() - {key for _, key in found}:
        uses, name = mentions["variable", key], base_name(str(key))
        if uses and all(map(_spaces_arrivals, uses)) and not _OF_TIME.search(name):
            found["variable", key] = f"{name}_gap"
    return {entity: name for entity, name in found.items() if name}


class _Mention(NamedTuple):
    user: Instruction
    operand: str
    """The operand's name; empty in a function's points."""
    root: Expression
    node: Expression


def _mentions(program: Program) -> dict[tuple[str, Key | None], list[_Mention]]:
    """By kind and key, the SNAs of an entity, and for a savevalue also the blocks that set it."""
    found: dict[tuple[str, Key | None], list[_Mention]] = defaultdict(list)
    for user in program.instructions():
        operands = {id(root): operand for operand, root in user.operands.items()}
        for root in user.expressions():
            operand = operands.get(id(root), "")
            if operand == "savevalue":
                found[operand, program.key(root)].append(_Mention(user, operand, root, root))
            for node in (node for node in walk(root) if isinstance(node, Sna)):
                found[node.entity, program.key(node.of)].append(_Mention(user, operand, root, node))
    return found


def _spaces_arrivals(use: _Mention) -> bool:
    """Whether it is the mean of an exponential time between arrivals."""
    call = ungrouped(use.root)
    is_mean = (
        isinstance(call, Call) and call.name == "EXPONENTIAL" and call.arguments[-1] is use.node
    )
    return use.user.verb.creates and is_mean


def _wishes(program: Program, kind: str, key: Key, uses: list[_Mention]) -> Iterator[str]:
    definitions = program.definitions.get(kind, {}).get(key, [])
    if kind in (*FORMULA_KINDS, "table", "storage"):
        yield _agreed(phrase(command.source.comment) for command in definitions)
    if kind in FORMULA_KINDS:
        yield _agreed(_purpose(*use) for use in uses if use.operand)
    if kind == "savevalue":
        own = (u.user for u in uses if u.user.verb.initializes and u.node is u.user.get("target"))
        yield _agreed(phrase(command.source.comment) for command in own)
        stores = [u.user for u in uses if u.operand == kind and program.key(u.root) == key]
        yield _agreed(map(_copied, stores))
        sums = (_SUMMING.fullmatch(b.source.comment.strip()) for b in stores if b.sign)
        yield _agreed(phrase(found[2]) if found else "" for found in sums)


def _copied(store: Instruction) -> str:
    """What a savevalue is a copy of."""
    match None if store.sign else ungrouped(store["value"]):
        case Sna(_, Name(name)) as node if node.entity == "variable":
            return "" if is_dull(name) else f"last_{base_name(name)}"
    return ""


def _admits(test: Instruction) -> bool:
    """Whether a labelled TEST waits until its truth holds."""
    is_true = test.source.operator == "E" and test["right"] == Number(1) and "exit" not in test
    return is_true and bool(test.source.label) and getattr(test["left"], "family", "") == "BV"


def _purpose(user: Instruction, operand: str, root: Expression, node: Expression) -> str:
    """What a formula gives where it is used; empty if that is not known."""
    if node is not ungrouped(root) or user.sign or "function" in user:
        return ""
    if operand == "value" and (name := _described(user)):
        return f"compute_{name}"
    if user.name == "TEST" and _admits(user) and not is_dull(user.source.label):
        return f"can_enter_{base_name(user.source.label)}"
    if operand == "mean" and "spread" not in user:
        return "arrival_gap" if user.verb.creates else "delay_time"
    return ""
