"""What plain SimPy output imports: GPSS's statistics, and helpers for its order of events."""

from .chains import Chain, Family
from .entities import Counter, Matrix, Place, Queue, Savevalue, Switch, Table
from .model import Model
from .processes import Process, countdown, follow
from .resources import Facility, Pool, Storage, release
from .simpy_parts import Request

__all__ = [
    "Chain",
    "Counter",
    "Facility",
    "Family",
    "Matrix",
    "Model",
    "Place",
    "Pool",
    "Process",
    "Queue",
    "Request",
    "Savevalue",
    "Storage",
    "Switch",
    "Table",
    "countdown",
    "follow",
    "release",
]
