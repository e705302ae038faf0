"""Names for the methods of processes and sources. None has a block's number."""

from __future__ import annotations

import re

from ...checking.program import Program
from ...python.identifiers import Identifiers, base_name
from ..arrival_names import arrival_names, place_of
from .flows import Flows
from .steps import STRIDE

_ARRIVING = re.compile(r"^to_|_(arriv\w*|flow|\d+)$")


class MethodNames:
    def __init__(self, program: Program, identifiers: Identifiers, flows: Flows) -> None:
        self._program, self._identifiers, self._flows = program, identifiers, flows
        self._arrivals = arrival_names(program)

    def method(self, head: int) -> str:
        block = self._program.blocks[head // STRIDE - 1]
        label = "" if block.source.label.isdecimal() else block.source.label
        if head in self._flows.timers:
            wishes = ["at_the_end"]
        elif head in self._flows.sources:
            hint = base_name(label) if label else self._arrivals[block.number]
            stem = _ARRIVING.sub("", hint).replace("generate", "job")
            if hint.startswith("to_") and len(self._flows.sources) - len(self._flows.timers) == 1:
                hint = stem = "job"
            wishes = [stem] * (not hint.startswith("to_")) + [f"{stem}_job"] * (stem != "job")
        else:
            place = base_name(label or place_of(block) or block.name).rstrip("_")
            wishes = [place] * bool(label) + [f"at_{place}"]
        return self._identifiers.own(("method", head), *wishes)

    def source(self, head: int) -> str:
        return self._identifiers.own(("source", head), f"{self.method(head).rstrip('_')}_arrivals")
