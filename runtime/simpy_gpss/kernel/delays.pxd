cimport cython

from .mover cimport Errand, Mover

@cython.final
cdef class AdvanceLater(Errand):
    cdef double _delay
    cdef long long _at
