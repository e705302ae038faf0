cimport cython

from ..core.selection cimport truth
from ..entities.context cimport Watcher, move_watcher
from .dispatcher cimport Dispatcher

cdef class Watch(Watcher):
    cdef public Dispatcher dispatcher
    cdef public object actor, env, precedence, rank, callbacks, _ok, _value
    cdef public bint is_ready
    cdef object _condition
    cdef list _reads
    cdef bint _polls

    @cython.locals(reads=list)
    cdef _test(self)
    cpdef watch(self, list reads)
