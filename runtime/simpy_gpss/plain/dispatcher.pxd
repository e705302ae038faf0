cimport cython

from .roster cimport Roster

# Declared, these imports cost no look-up in the module.
cdef object NORMAL, URGENT, SHORT, Condition, Initialize, Timeout, heappop, heappush
cdef long long _READS_PER_STEP, _READS_PER_CHANGE, _READS_PER_CHECK

cdef class Watched:
    cdef public dict watchers

    cpdef wake(self)

@cython.final
cdef class Dispatcher:
    cdef readonly object model, env, streams, limits, dialect, names, sizes
    cdef readonly object serials, starting, epoch, sweeper
    cdef readonly bint scans, hands_over, is_format_2
    cdef readonly dict meetings
    cdef readonly Roster roster
    cdef readonly list ready
    cdef readonly Watched clock, passes, terminations
    cdef public object visits, reset_at, active
    cdef public list reads
    cdef public bint is_lent, restarts, must_collect
    cdef public long long steps
    cdef object _actor_class, _stock, _ties, _instant, _mark, _kick, _cut_short_at, _place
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
    cpdef count_read(self)
    cpdef count_change(self)
    cpdef retry(self, ready)
    @cython.locals(queue=list, is_alone=bint)
    cpdef run(self, due)
    cdef _line_up(self, due)
    cdef _next(self)
    cdef bint _has_passed(self, ready) except -1
    cdef _begin_pass(self)
