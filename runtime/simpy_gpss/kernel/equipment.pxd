cimport cython

from ..entities.equipment cimport Equipment
from .lines cimport Line
from .mover cimport Errand, Mover, Outsider
from .scheduler cimport Scheduler

cdef class Contested

cdef class Retry(Errand):
    cdef Contested _resource
    cdef long long units, at

    cdef ask(self, Mover xact)

cdef class Contested(Equipment):
    cdef readonly Scheduler scheduler
    cdef Retry _retry

    cdef ask_for(self, Mover xact, long long units, long long at)
    @cython.locals(must_ask_again=bint)
    cdef _refuse(self, Mover xact, long long units, long long at, Line line)
    cdef Line _line(self, long long units)
    cpdef line_up(self, Outsider outsider, long long units)
