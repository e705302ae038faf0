cimport cython

from .entity cimport Equipment
from .lines cimport Line, Waiter
from .mover cimport Errand, Holder, Mover, Outsider
from .scheduler cimport Scheduler

cdef class Retry(Errand):
    cdef Equipment _resource
    cdef long long at

    cdef ask(self, Mover xact)

cdef class Facility(Equipment):
    cdef Line delayed, pending, contending
    cdef readonly Holder owner
    cdef readonly double owned_since
    cdef bint _by_preempt
    cdef Retry _retry
    cdef list interrupted
    cdef set _exempt
    cdef object _relieved
    cdef readonly dict views

    cpdef bint yields_to(self, Holder xact, bint by_priority=*) except -1
    @cython.locals(must_ask_again=bint)
    cdef seize_for(self, Mover xact, long long at)
    cdef int check_no_claim_of(self, Mover xact) except -1
    cpdef line_up(self, Outsider outsider)
    @cython.locals(owner=Holder)
    cpdef break_in(self, Outsider outsider)
    cdef int _force_to(self, Outsider outsider) except -1
    cdef int release_by(self, Mover xact) except -1
    cpdef take_from(self, Holder holder)
    cdef int occupy(self, Holder holder, bint by_preempt) except -1
    cdef int _vacate(self) except -1
    @cython.locals(outsider=Outsider, victim=Mover)
    cdef Mover displace_owner(self, by)
    @cython.locals(victim=Mover)
    cdef int forget(self, Waiter xact) except -1
    cdef int _hand_to(self, Holder holder) except -1
    @cython.locals(victim=Mover)
    cdef int _restore(self, Py_ssize_t index) except -1
    cdef _hand_to_exempt(self)
    cdef int _invite(self, Line line) except -1

cdef class _SeizeAgain(Retry):
    @cython.locals(facility=Facility)
    cdef ask(self, Mover xact)
