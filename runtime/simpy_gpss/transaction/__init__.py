"""A transaction, with one method for each block."""

from __future__ import annotations

from .assembly import AssemblyBlocks
from .chains import ChainBlocks
from .data import DataBlocks
from .flow import FlowBlocks
from .resources import ResourceBlocks


class Transaction(FlowBlocks, ResourceBlocks, DataBlocks, AssemblyBlocks, ChainBlocks):
    """A `simpy.Process` that moves through the methods of a model.

    Each block takes `at`, its number in the model's block table. Without `at` the block acts
    but is not counted.
    """

    __slots__ = ()
