cimport cython

from ..core.selection cimport truth
from .dispatcher cimport Dispatcher, Watched

cdef class Watch:
    cdef public Dispatcher dispatcher
    cdef public object actor, env, precedence, rank, callbacks, _ok, _value
    cdef public bint is_ready
    cdef object _condition
    cdef list _reads
    cdef bint _polls

    @cython.locals(reads=list)
    cdef _test(self)
    @cython.locals(watched=Watched)
    cpdef watch(self, list reads)
