cimport cython

from .equipment cimport Contested
from .lines cimport Line
from .mover cimport Holder, Mover, Outsider
from .scheduler cimport Scheduler

cdef class Facility(Contested):
    cdef Line delayed, pending, contending
    cdef readonly Holder owner
    cdef readonly double owned_since
    cdef bint _by_preempt
    cdef readonly list interrupted
    cdef set exempt
    cdef object _relieved
    cdef readonly dict views

    cpdef bint yields_to(self, Holder xact, bint by_priority=*) except -1
    cdef ask_for(self, Mover xact, long long units, long long at)
    cdef int check_no_claim_of(self, Mover xact) except -1
    @cython.locals(owner=Holder)
    cpdef break_in(self, Outsider outsider)
    cdef int _force_to(self, Outsider outsider) except -1
    cdef int release_by(self, Mover xact) except -1
    cpdef take_from(self, Holder holder)
    cdef int occupy(self, Holder holder, bint by_preempt, bint resumes) except -1
    cdef int _vacate(self, bint keeps_claim) except -1
    @cython.locals(victim=Mover)
    cdef Mover displace_owner(self, by)
    @cython.locals(victim=Mover)
    cpdef forget(self, holder)
    cdef int _hand_to(self, Holder holder) except -1
    @cython.locals(victim=Mover)
    cdef int _restore(self, Py_ssize_t index) except -1
    cdef int _hand_on(self) except -1
    cdef int _invite_all(self) except -1
    cdef _hand_to_exempt(self)
    cdef int _invite(self, Line line) except -1
