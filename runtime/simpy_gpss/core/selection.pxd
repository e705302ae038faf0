cimport cython

from .arithmetic cimport whole

cpdef bint truth(value) except -1
@cython.locals(found=list)
cpdef list passing(candidates, double limit, dict criterion)
cpdef bint is_enough(list found, count) except -1
