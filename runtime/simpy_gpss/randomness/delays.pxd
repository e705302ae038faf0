cimport cython

from ..core cimport native
from ..core.arithmetic cimport truncated
from .streams cimport Stream

cdef double inf, _WIDEST

@cython.locals(half=double, delay=double, fraction=double, count=cython.longlong)
cpdef double draw_delay(Stream stream, bint whole_numbers, mean, spread, bint closed) except -1
@cython.locals(count=cython.longlong)
cpdef long long count_of(double value) except? -1
