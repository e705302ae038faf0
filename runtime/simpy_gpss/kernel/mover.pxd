cimport cython

from ..core.arithmetic cimport as_time, bounded
from ..core.visit_log cimport VisitLog
from ..randomness.streams cimport Stream
from ..core cimport native
from .counts cimport BlockCount, Counts
from ..entities.base cimport Entity
from .lines cimport Line, Place, Waiter
from .scheduler cimport Action, Scheduler

cdef object REST, END, ONWARD, GeneratorType
cdef long long _CHECK_MASK
cdef double _PAUSE
cdef Place _ENDED

cdef class Mover

cdef class Holder(Waiter):
    cdef readonly long long number
    cdef long long facilities_owned
    cdef bint asks_to_preempt

    cdef int admit(self) except -1
    cdef int note_entering(self, Entity storage) except -1

cdef class Errand:
    cdef perform(self, Mover xact)
    cdef int abandon(self, Mover xact) except -1

@cython.final
cdef class _SetOut(Errand):
    cdef object _segment

@cython.final
cdef class _Send(Errand):
    cdef object value

@cython.final
cdef class _Throw(Errand):
    cdef object _exception

@cython.final
cdef class Later(Errand):
    cdef object _block

cdef Errand _GO_ON

@cython.final
cdef class Population:
    cdef readonly Scheduler scheduler
    cdef readonly Counts counts
    cdef readonly object watchdog
    cdef public object outside
    cdef bint shares_tests, counts_copies, checks_sizes
    cdef readonly bint yields_all
    cdef Stream advance_stream, transfer_stream
    cdef object parameters
    cdef dict name_numbers, _by_number
    cdef Place suspension
    cdef type _kind
    cdef readonly long long size
    cdef long long _room, _last_number
    cdef Mover _newest

    cdef int check_room(self, long long more) except -1
    @cython.locals(xact=Mover)
    cpdef Mover create(self, double priority)
    cdef remove(self, Mover xact)
    @cython.locals(xact=Mover)
    cpdef list all(self)
    @cython.locals(xact=Mover)
    cpdef bint has_waiting_holder(self) except -1

cdef class Mover(Holder):
    cdef readonly Population _population
    cdef readonly Scheduler _scheduler
    cdef public long long assembly_set
    cdef Mover live_older, live_newer
    cdef list _blocks
    cdef BlockCount in_block
    cdef double _mark_time, _time_left, _joined_at
    cdef object _generator, _parameters, _answer
    cdef readonly object origin
    cdef double arrived_at
    cdef public double due_at
    cdef Errand next_errand
    cdef readonly Waiter deadline_timer
    cdef long long _waited_in, _bound_for, _cleared_in
    cdef readonly tuple suspended_by
    cdef list _storages
    cdef tuple member_of, kept_operands
    cdef Entity _queue
    cdef dict _joined_before
    cdef bint _was_delayed, _is_awaited
    cdef readonly bint is_traced

    cdef come_to_life(self, Population population, long long number, double priority)
    cdef own_parameters(self)
    cdef parameter_key(self, parameter)
    cdef int set_parameter(self, parameter, value) except -1
    @cython.locals(block=BlockCount)
    cdef int enter_block(self, long long at) except -1
    @cython.locals(block=BlockCount)
    cdef BlockCount _announce_entry(self, long long at)
    cdef own_block(self)
    cdef int enter_fork(self, long long at) except -1
    @cython.locals(errand=Errand, sent=_Send)
    cdef take_turn(self)
    cdef go_on_in(self, flow)
    cdef bint is_in_method(self) except -1
    cdef throw_in(self, exception)
    cdef int head_for(self, long long at) except -1
    cpdef put_off(self, block, long long at)
    cpdef set_out(self, segment)
    cdef int await_arrival(self, Errand errand, long long at, double time) except -1
    cdef int come_from(self, origin) except -1
    cdef int inherit(
        self, BlockCount block, long long assembly_set, double mark_time, bint is_traced
    ) except -1
    cpdef wait_in(self, Place place)
    cdef be_refused(self, long long at, Line line, double key, Errand errand)
    cdef int _tell_wait(self, long long cause) except -1
    cdef answer_within(self, signal, double within)
    @cython.locals(timer=Waiter)
    cdef meet_deadline(self)
    cdef clear_way(self, way)
    @cython.locals(place=Place, visits=VisitLog)
    cpdef leave_place(self)
    cpdef suspend(self, Entity facility)
    cdef bint is_suspended_by(self, Entity facility) except -1
    cpdef unsuspend(self, Entity facility)
    cdef int go_on_unless_suspended(self) except -1
    cdef bint note_leaving(self, Entity storage) except -1
    cdef bint holds_and_waits(self) except -1
    cdef int check_may_end(self) except -1
    @cython.locals(entity=Entity)
    cdef int finish(self) except -1
    cpdef delete(self)

@cython.final
cdef class Outsider(Holder):
    cdef readonly object request
