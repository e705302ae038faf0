"""What plain SimPy output imports: GPSS's statistics, and its order within an instant."""

from ..core.selection import span
from ..entities.statistics import Table
from ..entities.stores import Matrix, Savevalue, Switch
from ..randomness.streams import Stream
from .actor import Actor, Function, Process, copies, countdown, follow
from .chains import Chain, Family
from .entities import Counter, Group, Place, Queue
from .equipment import AnyRequest, Request, release
from .facility import Facility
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
    "copies",
    "countdown",
    "follow",
    "release",
    "span",
]
