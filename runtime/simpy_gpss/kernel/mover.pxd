cimport cython

from ..core.arithmetic cimport bounded
from ..randomness.generators cimport Tally
from ..randomness.streams cimport Stream
from . cimport native
from .counts cimport BlockCount, Counts
from .entity cimport Entity
from .lines cimport Line, Place, Waiter
from .scheduler cimport Scheduler

cdef object REST, END, GeneratorType, MethodType
cdef long long _CHECK_MASK
cdef Place _ENDED

cdef class Mover

cdef class Holder(Waiter):
    cdef readonly long long number
    cdef bint asks_to_preempt

    cdef admit(self)
    cdef count_owned(self, long long change)

cdef class Errand:
    cdef perform(self, Mover xact)
    cdef abandon(self, Mover xact)

@cython.final
cdef class _SetOut(Errand):
    cdef object _segment

@cython.final
cdef class _Send(Errand):
    cdef object _value

@cython.final
cdef class _Throw(Errand):
    cdef object _exception

@cython.final
cdef class Population:
    cdef readonly Scheduler scheduler
    cdef readonly Counts counts
    cdef readonly object watchdog, outside
    cdef bint shares_tests, counts_copies, checks_sizes
    cdef Stream advance_stream, transfer_stream
    cdef Tally tally
    cdef object parameters
    cdef dict name_numbers, _by_number
    cdef Place suspension
    cdef list returned
    cdef type _kind
    cdef readonly long long size
    cdef long long _room, _last_number
    cdef Mover _newest

    cdef check_room(self, long long more)
    @cython.locals(xact=Mover)
    cpdef Mover create(self, double priority)
    cdef remove(self, Mover xact)
    @cython.locals(xact=Mover)
    cpdef list all(self)

cdef class Mover(Holder):
    cdef readonly Population _population
    cdef readonly Scheduler _scheduler
    cdef public long long assembly_set
    cdef Mover live_older, live_newer
    cdef list _blocks
    cdef BlockCount in_block
    cdef double _mark_time, _time_left, _joined_at
    cdef object _generator, _parameters
    cdef Errand next_errand
    cdef long long _waited_in, _bound_for, _owned, _cleared_in
    cdef readonly tuple suspended_by
    cdef tuple member_of, _kept
    cdef Entity _queue
    cdef dict _joined_before
    cdef bint _was_delayed, _is_awaited
    cdef readonly bint is_traced

    cdef come_to_life(self, Population population, long long number, double priority)
    cdef own_parameters(self)
    cdef parameter_key(self, parameter)
    cdef set_parameter(self, parameter, value)
    @cython.locals(block=BlockCount)
    cdef enter_block(self, long long at)
    cdef go_on_in(self, flow)
    cdef send_in(self, value)
    cdef throw_in(self, exception)
    cdef do_next(self, Errand errand)
    cdef head_for(self, long long at)
    cpdef set_out(self, segment)
    cdef _head_to(self, segment)
    cdef await_arrival(self, Errand errand, long long at, double time)
    cdef inherit(
        self, BlockCount block, long long assembly_set, double mark_time, bint is_traced
    )
    cpdef wait_in(self, Place place)
    cdef be_refused(self, long long at, Line line, double key, long long rank)
    cdef void ask_to_preempt(self, bint preempts) noexcept
    cdef begin_try(self)
    cdef clear_way(self)
    cpdef leave_place(self)
    cdef suspend(self, Entity facility)
    cdef unsuspend(self, Entity facility)
    cdef go_on_unless_suspended(self)
    cdef note_joining(self, Entity queue)
    cdef double time_in(self, Entity queue) except? -2
    cdef note_membership(self, Entity group)
    cdef check_may_end(self)
    @cython.locals(entity=Entity)
    cdef finish(self)
    cpdef delete(self)

@cython.final
cdef class Outsider(Holder):
    cdef readonly object request
