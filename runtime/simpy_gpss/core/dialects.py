"""The dialects of GPSS, each a choice of rules. A default is the rule of `classic`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

STREAM_USES = ("generate", "advance", "transfer", "ties")


@dataclass(frozen=True)
class Dialect:
    """A dialect of GPSS, with one field for each rule in which the dialects differ."""

    name: str
    title: str

    # The deck
    cards: bool = False
    """It has the layout, the operands and the control language of card decks."""
    stops_at_end: bool = True
    """Nothing after END is read."""
    blocks_replaced_by: Literal["nothing", "line number", "label"] = "nothing"
    """What a later block must share with an earlier one to replace it. Line numbers also sort."""
    tolerates_undefined: bool = False
    """An undefined name, label or procedure stops only a run that reaches it."""
    needs_storage_definition: bool = True
    """Otherwise a storage without a STORAGE is practically unlimited."""
    needs_ordered_line_numbers: bool = False
    """Blocks whose line numbers do not ascend are refused."""
    needs_mean_or_limit: bool = True
    """A GENERATE with neither is refused."""
    tolerates_wide_spread: bool = False
    """A spread above its mean stops only a run that draws a negative delay."""
    equ_may_name_label: bool = False
    numbers_names_by_kind: bool = False
    """Before the run, the names of each kind of entity take numbers from 1."""
    stores_any_name: bool = True
    """A name that nothing defines may be stored, to select an entity later."""
    has_system_procedures: bool = True
    """The library has World's procedures for data streams, queries and experiments."""

    # Numbers
    whole_numbers: bool = True
    """The clock, delays and SNAs are truncated."""
    remainder_binds_loosely: bool = False
    """`@` ranks below multiplication and division, not with them."""
    typed_cells: bool = False
    """Savevalues, matrices and parameters are fullwords, halfwords, bytes or floating."""
    parameters_start_at_zero: bool = False
    """Otherwise reading one that was never set stops the run."""

    # Random numbers
    generator: Literal["pcg64", "minuteman", "wolverine"] = "pcg64"
    """The random numbers of a run without a seed."""
    sampler: Literal["one draw", "alias"] = "one draw"
    """How a FUNCTION of RN is evaluated."""
    seeds_omitted_streams: bool = False
    """Each operand that RMULT lacks takes a system number, which seeds its stream."""
    generate_stream: int = 1
    advance_stream: int = 1
    transfer_stream: int = 1
    ties_stream: int = 0
    """The stream that orders simultaneous events; 0 keeps their scheduling order."""

    # The order within an instant
    scans: bool = False
    """A refused transaction keeps its place on the current chain, which is scanned in passes."""
    overtakes: bool = True
    """A woken transaction of higher priority moves before the waker's next block."""
    hands_over: bool = True
    """RELEASE and LEAVE give the resource to a waiter at once."""
    retests_averages: bool = False
    """A TEST that waits on an average tests again whenever the clock has moved."""

    # Blocks
    earliest_arrival: int = 0
    arrivals_stall: bool = False
    """A transaction that cannot leave its GENERATE holds up the next."""
    draws_past_limit: bool = False
    """A GENERATE that has reached its limit draws one interval more."""
    counts_copies: bool = False
    """The copies of a SPLIT count as its entries."""
    unlink_needs_count: bool = True
    """An UNLINK that finds fewer than it asks for takes its exit."""
    counts_zero_entries_by_unit: bool = False
    may_end_owning: bool = False
    """A transaction may end while it owns a facility."""
    may_end_preempted: bool = True
    """One that ends while it is preempted withdraws its claim."""
    pends_behind_victims: bool = True
    """PREEMPT without PR waits if someone is displaced, not if the owner has preempted."""
    pending_by_priority: bool = False
    """Otherwise those that wait so are first in, first out."""
    funavail_removes_owner: bool = False
    """With RE the owner gives up its claim."""
    funavail_stores_zero: bool = False
    """An owner that is in no delay gets a remaining time of 0, not none."""

    # Commands and reports
    resets_at_time_zero: bool = True
    """A further START at clock 0 does a RESET."""
    start_has_snap: bool = False
    """Operand C of START asks for reports on the way."""
    primes_at_clear: bool = False
    """CLEAR draws the first arrivals at once, so an RMULT after it comes too late for them."""
    keeps_last_active: bool = False
    """After a run, commands can read the SNAs of the transaction that moved last."""
    layout: Literal["world", "listing"] = "world"
    cuts_off_figures: bool = False
    """Its listing drops further decimals instead of rounding."""
    cuts_off_utilization: bool = False
    """Its report does that to a utilization, and rounds the rest."""

    @property
    def streams(self) -> dict[str, int]:
        """The number of the random stream for each of generate, advance, transfer and ties."""
        return {use: getattr(self, f"{use}_stream") for use in STREAM_USES}

    def with_streams(self, **streams: int) -> Dialect:
        """Return the dialect with other random streams, as in `with_streams(advance=2, ties=0)`."""
        return replace(self, **{f"{use}_stream": n for use, n in streams.items()})  # type: ignore[arg-type]


CLASSIC = Dialect("classic", "classic GPSS", needs_ordered_line_numbers=True)
"""Textbook GPSS, with a whole-number clock and no vendor's random numbers."""
PC = Dialect(
    "pc",
    "GPSS/PC",
    blocks_replaced_by="line number",
    generator="minuteman",
    sampler="alias",
    ties_stream=1,
    cuts_off_utilization=True,
)
"""Minuteman's GPSS/PC."""
WORLD = Dialect(
    "world",
    "GPSS World",
    stops_at_end=False,
    tolerates_undefined=True,
    tolerates_wide_spread=True,
    remainder_binds_loosely=True,
    whole_numbers=False,
    generator="minuteman",
    sampler="alias",
    seeds_omitted_streams=True,
    ties_stream=1,
    primes_at_clear=True,
    keeps_last_active=True,
)
"""Minuteman's GPSS World."""
H = Dialect(
    "h",
    "GPSS/H",
    cards=True,
    blocks_replaced_by="label",
    needs_storage_definition=False,
    needs_mean_or_limit=False,
    equ_may_name_label=True,
    numbers_names_by_kind=True,
    stores_any_name=False,
    has_system_procedures=False,
    whole_numbers=False,
    typed_cells=True,
    parameters_start_at_zero=True,
    generator="wolverine",
    scans=True,
    overtakes=False,
    hands_over=False,
    retests_averages=True,
    arrivals_stall=True,
    draws_past_limit=True,
    counts_copies=True,
    unlink_needs_count=False,
    counts_zero_entries_by_unit=True,
    may_end_owning=True,
    may_end_preempted=False,
    pends_behind_victims=False,
    pending_by_priority=True,
    funavail_removes_owner=True,
    funavail_stores_zero=True,
    resets_at_time_zero=False,
    start_has_snap=True,
    layout="listing",
)
"""Wolverine's GPSS/H."""
IBM = replace(
    H,
    name="ibm",
    title="IBM GPSS",
    whole_numbers=True,
    generator="pcg64",
    earliest_arrival=1,
    cuts_off_figures=True,
)
"""IBM's GPSS, on card decks with a whole-number clock."""

BY_NAME = {dialect.name: dialect for dialect in (CLASSIC, WORLD, PC, H, IBM)}
