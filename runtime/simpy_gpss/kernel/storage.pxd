cimport cython

from ..core.arithmetic cimport whole
from .entity cimport Equipment
from .facility cimport Retry
from .lines cimport Line, Waiter
from .mover cimport Holder, Mover, Outsider
from .scheduler cimport Scheduler

cdef Py_ssize_t _MOST_EMPTY_LINES

cdef class _EnterAgain

@cython.final
cdef class _Demand:
    cdef long long units
    cdef Line line

cdef class Storage(Equipment):
    cdef _EnterAgain _retry
    cdef dict _lines
    cdef list _demands
    cdef long long _claimed, _min
    cdef readonly long long largest_capacity
    cdef readonly bint is_defined
    cdef bint _is_left_for_others, _has_refused_zero

    @cython.locals(free=cython.longlong, must_ask_again=bint)
    cdef enter_for(self, Mover xact, long long units, long long at)
    cpdef line_up(self, Outsider outsider, long long units)
    @cython.locals(line=Line)
    cdef Line _line(self, long long units)
    cdef int leave_for(self, Mover xact, long long units) except -1
    cdef int give_back(self, Holder holder, long long parent, long long units) except -1
    @cython.locals(
        units=cython.longlong,
        demand=_Demand,
        foremost=_Demand,
        best=Waiter,
        holder=Holder,
        xact=Mover,
    )
    cdef Holder _serve(self, long long free)
    @cython.locals(free=cython.longlong)
    cdef pass_on(self)

@cython.final
cdef class _EnterAgain(Retry):
    cdef Storage _storage
    cdef long long units
