"""Names for what a deck only numbers: parameters, variables, functions and entities.

A name is given only where the deck's evidence agrees, since a wrong one is worse than a number.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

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
    """By kind and key, for those that have a number or a name such as VAR8."""
    found = {
        (kind, key): next(filter(None, _wishes(program, kind, key)), "")
        for kind in (*FORMULA_KINDS, *_PLACES)
        for key in (*program.used.get(kind, ()), *program.definitions.get(kind, ()))
        if isinstance(key, int) or (kind == "variable" and is_dull(key))
    }
    for key in program.definitions["variable"].keys() - {key for _, key in found}:
        if _only_spaces_arrivals(program, key) and not _OF_TIME.search(name := base_name(str(key))):
            found["variable", key] = f"{name}_gap"
    return {entity: name for entity, name in found.items() if name}


def _only_spaces_arrivals(program: Program, key: Key) -> bool:
    """Whether a variable is only ever the mean of an exponential time between arrivals."""
    uses = [
        user.verb.creates
        and isinstance(call := ungrouped(root), Call)
        and call.name == "EXPONENTIAL"
        and call.arguments[-1] is node
        for user in (*program.blocks, *program.commands)
        for root in user.expressions()
        for node in walk(root)
        if isinstance(node, Sna) and node.entity == "variable" and program.key(node.of) == key
    ]
    return bool(uses) and all(uses)


def _wishes(program: Program, kind: str, key: Key) -> Iterator[str]:
    definitions = program.definitions.get(kind, {}).get(key, [])
    if kind in (*FORMULA_KINDS, "table", "storage"):
        yield _agreed(phrase(command.source.comment) for command in definitions)
    if kind in FORMULA_KINDS:
        yield _agreed(_purposes(program, kind, key))
    if kind == "savevalue":
        targets = ((c, c.get("target")) for c in program.commands if c.verb.initializes)
        own = (
            c
            for c, to in targets
            if isinstance(to, Sna) and to.entity == kind and program.key(to.of) == key
        )
        yield _agreed(phrase(command.source.comment) for command in own)
        stores = [b for b in program.blocks if program.key(b.get("savevalue")) == key]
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


def _purposes(program: Program, kind: str, key: Key) -> Iterator[str]:
    """For each use of a formula, what it gives there; empty where that is not known."""
    for user in (*program.blocks, *program.commands):
        for operand, root in user.operands.items():
            for node in walk(root):
                if not (isinstance(node, Sna) and node.entity == kind):
                    continue
                if program.key(node.of) != key:
                    continue
                if node is not ungrouped(root) or user.sign or "function" in user:
                    yield ""
                elif operand == "value" and (name := _described(user)):
                    yield f"compute_{name}"
                elif user.name == "TEST" and _admits(user) and not is_dull(user.source.label):
                    yield f"can_enter_{base_name(user.source.label)}"
                elif operand == "mean" and "spread" not in user:
                    yield "arrival_gap" if user.verb.creates else "delay_time"
                else:
                    yield ""
