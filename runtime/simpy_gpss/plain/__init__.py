"""What plain SimPy output imports: GPSS's statistics, and its order within an instant."""

from ..randomness.streams import Stream
from .actor import Actor, Function, Process, countdown, follow
from .chains import Chain, Family
from .entities import Counter, Matrix, Place, Queue, Savevalue, Switch, Table
from .equipment import AnyRequest, Request, release
from .facility import Facility
from .groups import Group
from .model import Model
from .sources import UNSET
from .storage import Pool, Storage

__all__ = [
    "UNSET",
    "Actor",
    "AnyRequest",
    "Chain",
    "Counter",
    "Facility",
    "Family",
    "Function",
    "Group",
    "Matrix",
    "Model",
    "Place",
    "Pool",
    "Process",
    "Queue",
    "Request",
    "Savevalue",
    "Storage",
    "Stream",
    "Switch",
    "Table",
    "countdown",
    "follow",
    "release",
]
