cimport cython

from ..core.arithmetic cimport whole
from .generators cimport Generator
from .streams cimport Stream


@cython.final
cdef class Searched:
    cdef Stream _stream
    cdef object _read
    cdef list _xs, _pieces
    cdef bint _continuous

    @cython.locals(at=object)
    cpdef object value(self)


@cython.final
cdef class Sampled:
    cdef Stream _stream
    cdef list _columns

    @cython.locals(generator=Generator, threshold=double, keep=double)
    cpdef object value(self)


@cython.final
cdef class Listed:
    cdef object _name, _read
    cdef list _ys


@cython.final
cdef class Computed:
    cdef object _choose
