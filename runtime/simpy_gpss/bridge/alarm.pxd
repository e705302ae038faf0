cimport cython

from ..core.arithmetic cimport as_time
from ..kernel.lines cimport Waiter
from ..kernel.scheduler cimport Host, Scheduler

cdef double inf

@cython.final
cdef class Alarm(Host):
    cdef Scheduler _scheduler
    cdef object _env, _on_idle, _on_error, _timeout
    cdef readonly object finished, runs
    cdef dict _state
    cdef list _events
    cdef set _set_timeouts
    cdef double _offset, _seen, _rings_at, _due_in_env, _due
    cdef bint _may_skip

    cdef int _show_time(self) except -1
    cdef int _move(self) except -1
    cdef int _forget(self) except -1
    cdef int _set(self, double env_time) except -1
