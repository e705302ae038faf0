cimport cython

from .arithmetic cimport whole

@cython.final
cdef class Registry:
    cdef object _names, _limits
    cdef readonly object kind
    cdef object _make
    cdef dict _index
    cdef readonly list all

    cpdef find(self, key)
    cdef _canonical(self, key)
    cdef _create(self, key, make)
