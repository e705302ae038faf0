from ..core.arithmetic cimport whole
from .distributions cimport Distributions
from .generators cimport Generator, Minuteman, Tally, Wolverine


cdef class Stream(Distributions):
    cdef readonly object number

    cpdef bint chance(self, double probability) except -1
