cimport cython

from .entity cimport Equipment
from .lines cimport Line, Waiter
from .mover cimport Errand, Holder, Mover, Outsider
from .scheduler cimport Scheduler

cdef class Retry(Errand):
    cdef Equipment _resource
    cdef long long _at

    cdef ask(self, Mover xact)

cdef class Facility(Equipment):
    cdef Line delayed, pending, contending
    cdef readonly Holder owner
    cdef readonly double owned_since
    cdef bint _by_preempt
    cdef list interrupted
    cdef set _exempt
    cdef object _relieved
    cdef readonly dict views

    cpdef bint yields_to(self, Holder xact, bint by_priority=*) except -1
    cdef seize_for(self, Mover xact, long long at)
    cdef check_no_claim_of(self, Mover xact)
    cpdef line_up(self, Outsider outsider)
    cdef release_by(self, Mover xact)
    cpdef take_from(self, Holder holder)
    cdef occupy(self, Holder holder, bint by_preempt)
    cdef _vacate(self)
    @cython.locals(outsider=Outsider, victim=Mover)
    cdef Mover displace_owner(self, by)
    @cython.locals(victim=Mover)
    cdef forget(self, Waiter xact)
    cdef _hand_to(self, Holder holder)
    @cython.locals(victim=Mover)
    cdef _restore(self, Py_ssize_t index)
    cdef _hand_to_exempt(self)
    cdef _invite(self, Line line)

cdef class _SeizeAgain(Retry):
    @cython.locals(facility=Facility)
    cdef ask(self, Mover xact)
