cimport cython

from ..core.arithmetic cimport whole
from .lines cimport RetryChain, Waiter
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
    cdef object number_of_caller
    cdef readonly list blocks
    cdef dict _starts, _labels
    cdef list _observers, _followers, _wait_followers

    cpdef BlockCount find(self, block)
    cpdef BlockCount read(self, block)
    cpdef long long start_of(self, segment) except *
    cdef int tell_wait(self, Waiter xact, long long cause) except -1
    cdef int tell(self, Waiter xact, BlockCount left, BlockCount entered, bint is_entry) except -1
