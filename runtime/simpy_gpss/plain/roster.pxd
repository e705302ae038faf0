cimport cython

from ..core.arithmetic cimport whole

@cython.final
cdef class Roster:
    cdef readonly dict live, by_number
    cdef readonly list origins
    cdef readonly object numbers, parameters
    cdef public object last_active, count, floor, finished
    cdef object _dispatcher, _env, _actor_class
    cdef dict _fresh
    cdef double _most_live

    cpdef adopt(self, process, starter)
    cpdef own(self, process)
    cpdef caller(self)
