"""GPSS on SimPy: all that a model written by gpss2simpy imports.

A name is imported on first use, so that a plain model never loads the kernel.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .cli.start_up import quiet_if_interrupted

_HOMES = {
    "": "plain",
    "bridge.process": "Transaction",
    "bridge.resources": "Facility Storage",
    "core": "dialects strings",
    "core.arithmetic": "Truncated Value bounded number power probability quotient ratio remainder whole",
    "core.blocks": "Block",
    "core.cell_types": "byte floating halfword",
    "core.errors": "Deadlock EditError FormatError ParameterError SimulationError",
    "core.build": "FORMAT require_format",
    "core.limits": "Limits",
    "exact.model": "Model",
    "experiments": "Experiment replicate",
    "experiments.settling": "WarmupAdvice suggest_warmup",
    "kernel.signals": "Flow",
    "entities.statistics": "Queue Table",
    "entities.stores": "Group Matrix Savevalue Switch",
    "kernel.user_chain": "Chain",
    "model.base": "AnyModel",
    "model.matrix_values": "MatrixValues WholeMatrixValues load_matrix",
    "model.recorded": "RecordedColumn",
    "randomness.lookups": "Lookup",
    "randomness.streams": "Stream",
    "results": "Results",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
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
    from .core.build import FORMAT, require_format
    from .core.cell_types import byte, floating, halfword
    from .core.errors import Deadlock, EditError, FormatError, ParameterError, SimulationError
    from .core.limits import Limits
    from .entities.statistics import Queue, Table
    from .entities.stores import Group, Matrix, Savevalue, Switch
    from .exact.model import Model
    from .experiments import Experiment, replicate
    from .experiments.settling import WarmupAdvice, suggest_warmup
    from .kernel.signals import Flow
    from .kernel.user_chain import Chain
    from .model.base import AnyModel
    from .model.matrix_values import MatrixValues, WholeMatrixValues, load_matrix
    from .model.recorded import RecordedColumn
    from .randomness.lookups import Lookup
    from .randomness.streams import Stream
    from .results import Results

else:

    def __getattr__(name):
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = f"{__name__}.{_HOME_OF[name]}".rstrip(".")
        with quiet_if_interrupted():
            is_module = name in ("plain", "dialects", "strings")
            found = (
                import_module(f"{home}.{name}") if is_module else getattr(import_module(home), name)
            )
        globals()[name] = found
        return found

    def __dir__():
        return __all__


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
    "RecordedColumn",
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
