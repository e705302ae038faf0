"""A transaction, with one method for each block."""

from __future__ import annotations

from .assembly import AssemblyBlocks
from .availability import AvailabilityBlocks
from .chains import ChainBlocks
from .data import DataBlocks
from .flow import FlowBlocks
from .groups import GroupBlocks
from .outside import OutsideBlocks
from .process import AsProcess


class Transaction(
    FlowBlocks,
    AvailabilityBlocks,
    DataBlocks,
    AssemblyBlocks,
    ChainBlocks,
    GroupBlocks,
    OutsideBlocks,
    AsProcess,
):
    """A `simpy.Process` that moves through the methods of a model.

    Each block takes `at`, its number in the model's block table. Without `at` the block acts
    but is not counted.
    """

    __slots__ = ()
