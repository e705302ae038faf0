"""GPSS on SimPy: all that a model written by gpss2simpy imports."""

from . import dialects
from .arithmetic import (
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
from .blocks import Block
from .entities.facility import Facility
from .entities.storage import Storage
from .errors import Deadlock, FormatError, ParameterError, SimulationError
from .limits import Limits
from .model import FORMAT, Model, require_format
from .results import Results
from .scheduling.signals import Flow
from .transaction import Transaction

__all__ = [
    "FORMAT",
    "Block",
    "Deadlock",
    "Facility",
    "Flow",
    "FormatError",
    "Limits",
    "Model",
    "ParameterError",
    "Results",
    "SimulationError",
    "Storage",
    "Transaction",
    "Value",
    "bounded",
    "dialects",
    "number",
    "power",
    "probability",
    "quotient",
    "ratio",
    "remainder",
    "require_format",
    "whole",
]
