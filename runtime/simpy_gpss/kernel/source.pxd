cimport cython

from ..core.arithmetic cimport truncated, whole
from ..randomness.streams cimport Stream
from ..randomness.delays cimport draw_delay
from .mover cimport Errand, Mover, Population
from .scheduler cimport Scheduler

cdef _value_of(operand)

@cython.final
cdef class Source(Errand):
    cdef Population _population
    cdef Scheduler _scheduler
    cdef Stream _stream
    cdef public object segment, origin, read_arrivals
    cdef readonly object recorded
    cdef object _interval, _spread, _first, _limit, _priority, _timetable
    cdef bint _computes_interval, _computes_spread, _computes_priority
    cdef bint _stalls, _enabled, _primed, _is_resumed
    cdef readonly long long at
    cdef public long long revision
    cdef double _precedence
    cdef long long _created
    cdef readonly Mover coming
    cdef Mover _stalled

    @cython.locals(is_exhausted=bint, delay=double, time=double, xact=Mover)
    cdef _schedule(self, bint is_first)
    @cython.locals(xact=Mover)
    cdef _schedule_recorded(self)
    cdef _send(self, Mover xact, double time)
