"""The dialects of GPSS, each a choice of rules."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

STREAM_USES = ("generate", "advance", "transfer", "ties")


@dataclass(frozen=True)
class Dialect:
    name: str
    title: str
    whole_numbers: bool
    """The clock, delays and SNAs are truncated."""
    scheduler: Literal["chains", "scan"]
    generator: Literal["pcg64", "minuteman", "wolverine"]
    """The random numbers of a run without a seed."""
    sampler: Literal["one draw", "alias"]
    """How a FUNCTION of RN is evaluated."""
    layout: Literal["world", "listing"]
    ties_stream: int = 0
    """The stream that orders simultaneous events; 0 keeps their scheduling order."""
    primes_at_clear: bool = False
    """CLEAR draws the first arrivals at once, so an RMULT after it comes too late for them."""
    seeds_omitted_streams: bool = False
    """Each operand that RMULT lacks takes a system number, which seeds its stream."""
    tolerates_undefined: bool = False
    """An undefined name, label or procedure stops only a run that reaches it."""
    keeps_last_active: bool = False
    """After a run, commands can read the SNAs of the transaction that moved last."""
    typed_cells: bool = False
    """Savevalues, matrices and parameters are fullwords, halfwords, bytes or floating."""
    stops_at_end: bool = True
    """Nothing after END is read."""
    earliest_arrival: int = 0
    blocks_replaced_by: Literal["nothing", "line number", "label"] = "nothing"
    """What a later block must share with an earlier one to replace it. Line numbers also sort."""
    generate_stream: int = 1
    advance_stream: int = 1
    transfer_stream: int = 1

    @property
    def streams(self) -> dict[str, int]:
        return {use: getattr(self, f"{use}_stream") for use in STREAM_USES}

    def with_streams(self, **streams: int) -> Dialect:
        """World's settings, such as `with_streams(advance=2, ties=0)`."""
        return replace(self, **{f"{use}_stream": n for use, n in streams.items()})  # type: ignore[arg-type]


CLASSIC = Dialect("classic", "classic GPSS", True, "chains", "pcg64", "one draw", "world")
WORLD = Dialect(
    "world",
    "GPSS World",
    False,
    "chains",
    "minuteman",
    "alias",
    "world",
    ties_stream=1,
    primes_at_clear=True,
    stops_at_end=False,
    seeds_omitted_streams=True,
    tolerates_undefined=True,
    keeps_last_active=True,
)
PC = Dialect(
    "pc",
    "GPSS/PC",
    True,
    "chains",
    "minuteman",
    "alias",
    "world",
    ties_stream=1,
    blocks_replaced_by="line number",
)
H = Dialect(
    "h",
    "GPSS/H",
    False,
    "scan",
    "wolverine",
    "one draw",
    "listing",
    typed_cells=True,
    blocks_replaced_by="label",
)
IBM = Dialect(
    "ibm",
    "IBM GPSS",
    True,
    "scan",
    "pcg64",
    "one draw",
    "listing",
    earliest_arrival=1,
    typed_cells=True,
    blocks_replaced_by="label",
)

BY_NAME = {dialect.name: dialect for dialect in (CLASSIC, WORLD, PC, H, IBM)}
