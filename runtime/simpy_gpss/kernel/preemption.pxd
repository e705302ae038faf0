cimport cython

from .equipment cimport Retry
from .facility cimport Facility
from .lines cimport Line
from .mover cimport Mover

cdef int _befall(Mover victim, Facility facility, tuple fate) except -1

@cython.final
cdef class Preemption(Retry):
    cdef Facility _facility
    cdef bint _by_priority
    cdef tuple _fate

    @cython.locals(line=Line, key=double)
    cdef _refuse(self, Mover xact)

@cython.locals(owner=Mover)
cpdef treat_owner(Facility facility, mode, to, time_left_in)
cpdef treat_victims(Facility facility, list victims, mode, to)
cpdef treat_waiters(Facility facility, mode, to)
