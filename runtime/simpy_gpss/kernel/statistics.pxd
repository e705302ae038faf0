cimport cython

from ..core.arithmetic cimport ratio
from . cimport native
from .entity cimport Entity, Occupied
from .mover cimport Mover
from .scheduler cimport Scheduler

cdef double inf

cdef class Queue

@cython.final
cdef class Table(Entity):
    cdef object _argument
    cdef Queue _queue
    cdef double _first, _width, _count, _origin, _sum, _squares
    cdef readonly Py_ssize_t classes
    cdef list _frequencies

    cdef tabulate(self, double weight)
    @cython.locals(index=Py_ssize_t)
    cpdef record(self, double value, double weight=*)

@cython.final
cdef class Queue(Occupied):
    cdef list tables
    cdef long long _zero_entries

    cdef int take_in(self, Mover xact, long long units) except -1
    @cython.locals(table=Table, by_unit=bint)
    cdef int let_out(self, Mover xact, long long units) except -1
