cimport cython

from .equipment cimport Contested
from .lines cimport Line
from .mover cimport Holder, Mover, Outsider
from .scheduler cimport Scheduler

cdef Py_ssize_t _MOST_EMPTY_LINES

cdef class Storage(Contested):
    cdef dict _lines
    cdef long long _claimed
    cdef bint _is_left_for_others

    @cython.locals(free=cython.longlong)
    cdef ask_for(self, Mover xact, long long units, long long at)
    cdef int _give_to(self, Holder holder, long long units) except -1
    @cython.locals(line=Line)
    cdef Line _line(self, long long units)
    cdef int leave_for(self, Mover xact, long long units) except -1
    @cython.locals(present=cython.longlong)
    cdef int give_back(self, Holder holder, long long parent, long long units) except -1
    @cython.locals(
        units=cython.longlong,
        wanted=cython.longlong,
        key=double,
        order=cython.longlong,
        line=Line,
        foremost=Line,
        holder=Holder,
    )
    cdef Holder _serve(self, long long free)
    @cython.locals(free=cython.longlong)
    cdef pass_on(self)
