"""Names for the methods of processes and sources. None has a block's number."""

from __future__ import annotations

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from keyword import iskeyword

from ...checking.program import Instruction
from ...python.comments import prose
from ...python.identifiers import base_name
from ...syntax import nodes
from ..arrival_names import arrival_names, place_of
from ..expressions import Expressions
from .flows import Flows
from .steps import block_of

_ARRIVING = re.compile(r"^to_|_(arriv\w*|comes?|enters?|approach(es)?|flow|\d+)$")
_DULL_LABEL = re.compile(r"(beg|begin|start|gen|met|metka|lab|label|lbl?|blk|[blmn])_?\d*")
_NUMBERED_KIND = re.compile(r"(?i)\b(?:category|type|class|kind|no\.?) ?(\d)\b")
_PERIODIC = re.compile(r"(hourly|daily|weekly|monthly|yearly|annual) [a-z]{3,}")
_NEARBY = 6


class MethodNames:
    def __init__(self, expressions: Expressions, flows: Flows, heads: Iterable[int]) -> None:
        """`heads` are the sources that have a method of their own."""
        program = self._program = expressions.program
        self._identifiers, self._flows = expressions.identifiers, flows
        self._arrivals = arrival_names(program)
        self._given: dict[int, str] = {}
        self._nouns = "|".join(sorted(filter(str.isalpha, self._arrivals.values())))
        self._twins: dict[str, list[int]] = defaultdict(list)
        for head in {*heads} - flows.timers.keys():
            block = block_of(program, head)
            insort(self._twins[self._arrival(block, "")[-1]], block.number)
        self._kinds = [name for block in program.blocks for name in self._kind_of_arrival(block)]

    def method(self, head: int) -> str:
        if head not in self._given:
            self._given[head] = self._choose(head)
        return self._given[head]

    def _choose(self, head: int) -> str:
        block = block_of(self._program, head)
        label = "" if _DULL_LABEL.fullmatch(base_name(block.source.label)) else block.source.label
        if head in self._flows.timers:
            wishes = self._timer(head, label)
        elif head in self._flows.sources:
            wishes = self._told_apart(block, self._arrival(block, label))
        elif self._flows.graph[head].does_nothing() and not self._flows.graph[head].ways:
            wishes = ["drop_out"]
        else:
            wishes = self._continuation(block, label)
        return self._identifiers.own(("method", head), *wishes)

    def _continuation(self, block: Instruction, label: str) -> list[str]:
        entered = self._place_from(block)
        place = base_name(label or entered or block.name).rstrip("_")
        if shared := self._shared_by_kinds(block, place):
            return [shared]
        last_resort = f"{'enter' if entered else 'at'}_{place}"
        return [*self._kind_of_arrival(block), *[place] * bool(label), last_resort]

    def _arrival(self, block: Instruction, label: str) -> list[str]:
        hint = base_name(label) if label else self._arrivals[block.number]
        following = self._program.block(block.number + 1) or block
        if following.name == "TABULATE" and isinstance(table := following["table"], nodes.Name):
            then = self._program.block(block.number + 2) or block
            return [f"record_{'tables' if then.name == 'TABULATE' else base_name(table.name)}"]
        if hint.startswith("to_") and _DULL_LABEL.fullmatch(_ARRIVING.sub("", hint)):
            if following.name == "SPLIT":
                return ["source"]
            hint = f"to_{base_name(self._place_from(following) or 'job')}"
        stem = _ARRIVING.sub("", hint).replace("generate", "job")
        is_alone = len(self._flows.sources) - len(self._flows.timers) == 1
        if iskeyword(stem) or stem == "job" or (hint.startswith("to_") and is_alone):
            return ["job"]
        is_noun = not hint.startswith("to_") and not stem.endswith("priority")
        return [stem] * is_noun + [f"{stem.removesuffix('_job')}_job"]

    def _told_apart(self, block: Instruction, wishes: list[str]) -> list[str]:
        """Sources with one name are numbered: as their comments say, or else in the deck's order."""
        twins = self._twins[wishes[-1]]
        if len(twins) < 2 or block.number not in twins:
            return wishes
        stem = "job" if self._arrivals[block.number].startswith("to_") else wishes[0]
        comments = (self._program.blocks[number - 1].source.comment for number in twins)
        stated = [found[1] for text in comments if (found := _NUMBERED_KIND.search(text))]
        place = twins.index(block.number)
        return [f"{stem}_{stated[place] if len({*stated}) == len(twins) else place + 1}"]

    def _shared_by_kinds(self, block: Instruction, label: str) -> str:
        """`serve_ship`, for blocks that small ships only share, although their label is SMALL."""
        own = [name for name in self._kinds if name.startswith(f"{label}_")]
        is_shared = own and not self._kind_of_arrival(block)
        return f"serve_{own[0].partition('_')[2]}" if is_shared else ""

    def _kind_of_arrival(self, block: Instruction) -> list[str]:
        """`small_ship`, where ships arrive and the comment above speaks of small ships."""
        above = " ".join([*prose(block.source.above), block.source.comment]).lower()
        found = re.search(rf"\b(?:of|for|all) ([a-z]{{4,}}) ({self._nouns})s\b", above)
        return ["_".join(found.groups())] if found and self._nouns else []

    def _place_from(self, block: Instruction) -> str:
        """The first named place that a process reaches from here without a jump."""
        for each in self._program.blocks[block.number - 1 : block.number + _NEARBY]:
            if each.verb.ends or each.verb.transfers:
                break
            if place := place_of(each):
                return place
        return ""

    def ends_run(self, head: int) -> bool:
        """Whether a timer's first firing ends every START."""
        program, count = self._program, self._flows.timers[head].terminates
        lengths = [program.constant(start.get("count")) for start in program.starts()]
        return bool(lengths) and all(n and n <= count for n in lengths)

    def _timer(self, head: int, label: str) -> list[str]:
        if self.ends_run(head):
            return ["at_the_end"]
        is_once = self._flows.timers[head].limit == 1
        titles = prose(block_of(self._program, head).source.above)[-1:]
        said = [found[0].replace(" ", "_") for t in titles if (found := _PERIODIC.match(t.lower()))]
        return [base_name(label)] * bool(label) + said + ["once" if is_once else "each_period"]

    def source(self, entry: int, head: int) -> str:
        return self._identifiers.own(("source", entry), f"{self.method(head).rstrip('_')}_arrivals")
