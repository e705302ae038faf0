cimport cython

from ..core cimport native
from ..entities.context cimport Watcher

cdef int _MOST_STEPS

cdef class Place

cdef class Waiter(Watcher):
    cdef readonly double precedence, line_key
    cdef long long scan_rank
    cdef readonly long long line_order
    cdef readonly Place waits_in
    cdef Waiter heap_child, heap_next, heap_back

    cdef void take_ticket(self, double precedence) noexcept
    cdef take_turn(self)
    cpdef list stands_for(self)

cdef class Place:
    cdef object _awaited

    cpdef describe(self)
    cdef int hold(self, Waiter waiter) except -1
    cpdef withdraw(self, Waiter waiter)

@cython.final
cdef class Line(Place):
    cdef readonly Waiter first
    cdef Waiter _last
    cdef readonly long long size

    @cython.locals(above=Waiter, below=Waiter, steps=int)
    cdef add(self, Waiter waiter, double key, long long order)
    cdef Waiter pop(self)
    @cython.locals(waiter=Waiter)
    cpdef list in_order(self)

cdef Waiter _meld(Waiter top, Waiter below)
@cython.locals(rest=Waiter, pairs=Waiter, pair=Waiter, second=Waiter, top=Waiter)
cdef Waiter _meld_siblings(Waiter eldest)
