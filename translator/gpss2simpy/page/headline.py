"""What most transactions wait for, and in which blocks."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from simpy_gpss.core import Row
from simpy_gpss.core.strings import printable
from simpy_gpss.kernel.counts import PREEMPTED
from simpy_gpss.results import Recording

from .diagram import Diagram, DiagramBlock

_NOTABLE = 0.05  # waiting transactions, on average
_ROUNDING = 1e-9
_EQUIPMENT = {"SEIZE": "facility", "PREEMPT": "facility", "ENTER": "storage"}
_AWAITED = {
    **{verb: f"{kind} {{entity}}" for verb, kind in _EQUIPMENT.items()},
    "LINK": "an UNLINK from user chain {entity}",
    "TEST": "{caption} to hold",
    "GATE": "{caption} to open",
    "TRANSFER": "an open way out of {caption}",
}


class Jam(NamedTuple):
    rows: list[Row]
    """The blocks in which they wait, the fullest first."""
    mean: float
    awaited: str
    """What they wait for; empty if that is something of the owner's, such as a SimPy event."""


class _Wait(NamedTuple):
    block: DiagramBlock
    holder: DiagramBlock | None
    """The block that holds them up. None stands for a preemption."""
    mean: float

    @property
    def awaited(self) -> str:
        if self.holder is None:
            return "the end of a preemption"
        if (verb := self.holder.row["verb"]) in ("ASSEMBLE", "GATHER", "MATCH"):
            return "their relatives"
        return _AWAITED.get(verb, "").format(entity=self.holder.entity, caption=self.holder.caption)

    @property
    def cause(self) -> str | int:
        """Waits for the same thing have the same cause."""
        if self.holder is None or self.holder.row["verb"] in _AWAITED:
            return self.awaited.upper()
        return self.holder.at

    def is_by_design(self, recording: Recording) -> bool:
        """Whether a lone control transaction awaits its cue."""
        competes = self.holder is not None and self.holder.row["verb"] in _EQUIPMENT
        return self.block.at in recording.lone and not competes


def find_jam(diagram: Diagram, recording: Recording) -> Jam | None:
    blocks = {box.block.at: box.block for box in diagram.boxes}
    by_cause: dict[str | int, list[_Wait]] = defaultdict(list)
    for at, block in blocks.items():
        for holder, mean in recording.waiting.get(at, {}).items():
            if mean > _ROUNDING:
                wait = _Wait(
                    block, None if holder == PREEMPTED else blocks.get(holder, block), mean
                )
                by_cause[wait.cause].append(wait)
    jams = (
        _added_up(waits)
        for waits in by_cause.values()
        if not all(wait.is_by_design(recording) for wait in waits)
    )
    return max((jam for jam in jams if jam.mean >= _NOTABLE), key=lambda j: j.mean, default=None)


def _added_up(waits: list[_Wait]) -> Jam:
    first, *others = waits = sorted(waits, key=lambda wait: -wait.mean)
    awaited = printable(first.awaited)
    if awaited and not others and first.holder not in (None, first.block):
        awaited += f" in block {first.holder.row['number']}"
    rows = {wait.block.at: wait.block.row for wait in waits}
    return Jam([*rows.values()], sum(wait.mean for wait in waits), awaited)
