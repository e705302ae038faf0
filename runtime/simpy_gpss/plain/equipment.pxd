cimport cython

from ..entities.equipment cimport Equipment
from .dispatcher cimport Dispatcher

@cython.final
cdef class Line:
    cdef readonly dict lanes, entries
    cdef Py_ssize_t _discarded

    cdef add(self, request, lane, key, order)
    cdef discard(self, request)
    @cython.locals(entries=list)
    cdef tuple front(self, lane)

cdef class Requested(Equipment):
    cdef readonly Dispatcher _dispatcher
    cdef readonly object env
    cdef readonly Line queue

    cpdef bint ask(self, request) except -1
    cdef bint _refuse(self, request, lane, key) except -1
    cdef bint _serve(self, request) except -1
    cdef _hand_to(self, request)
    cdef _occupy(self, request)
