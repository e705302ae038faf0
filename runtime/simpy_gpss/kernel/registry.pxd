cimport cython

from ..core.arithmetic cimport whole
from .entity cimport Entity
from .scheduler cimport Scheduler

@cython.final
cdef class Registry:
    cdef Scheduler _scheduler
    cdef readonly object kind
    cdef object _make
    cdef dict _index
    cdef readonly list all

    cpdef find(self, key)
    cdef _canonical(self, key)
    cdef _create(self, key)
