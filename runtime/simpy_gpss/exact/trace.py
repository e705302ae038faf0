"""One record for each block entry."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..core.arithmetic import as_time
from ..kernel.counts import Counts
from ..kernel.mover import Mover
from ..kernel.scheduler import Scheduler

if TYPE_CHECKING:
    import pandas as pd


class TraceRecord(NamedTuple):
    """One entry of a transaction into a block, with the block's label and deck line."""

    clock: float
    transaction: int
    block: int
    verb: str
    label: str
    line: int

    def __str__(self) -> str:
        place = f"line {self.line}" if self.line else "added in Python"
        return (
            f"{self.clock:14.3f}  transaction {self.transaction:<6} block {self.block:<4}"
            f" {self.label:<10} {self.verb:<10} {place}"
        )


class Trace:
    """The recorder of block entries, as `model.trace` gives it.

    Call `start()` and run the model, then iterate over the trace or take `to_frame()`.
    """

    def __init__(
        self, scheduler: Scheduler, counts: Counts, journal: Callable[[str], object]
    ) -> None:
        self._journal = journal
        self._counts = counts
        self._scheduler = scheduler
        self.records: list[TraceRecord] = []
        self._sink: Callable[[TraceRecord], object] = self.records.append

    def start(self, sink: Callable[[TraceRecord], object] | None = None) -> None:
        """Record each block entry from now on, or pass it to `sink` and keep nothing."""
        self._sink = sink or self.records.append
        self._counts.observe(self._observe)

    def stop(self) -> None:
        """Stop recording block entries, and keep the records so far."""
        self._counts.observe(self._observe, on=False)

    def _observe(self, xact: Mover, at: int) -> None:
        self._sink(self._record(xact, at))

    def journal_marked(self) -> None:
        """Journal the entries of those that a TRACE block has marked."""
        self._counts.observe(self._journal_entry)

    def _journal_entry(self, xact: Mover, at: int) -> None:
        if xact.is_traced:
            self._journal(str(self._record(xact, at)))

    def _record(self, xact: Mover, at: int) -> TraceRecord:
        block, clock = self._counts.blocks[at].row, as_time(self._scheduler.now)
        assert block is not None
        return TraceRecord(clock, xact.number, at, block.verb, block.label, block.line)

    def __iter__(self) -> Iterator[TraceRecord]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def to_frame(self) -> pd.DataFrame:
        """Return the recorded block entries as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.records, columns=TraceRecord._fields)
