cimport cython

from ..core cimport native

cdef long long _MOST_CHOICES

cdef int _check_choices(long long count) except -1


@cython.final
cdef class Tally:
    cdef readonly long long draws


cdef class Generator:
    cdef readonly Tally tally

    cpdef double fraction(self) except? -1
    cpdef double closed_fraction(self) except? -1
    cpdef long long below(self, long long count) except? -1
    cpdef bint chance(self, double probability) except -1


cdef class Blocked(Generator):
    cdef object _blocks
    cdef const double[::1] _block
    cdef Py_ssize_t _position, _size

    @cython.locals(position=Py_ssize_t)
    cpdef double fraction(self) except? -1


cdef class Minuteman(Generator):
    cdef object _blocks, _bytes
    cdef const unsigned int[::1] _words
    cdef Py_ssize_t _position, _size

    @cython.locals(bits=int, place=int, part=int, drawn=cython.longlong)
    cpdef long long below(self, long long count) except? -1

    @cython.locals(position=Py_ssize_t, drawn=cython.longlong)
    cdef long long _take(self, long long mask, int width, long long bound) except -1


cdef class Wolverine(Blocked):
    cdef object _initial, _cells
    cdef bint _antithetic
