"""Where most transactions wait, and for what."""

from __future__ import annotations

from typing import NamedTuple

from simpy_gpss.core import Row
from simpy_gpss.core.strings import printable
from simpy_gpss.kernel.counts import PREEMPTED

_NOTABLE = 0.05  # waiting transactions, on average
_AWAITED = {
    "SEIZE": "facility {first}",
    "PREEMPT": "facility {first}",
    "ENTER": "storage {first}",
    "LINK": "an UNLINK from user chain {first}",
    "TEST": "{caption} to hold",
    "GATE": "{caption} to open",
    "TRANSFER": "an open way out of {caption}",
    "ASSEMBLE": "their relatives",
    "GATHER": "their relatives",
    "MATCH": "their relatives",
}


class Jam(NamedTuple):
    row: Row
    mean: float
    awaited: str
    """Empty if that is something of the owner's, such as a SimPy event."""
    share: float
    """Of the waiting there, the part that is for `awaited`."""


def find_jam(
    blocks: dict[int, tuple[Row, str]], waiting: dict[int, dict[int, float]]
) -> Jam | None:
    """`blocks` has each block's row and caption, numbered as in `Recording.waiting`."""
    means = {at: sum(waiting.get(at, {}).values()) for at in blocks}
    at = max(means, key=means.__getitem__, default=None)
    if at is None or means[at] < _NOTABLE:
        return None
    cause = max(waiting[at], key=waiting[at].__getitem__)
    awaited = "the end of a preemption" if cause == PREEMPTED else ""
    if cause in blocks:
        awaited = _awaited_in(*blocks[cause])
        if awaited and cause != at:
            awaited += f" in block {blocks[cause][0]['number']}"
    return Jam(blocks[at][0], means[at], awaited, waiting[at][cause] / means[at])


def _awaited_in(row: Row, caption: str) -> str:
    first = caption.partition(" ")[2].partition(",")[0]
    return printable(_AWAITED.get(row["verb"], "").format(first=first, caption=caption))
