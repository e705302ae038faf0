cimport cython

from ..entities cimport statistics, stores
from ..randomness.delays cimport count_of
from .dispatcher cimport Dispatcher

@cython.final
cdef class Queue(statistics.Queue):
    cdef Dispatcher _dispatcher
    cdef object _era

    cpdef join(self, units=*)
    cpdef depart(self, place=*, units=*)

@cython.final
cdef class Stay:
    cdef Queue _queue
    cdef object _place, _units

@cython.final
cdef class Counter(stores.Savevalue):
    cdef readonly dict members
    cdef bint _resets
