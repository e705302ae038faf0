"""Names from the deck for the methods of GENERATE blocks that have no label."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ..checking.program import Instruction, Program
from ..python.comments import is_section_title, prose
from ..python.identifiers import base_name
from ..syntax import nodes

_FILLERS = re.compile(
    r"an?|the|of|for|to|in|into|at|on|by|with|from|is|are|and|or|each|every|after|per|one|new"
    r"|origin|generates?|creates?|xacts?|transactions?"
    r"|(inter)?arrivals?|next|rate|mean|time|units?|uses?|built|dist\w*ion"
    r"|dist|(hyper)?exponential\w*|poisson|sec(ond)?s|sec|min(ute)?s?|hours?|hrs?|days|monthly"
)
_HOW_OFTEN = re.compile(r"\b(every|after|per)\b.*")
_ABOUT_THE_DECK = re.compile(r"\b(model|simulation|program|example)\b", re.IGNORECASE)
_MOST_WORDS = 2
_NEARBY = 6


def arrival_names(program: Program) -> dict[int, str]:
    """A method's name for each GENERATE's number. None takes another name of the deck."""
    keys = chain(*program.used.values(), *program.definitions.values(), program.labels)
    taken = {base_name(str(key)) for key in keys}
    wishes = {
        block.number: next((name for name in _wishes(program, block) if name not in taken), "")
        for block in program.blocks
        if block.verb.creates
    }
    uses = Counter(wishes.values())
    return {
        number: name if uses[name] == 1 and name else f"{name or 'generate'}_{number}"
        for number, name in wishes.items()
    }


def _wishes(program: Program, generate: Instruction) -> Iterator[str]:
    titles = [line for line in prose(generate.source.above) if not is_section_title(line)]
    for text in (generate.source.comment, *titles[-1:]):
        if _ABOUT_THE_DECK.search(text):
            continue
        words = re.findall(r"\w+", _HOW_OFTEN.sub("", text.lower()))
        words = [w for w in words if w.isalpha() and len(w) > 1 and not _FILLERS.fullmatch(w)]
        if words and (name := "_".join(words[:_MOST_WORDS])).isascii() and len(name) < 30:
            yield name
            yield f"{name}_flow"
    for block in program.blocks[generate.number : generate.number + _NEARBY]:
        if block.verb.creates:
            return
        if place := block.source.label or place_of(block):
            yield f"to_{base_name(place)}"
        if block.verb.ends and "count" in block and block.number == generate.number + 1:
            yield "timer"
        if block.verb.ends or block.verb.transfers:
            return


def place_of(block: Instruction) -> str:
    is_jump = block.verb.transfers and "mode" not in block
    for operand in ("b",) if is_jump else ("queue", "facility", "storage", "chain"):
        if isinstance(node := block.get(operand), nodes.Name):
            return node.name
    return ""
