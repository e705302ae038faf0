"""Comments that fit plain code: those about GPSS alone go, and what only seems idle says why it is there."""

from __future__ import annotations

import re
from itertools import dropwhile

from ...language.verbs import VERBS
from ...python.code import Item, Remark, bodies, descend, text_of
from ...python.comments import prose, spaced, undecorated

_OF_THE_DECK = re.compile(
    r"(?i).*\bTG1\b.*|.* to parameters|(gpss\S* )?(control( statements| cards)?|block section|timer( segment)?"
    r"|(\w+ )?(declaration|defin[ai]tion)s?( segment)?|(define|boolean) variables)"
)
_NUMBERING = re.compile(r"(?i)^\s*(P\d+|param\w* \w+) ?= ?(?=[a-z]{2})|(?<=\w) in P\d+\s*$")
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
"""By the code that they explain, which gets them at its first use."""


def without_stray_comments(items: list[Item]) -> None:
    """Blocks that were commented out go, as do titles of the deck's layout and echoes of a name."""
    for item in descend(items):
        remark, target = item.remark, text_of(item).partition(" = ")[0]
        is_echo = target == "self." + "_".join(remark.beside.lower().split())
        beside = "" if is_echo or _is_stray(remark.beside) else _NUMBERING.sub("", remark.beside)
        above = [_ORNAMENT.sub("", line) for line in remark.above if not _is_stray(line)]
        item.remark = Remark(above, beside, remark.origins)


def with_reasons(members: list[Item]) -> None:
    """Also, no body begins with an empty line."""
    unsaid = dict(_REASONS)
    for item in descend(members):
        if (
            _LISTS not in unsaid
            and text_of(item).startswith("yield self.until(")
            and re.search(_LISTS, text_of(item))
        ):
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
