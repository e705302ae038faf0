cimport cython

from .dispatcher cimport Dispatcher
from .entities cimport Occupied

@cython.final
cdef class Line:
    cdef readonly dict lanes, entries
    cdef Py_ssize_t _discarded

    cdef add(self, request, lane, key, order)
    cdef discard(self, request)
    @cython.locals(entries=list)
    cdef tuple front(self, lane)

cdef class Equipment(Occupied):
    cdef readonly Line queue
    cdef readonly object share
    cdef object _units, _downtime
    cdef bint _available, _is_closed
    cdef list _outages

    cpdef bint ask(self, request) except -1
    cdef bint _refuse(self, request, lane, key) except -1
    cdef bint _serve(self, request) except -1
    cdef _hand_to(self, request)
    cdef _occupy(self, request)
    cdef _pass_on(self)
    cdef _held_elsewhere(self)
