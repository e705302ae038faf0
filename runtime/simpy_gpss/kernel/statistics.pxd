cimport cython

from ..core.arithmetic cimport ratio
from ..core cimport native
from ..core.histogram cimport Histogram
from .entity cimport Entity, Occupied
from .mover cimport Mover
from .scheduler cimport Scheduler

cdef class Queue

@cython.final
cdef class Table(Entity):
    cdef object _argument
    cdef Queue _queue
    cdef double _first, _width
    cdef readonly Py_ssize_t classes
    cdef Histogram _histogram

    cdef tabulate(self, double weight)
    cpdef record(self, double value, double weight=*)

@cython.final
cdef class Queue(Occupied):
    cdef list tables
    cdef long long _zero_entries

    cdef int take_in(self, Mover xact, long long units) except -1
    @cython.locals(table=Table, by_unit=bint)
    cdef int let_out(self, Mover xact, long long units, double joined_at) except -1
