from ..core.arithmetic cimport ratio
from ..core.occupancy cimport Occupancy
from .lines cimport RetryChain, Waiter
from .scheduler cimport Scheduler

cdef class Entity(RetryChain):
    cdef readonly Scheduler _scheduler, scheduler
    cdef readonly str name
    cdef object _number
    cdef readonly bint used
    cdef bint _is_heeded

    cpdef use(self)
    cdef int _read(self) except -1
    cdef int changed(self) except -1
    cdef int forget(self, Waiter xact) except -1

cdef class Occupied(Entity):
    cdef readonly Occupancy occupancy

    cdef long long _held_elsewhere(self) except -1
    cdef int log_request(self, visitor, long long number, long long units) except -1
    cdef int log_start(self, visitor, long long number, long long units) except -1
    cdef int log_end(self, visitor, long long number, long long parent, long long units) except -1
    cdef double _area(self) except? -1
    cdef double _mean_content(self) except? -1

cdef class Equipment(Occupied):
    cdef long long _units
    cdef readonly bint is_available
    cdef object _downtime
    cdef double _surplus, _down_surplus
    cdef readonly object share

    cdef pass_on(self)
    cdef offer(self)
