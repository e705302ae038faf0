from ..core.arithmetic cimport ratio, whole
from .base cimport Occupied
from .context cimport Context

cdef class Equipment(Occupied):
    cdef long long _units, _min
    cdef readonly long long largest_capacity
    cdef readonly bint is_available, is_closed, is_defined
    cdef object _downtime
    cdef dict _outages
    cdef readonly object share

    cdef pass_on(self)
    cdef offer(self)
