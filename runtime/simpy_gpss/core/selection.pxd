cimport cython

cpdef bint truth(value) except -1
@cython.locals(found=list)
cpdef list passing(candidates, double limit, dict criterion)
