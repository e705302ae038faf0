cimport cython

from ..core.arithmetic cimport ratio
from ..core cimport native
from ..core.histogram cimport Histogram
from .base cimport Entity, Occupied
from .context cimport Context

cdef class Queue

@cython.final
cdef class Table(Entity):
    cdef object _argument
    cdef Queue _queue
    cdef double _first, _width
    cdef readonly Py_ssize_t classes
    cdef Histogram _histogram

    cpdef tabulate(self, double weight=*)
    cpdef record(self, double value, double weight=*)

cdef class Queue(Occupied):
    cdef list tables
    cdef long long _zero_entries

    cdef int take_in(self, visitor, long long number, long long units, double now) except -1
    @cython.locals(table=Table, by_unit=bint)
    cdef int let_out(
        self, visitor, long long number, long long parent, long long units, double now, double waited
    ) except -1
