from ..core.arithmetic cimport whole
from .distributions cimport Distributions
from .generators cimport Generator, Tally, Wolverine


cdef class Stream(Distributions):
    # `cdef readonly Generator generator` is inherited, and RMULT replaces it.
    cdef readonly object number
