cimport cython

from .lines cimport Waiter
from .mover cimport Mover
from .scheduler cimport Scheduler

@cython.final
cdef class Deadline(Waiter):
    cdef Scheduler _scheduler
    cdef Mover _xact

cpdef answer_within(Scheduler scheduler, Mover xact, signal, double within)
