cimport cython

from ..core cimport native
from ..core.arithmetic cimport whole
from .generators cimport Generator
from .streams cimport Stream


@cython.final
cdef class _Piece:
    cdef double x, slope
    cdef object y


@cython.final
cdef class Inverted:
    cdef Stream _stream
    cdef list _pieces, _guide
    cdef double _cells
    cdef bint _continuous

    @cython.locals(fraction=double, index=Py_ssize_t, piece=_Piece)
    cpdef object value(self)


@cython.final
cdef class _Outcome:
    cdef object y
    cdef bint is_segment
    cdef double start, rise


@cython.final
cdef class _Column:
    cdef double keep
    cdef _Outcome own, other


@cython.final
cdef class Sampled:
    cdef Stream _stream
    cdef list _columns

    @cython.locals(generator=Generator, threshold=double, column=_Column, outcome=_Outcome)
    cpdef object value(self)
