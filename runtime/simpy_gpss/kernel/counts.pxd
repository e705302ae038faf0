cimport cython

from ..core.arithmetic cimport whole
from ..entities.context cimport RetryChain, Watcher
from .lines cimport Waiter
from .scheduler cimport Scheduler

@cython.final
cdef class BlockCount(RetryChain):
    cdef readonly long long number, entries, exits
    cdef readonly object row
    cdef bint watched, is_awaited
    cdef readonly bint is_decks_test
    cdef object on_leave
    cdef dict meetings

@cython.final
cdef class Counts:
    cdef Scheduler _scheduler
    cdef BlockCount outside
    cdef public object number_of_caller
    cdef readonly list blocks
    cdef dict _starts, _labels
    cdef list _observers
    cdef object _on_move, on_wait

    @cython.locals(block=BlockCount)
    cpdef describe(self, rows)
    cpdef BlockCount find(self, block)
    cpdef BlockCount read(self, block)
    cpdef long long start_of(self, segment) except *
    cdef int tell(self, Waiter xact, BlockCount left, BlockCount entered, bint is_entry) except -1
