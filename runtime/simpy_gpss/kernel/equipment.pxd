cimport cython

from ..core.arithmetic cimport ratio
from .entity cimport Occupied
from .lines cimport Line
from .mover cimport Errand, Mover, Outsider
from .scheduler cimport Scheduler

cdef class Equipment

cdef class Retry(Errand):
    cdef Equipment _resource
    cdef long long units, at

    cdef ask(self, Mover xact)

cdef class Equipment(Occupied):
    cdef long long _units
    cdef readonly bint is_available, is_closed
    cdef object _downtime
    cdef dict _outages
    cdef readonly object share
    cdef Retry _retry

    cdef ask_for(self, Mover xact, long long units, long long at)
    @cython.locals(must_ask_again=bint)
    cdef _refuse(self, Mover xact, long long units, long long at, Line line)
    cdef Line _line(self, long long units)
    cpdef line_up(self, Outsider outsider, long long units)
    cdef pass_on(self)
    cdef offer(self)
