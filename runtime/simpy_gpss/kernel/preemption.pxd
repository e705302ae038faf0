cimport cython

from .facility cimport Facility, Retry
from .lines cimport Line
from .mover cimport Mover
from .scheduler cimport Scheduler

@cython.final
cdef class Fate:
    cdef object _to, _time_left_in
    cdef bint _removed

    cdef int befall(self, Mover victim, Facility facility) except -1

@cython.final
cdef class Preemption(Retry):
    cdef Scheduler _scheduler
    cdef Facility _facility
    cdef bint _by_priority
    cdef Fate _fate

    @cython.locals(line=Line, key=double)
    cdef _refuse(self, Mover xact)

@cython.locals(owner=Mover, fate=Fate)
cpdef displace_for_outage(Scheduler scheduler, Facility facility, mode, to, time_left_in)
cpdef list victims_of(Facility facility)
@cython.locals(fate=Fate)
cpdef treat_victims(Facility facility, list victims, mode, to)
cpdef treat_waiters(Facility facility, mode, to)
