"""Comments that fit plain code: those about GPSS alone go, and what only seems idle says why it is there."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import dropwhile

from ...language.verbs import VERBS
from ...problems import Line
from ...python.comments import paragraphs, prose, spaced, undecorated
from ...python.statements import Def, If, Item, Remark, bodies, descend, text_of

_OF_THE_DECK = re.compile(
    r"(?i).*\bTG1\b.*|.* to parameters|(gpss\S* )?(control( statements| cards)?|block section|timer( segment)?"
    r"|(\w+ )?(declaration|defin[ai]tion)s?( segment)?|(define|boolean) variables)"
)
_NUMBERING = re.compile(r"(?i)^\s*(P\d+|param\w* \w+) ?= ?(?=[a-z]{2})|(?<=\w) in P\d+\s*$")
_OF_BLOCKS = re.compile(r"[^\W\dA-ZА-Я] (GENERATE|TERMINATE|TRANSFER)\b")
_ORNAMENT = re.compile(r"^--(?=\w)|(?<=[\w!])\*$")
_LISTS = r"\b(all|any)\(\["
_REASONS = {
    r"self\.around\(.*, 0(, closed=True)?\)(\)$|, self\.)|uniform\(([\d.]+), \3\)": (
        "A spread of 0 still takes a random number, as in GPSS."
    ),
    r"self\.higher_first\(\)": "If that has woken a process of higher priority, it moves first.",
    r"self\.others_first\(\)": "The others that can move at this instant do so first.",
    _LISTS: "A list, unlike `and` or `or`, reads every term, so that each can wake a waiter.",
}
"""Comments, by the code that they explain, which gets them at its first use."""


def without_stray_comments(items: Iterable[Item]) -> None:
    """Blocks that were commented out go, as do titles of the deck's layout and echoes of a name."""
    for item in descend(items):
        remark, target = item.remark, text_of(item).partition(" = ")[0]
        name = "_".join(remark.beside.lower().split())
        is_echo = target == f"self.{name}" or target.startswith(f"self.tag_visits({name}=")
        is_idle = is_echo or _is_stray(remark.beside)
        beside = "" if is_idle else _ORNAMENT.sub("", _NUMBERING.sub("", remark.beside))
        above = [_ORNAMENT.sub("", line) for line in remark.above if not _is_stray(line)]
        lone = [lines[0].strip() for lines in paragraphs(above) if len(lines) == 1]
        above = [line for line in above if not (line.strip() in lone and _OF_BLOCKS.search(line))]
        item.remark = Remark(above, beside, remark.origins)


def with_questions_answered(methods: list[Def], failures: dict[Line, str]) -> None:
    """A commented test is asked as the deck asks it, or its question says that it is turned round."""
    for test in (item for item in descend(methods) if isinstance(item, If)):
        remark, text = test.remark, test.condition.text
        if not remark.beside.strip() or text not in map(failures.get, remark.origins):
            continue
        if test.otherwise and not isinstance(test.otherwise[0], If) and test.condition.opposite:
            test.turn_round()
        elif remark.beside.rstrip().endswith("?"):
            remark.beside = f"{remark.beside.rstrip()} If not:"


def with_reasons(members: list[Item]) -> None:
    """Add the comments of `_REASONS`, and let no body begin with an empty line."""
    unsaid = dict(_REASONS)
    for item in descend(members):
        if text_of(item).startswith("yield self.until(") and re.search(_LISTS, text_of(item)):
            unsaid[_LISTS] = _REASONS[_LISTS]
        for code in [code for code in unsaid if re.search(code, text_of(item))]:
            own = [*spaced(item.remark.above), *prose([item.remark.beside])]
            item.remark = Remark([*own, unsaid.pop(code)], "", item.remark.origins)
        for body in bodies(item):
            for first in [each for each in body if text_of(each) or prose(each.remark.lines())][:1]:
                first.remark.above = [*dropwhile(lambda line: not line, spaced(first.remark.above))]


def _is_stray(line: str) -> bool:
    words = undecorated(line).split()
    if _OF_THE_DECK.fullmatch(" ".join(words)):
        return True
    if len(words) == 1:  # what a REALLOCATE has left
        return re.fullmatch(r"([A-Z]{3},\d+,?)+", words[0]) is not None
    return 1 < len(words) < 4 and words[-2] in VERBS
