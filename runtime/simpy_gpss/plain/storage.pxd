from .dispatcher cimport Dispatcher
from .equipment cimport Requested, Line

cdef class Units(Requested):

    cpdef bint ask(self, request) except -1
    cdef _occupy(self, request)
    cdef _give_back(self, units, request)
    cdef bint _serve_first(self, free) except -1

cdef class Amounts(Units):
    cdef object _loans
    cdef set _lent

    cdef _occupy(self, request)
    cpdef _leave(self, units)

cdef class Places(Units):
    cdef dict _held

    cdef _occupy(self, request)
