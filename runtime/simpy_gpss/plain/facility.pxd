from .dispatcher cimport Dispatcher
from .equipment cimport Requested, Line

cdef class Server(Requested):
    cdef object _owner
    cdef list _displaced
    cdef set _exempt

    cpdef bint ask(self, request) except -1
    cdef bint _line_up(self, request) except -1
    cdef _occupy(self, request)
    cdef _install(self, request)
    cdef _vacate(self, owner)
    cdef _hand_on(self)
    cdef _invite_all(self)
