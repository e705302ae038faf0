"""Names for the methods of processes and sources. None has a block's number."""

from __future__ import annotations

import re
from keyword import iskeyword

from ...checking.program import Program
from ...python.identifiers import Identifiers, base_name
from ..arrival_names import arrival_names, place_of
from .flows import Flows
from .steps import STRIDE

_ARRIVING = re.compile(r"^to_|_(arriv\w*|comes?|enters?|approach(es)?|flow|\d+)$")
_ONLY_A_START = re.compile(r"(beg|begin|start|gen)\d*")


class MethodNames:
    def __init__(self, program: Program, identifiers: Identifiers, flows: Flows) -> None:
        self._program, self._identifiers, self._flows = program, identifiers, flows
        self._arrivals = arrival_names(program)

    def method(self, head: int) -> str:
        block = self._program.blocks[head // STRIDE - 1]
        label = "" if block.source.label.isdecimal() else block.source.label
        if head in self._flows.timers:
            wishes = self._timer(head, label)
        elif head in self._flows.sources:
            hint = self._arrivals[block.number]
            if label and not _ONLY_A_START.fullmatch(base_name(label)):
                hint = base_name(label)
            stem = _ARRIVING.sub("", hint).replace("generate", "job")
            hint, stem = ("job", "job") if iskeyword(stem) else (hint, stem)
            stem += "_job" * stem.endswith("priority")
            is_alone = len(self._flows.sources) - len(self._flows.timers) == 1
            if hint.startswith("to_") and (is_alone or _ONLY_A_START.fullmatch(stem)):
                hint = stem = "job"
            wishes = [stem] * (not hint.startswith("to_")) + [
                f"{stem.removesuffix('_job')}_job"
            ] * (stem != "job")
        else:
            place = base_name(label or place_of(block) or block.name).rstrip("_")
            wishes = [place] * bool(label) + [f"at_{place}"]
        return self._identifiers.own(("method", head), *wishes)

    def _timer(self, head: int, label: str) -> list[str]:
        program, timer = self._program, self._flows.timers[head]
        count = 1 if timer["count"] is False else timer["count"]
        lengths = [program.constant(start.get("count")) for start in program.starts()]
        if lengths and isinstance(count, int) and all(n and n <= count for n in lengths):
            return ["at_the_end"]
        return [base_name(label)] * bool(label) + ["once" if timer["limit"] == 1 else "each_period"]

    def source(self, entry: int, head: int) -> str:
        return self._identifiers.own(("source", entry), f"{self.method(head).rstrip('_')}_arrivals")
