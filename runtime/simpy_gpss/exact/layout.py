"""A model's blocks as they stand: revisions, the methods that start at them, and its GENERATEs."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from ..core.blocks import Block, standing
from ..core.errors import Stop
from ..kernel.counts import Counts
from ..kernel.signals import Segment
from ..kernel.source import Source
from ..model.recorded import Sources


class Layout:
    def __init__(self, model: object, rows: Sequence[Block], counts: Counts) -> None:
        self.model = model
        self._rows = rows
        self._counts = counts
        self.all_sources: list[Source] = []
        self.revise(0)

    def revise(self, revision: int) -> None:
        self.revision = revision
        self.standing = standing(self._rows, revision)
        self._missing = sorted({row.number for row in self._rows} - self.standing.keys())
        self._counts.describe(self.standing.values())

    def location(self, number: int) -> int:
        """A block's number in a report, which does not count those that a later revision inserts."""
        return number - bisect_left(self._missing, number)

    def standing_sources(self) -> Iterator[Source]:
        for source in self.all_sources:
            block = self.standing.get(source.at)
            if source.revision == (block.revision if block else 0):
                yield source

    def label_of(self, source: Source) -> str:
        block = self.standing.get(source.at)
        return (block.label if block else "") or f"GENERATE_{source.at}"

    def sources(self) -> Mapping[str, Source]:
        return Sources((self.label_of(source), source) for source in self.standing_sources())

    def method_at(self, number: float) -> Segment:
        block = self._counts.find(number).row
        if block is not None and block.verb == "GENERATE":
            raise Stop(
                f"a transaction tries to enter {block}; nothing may lead into a GENERATE, so end"
                " the blocks before it with a TERMINATE or TRANSFER"
            )
        if block is None or block.method is None:
            hint = "translate the deck with --entry and the block's label or number"
            raise Stop(f"no method starts at {block or number}; {hint}")
        method: Segment = getattr(self.model, block.method.__name__)
        return method

    def entry(self, label: str) -> Segment:
        """Where a transaction that is injected at a label starts."""
        name = str(label).upper()
        if name in (sources := self.sources()):
            return sources[name].way_in
        methods = {b.label or b.method.__name__.upper(): b for b in self._rows if b.method}
        if name in methods:
            return self.method_at(methods[name].number)
        known = ", ".join(dict.fromkeys([*sources, *methods]))
        raise ValueError(
            f"no method starts at {label}. These labels start one: {known}. "
            f"`gpss2simpy translate --entry {label}` adds one"
        )
