from ..core.arithmetic cimport ratio
from ..core.occupancy cimport Occupancy
from .context cimport Context, RetryChain, Watcher

cdef class Entity(RetryChain):
    cdef readonly Context context
    cdef readonly str name
    cdef object _number
    cdef readonly bint used
    cdef bint _is_heeded

    cpdef use(self)
    cdef int _read(self) except -1
    cpdef note_change(self)
    cpdef forget(self, holder)

cdef class Occupied(Entity):
    cdef readonly Occupancy occupancy

    cdef long long _held_elsewhere(self) except -1
    cdef double _area(self) except? -1
    cdef double _mean_content(self) except? -1
