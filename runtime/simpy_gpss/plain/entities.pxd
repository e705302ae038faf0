cimport cython

from ..core.arithmetic cimport bounded, ratio
from ..core.histogram cimport Histogram
from ..core.occupancy cimport Occupancy
from .dispatcher cimport Dispatcher, Watched

cdef class Entity(Watched):
    cdef readonly Dispatcher _dispatcher
    cdef readonly object env, _number
    cdef public object name
    cdef readonly bint _is_used

    cpdef _read(self)
    cpdef _change(self)

cdef class Occupied(Entity):
    cdef readonly Occupancy _occupancy

cdef class Queue(Occupied):
    cdef readonly tuple tables
    cdef object _era
    cdef long long _zero_entries

    cpdef join(self, units=*)
    cpdef depart(self, place=*, units=*)

@cython.final
cdef class Stay:
    cdef Queue _queue
    cdef object _place, _units

cdef class Table(Entity):
    cdef readonly object classes
    cdef object _first, _width, _argument
    cdef Queue _queue
    cdef Histogram _histogram

cdef class Store(Entity):
    cpdef _stored(self, value)

cdef class Savevalue(Store):
    cdef public object _value

    cpdef _store(self, value)
