cimport cython

from .arithmetic cimport bounded, whole

@cython.final
cdef class Grid:
    cdef object _matrix
    cdef tuple _shape
    cdef list _cells

    @cython.locals(
        given=tuple, offset=Py_ssize_t, dimension=Py_ssize_t, size=Py_ssize_t, position=Py_ssize_t
    )
    cdef Py_ssize_t _offset(self, subscripts) except -1
    cpdef get(self, subscripts)
    cpdef store(self, subscripts, value)
