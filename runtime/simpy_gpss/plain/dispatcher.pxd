cimport cython

from ..entities.context cimport Context, RetryChain
from .roster cimport Roster

# Declared, these imports cost no look-up in the module.
cdef object NORMAL, URGENT, SHORT, Condition, Initialize, Timeout, heappop, heappush
cdef long long _READS_PER_STEP, _READS_PER_CHANGE, _READS_PER_CHECK

@cython.final
cdef class Dispatcher(Context):
    cdef readonly object model, env, streams
    cdef readonly object serials, starting, epoch, sweeper
    cdef readonly bint is_format_2
    cdef readonly dict meetings
    cdef readonly Roster roster
    cdef readonly list ready
    cdef readonly RetryChain terminations
    cdef public object active
    cdef public bint must_collect
    cdef public long long steps
    cdef object _actor_class, _change_of, _stock, _ties, _instant, _mark, _kick, _cut_short_at, _place
    cdef long long _reads_left, _steps_in_place
    cdef list _passed, _queue
    cdef double _most_steps
    cdef bint _is_running, _pauses, _is_slow

    @cython.locals(entry=tuple, others=list, queue=list)
    cpdef collect(self)
    cpdef behind(self, ready)
    cpdef bint waits_for(self, actor, event) except -1
    @cython.locals(is_stated=bint)
    cdef bint _waits_out(self, actor, timeout) except -1
    cpdef set_out(self, actor)
    @cython.locals(is_lower=bint)
    cpdef bint lets_go_on(self, actor) except -1
    cpdef check_progress(self, long long steps)
    cdef test(self, condition)
    cpdef retry(self, ready)
    @cython.locals(queue=list, is_alone=bint)
    cpdef run(self, due)
    cdef _line_up(self, due)
    cdef _next(self)
    cdef bint _has_passed(self, ready) except -1
    cdef _begin_pass(self)
