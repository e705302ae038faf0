"""GPSS on SimPy: all that a model written by gpss2simpy imports."""

from .cli.start_up import quiet_if_interrupted

with quiet_if_interrupted():
    from . import plain
    from .bridge.process import Transaction
    from .bridge.resources import Facility, Storage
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
    from .core.errors import Deadlock, EditError, FormatError, ParameterError, SimulationError
    from .core.formats import FORMAT, require_format
    from .core.limits import Limits
    from .exact.model import Model
    from .experiments import Experiment, replicate
    from .experiments.any_model import AnyModel
    from .experiments.settling import WarmupAdvice, suggest_warmup
    from .kernel.groups import Group
    from .kernel.signals import Flow
    from .kernel.statistics import Queue, Table
    from .kernel.stores import Matrix, Savevalue, Switch
    from .kernel.user_chain import Chain
    from .model.matrix_values import MatrixValues, WholeMatrixValues, load_matrix
    from .randomness.lookups import Lookup
    from .randomness.streams import Stream
    from .results import Results

__all__ = [
    "FORMAT",
    "AnyModel",
    "Block",
    "Chain",
    "Deadlock",
    "EditError",
    "Experiment",
    "Facility",
    "Flow",
    "FormatError",
    "Group",
    "Limits",
    "Lookup",
    "Matrix",
    "MatrixValues",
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
    "WarmupAdvice",
    "WholeMatrixValues",
    "bounded",
    "byte",
    "dialects",
    "floating",
    "halfword",
    "load_matrix",
    "number",
    "plain",
    "power",
    "probability",
    "quotient",
    "ratio",
    "remainder",
    "replicate",
    "require_format",
    "strings",
    "suggest_warmup",
    "whole",
]
