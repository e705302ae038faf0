cimport cython

from ..core.arithmetic cimport as_time
from ..randomness.generators cimport Tally
from ..randomness.streams cimport Stream
from ..core.selection cimport truth
from ..entities.context cimport Context, RetryChain
from .lines cimport Line, Waiter

cdef double inf
cdef list _NOTHING
cdef int HOLDS, FAILS, FAILS_OUTSIDE, FAILS_FOR_IT


cdef class Host:
    cdef bint is_shared

    cdef bint reach(self, double time) except -1
    cdef int activate(self, Waiter waiter) except -1
    cdef int catch_up(self) except -1
    cdef int kick(self) except -1
    cdef int rest(self) except -1
    cdef bint is_testing(self) except -1

cdef class Action(Waiter):
    cdef object _action

@cython.final
cdef class Scheduler(Context):
    cdef readonly Host host
    cdef readonly object streams, continuous
    cdef readonly bint overtakes, whole_numbers
    cdef Stream _ties
    cdef readonly double now, count, floor
    cdef readonly bint running
    cdef public bint runs_ahead
    cdef bint _has_ticked, _is_heeded, _is_moving
    cdef readonly Line current, future
    cdef Line _passed
    cdef long long _serial
    cdef readonly Waiter active, last_active
    cdef list _audits
    cdef int _failure
    cdef Tally _tally

    cpdef since(self, double time)
    cdef void tick(self, double time) noexcept
    cdef int count_down(self, double count) except -1
    cpdef rest(self)
    cpdef kick(self)
    cdef int test(self, condition, bint is_first) except -9
    cpdef note_personal(self)
    cpdef note_outside(self)
    cpdef Waiter stand_in(self, Waiter waiter)
    cdef long long next_serial(self) noexcept
    cdef int delay(self, Waiter waiter, double time) except -1
    cpdef int behind(self, Waiter waiter) except -1
    cpdef ahead(self, Waiter waiter)
    cdef int put_back(self, Waiter waiter) except -1
    cdef int retry(self, Waiter waiter) except -1
    cdef int give_way(self, Waiter waiter) except -1
    cdef bint has_passed(self, double precedence, long long rank) except -1
    cdef int activate(self, Waiter waiter) except -1
    cdef int act(self) except -1
    @cython.locals(time=double)
    cdef Waiter _next_due(self)
    cdef int _begin_pass(self) except -1
    cdef int _admit_due(self, list due) except -1
