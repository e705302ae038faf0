cimport cython

from ..entities.base cimport Occupied
from .lines cimport Place, Waiter
from .mover cimport Mover
from .scheduler cimport Scheduler
from ..core.selection cimport passing

cdef Py_ssize_t _RUN

cdef class Chain

@cython.final
cdef class _Shelf(Place):
    cdef Chain _chain

@cython.final
cdef class Chain(Occupied):
    cdef Scheduler scheduler
    cdef _Shelf _shelf
    cdef list _runs
    cdef object _sorted_by
    cdef bint _indicator

    cdef bint set_indicator(self) noexcept
    cdef int append(self, Mover xact) except -1
    cdef int prepend(self, Mover xact) except -1
    @cython.locals(members=list)
    cdef int _insert(self, Mover xact, Py_ssize_t run, Py_ssize_t position) except -1
    cdef list take(self, double limit, bint back, where)
    @cython.locals(member=Mover, members=list, run=Py_ssize_t, position=Py_ssize_t, index=Py_ssize_t)
    cdef int drop(self, list leaving, bint from_back) except -1
