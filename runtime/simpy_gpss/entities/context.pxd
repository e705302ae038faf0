cimport cython

from ..core.visit_log cimport VisitLog

cdef class Watcher:
    cpdef wake_up(self)
    cpdef count_waiting(self)

cdef class RetryChain:
    cdef str _title
    cdef readonly dict waiters
    cdef list alone

    cpdef enlist(self, Watcher waiter)
    cpdef delist(self, Watcher waiter)
    cpdef replace(self, Watcher old, list new)
    @cython.locals(waiter=Watcher)
    cpdef wake(self)
    @cython.locals(waiter=Watcher)
    cpdef retrying(self)

@cython.locals(chain=RetryChain)
cpdef move_watcher(Watcher watcher, list old, list new)

cdef class Context:
    cdef readonly object dialect, limits, sizes, names
    cdef readonly bint scans, hands_over, acting, recording
    cdef public bint restarts
    cdef bint counts_work
    cdef readonly double reset_at
    cdef public VisitLog visits
    cdef list reads
    cdef readonly RetryChain clock, passes

    cpdef bint set_acting(self, bint acting) noexcept
    cpdef int note(self, RetryChain chain) except -1
    cpdef note_time(self, RetryChain chain)
    cpdef double look(self) except? -1
    cpdef double sync(self) except? -1
    cdef bint is_another_testing(self) except -1
    cpdef count_read(self)
    cpdef count_change(self)
