cimport cython

from ..core.arithmetic cimport truncated
from ..randomness.streams cimport Stream
from . cimport native
from .mover cimport Errand, Mover

cdef double inf, _WIDEST

@cython.locals(half=double, delay=double, fraction=double, count=cython.longlong)
cpdef double draw_delay(Stream stream, bint whole_numbers, mean, spread, bint closed) except -1
cpdef long long count_of(double value) except? -1

@cython.final
cdef class AdvanceLater(Errand):
    cdef double _delay
    cdef long long _at
