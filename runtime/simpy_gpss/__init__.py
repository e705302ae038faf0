"""GPSS on SimPy: all that a model written by gpss2simpy imports."""

from .cli.start_up import quiet_if_interrupted

with quiet_if_interrupted():
    from .core import dialects, strings
    from .core.arithmetic import (
        Truncated,
        Value,
        bounded,
        number,
        power,
        probability,
        quotient,
        ratio,
        remainder,
        whole,
    )
    from .core.blocks import Block
    from .core.cell_types import byte, floating, halfword
    from .core.errors import Deadlock, FormatError, ParameterError, SimulationError
    from .core.limits import Limits
    from .entities.chain import Chain
    from .entities.data import Matrix, Savevalue, Switch
    from .entities.facility import Facility
    from .entities.group import Group
    from .entities.statistics import Queue, Table
    from .entities.storage import Storage
    from .experiments import Experiment, replicate
    from .model import FORMAT, Model, require_format
    from .randomness.lookups import Lookup
    from .randomness.streams import Stream
    from .results import Results
    from .scheduling.signals import Flow
    from .transaction import Transaction

__all__ = [
    "FORMAT",
    "Block",
    "Chain",
    "Deadlock",
    "Experiment",
    "Facility",
    "Flow",
    "FormatError",
    "Group",
    "Limits",
    "Lookup",
    "Matrix",
    "Model",
    "ParameterError",
    "Queue",
    "Results",
    "Savevalue",
    "SimulationError",
    "Storage",
    "Stream",
    "Switch",
    "Table",
    "Transaction",
    "Truncated",
    "Value",
    "bounded",
    "byte",
    "dialects",
    "floating",
    "halfword",
    "number",
    "power",
    "probability",
    "quotient",
    "ratio",
    "remainder",
    "replicate",
    "require_format",
    "strings",
    "whole",
]
