cimport cython

from . cimport native
from .arithmetic cimport ratio

cdef double inf

@cython.final
cdef class Histogram:
    cdef object _table
    cdef double _first, _width, _last, _count, _origin, _sum, _squares
    cdef Py_ssize_t _classes
    cdef list _frequencies

    @cython.locals(index=Py_ssize_t)
    cpdef add(self, double value, double weight)
