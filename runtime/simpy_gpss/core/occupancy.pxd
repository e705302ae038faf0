cimport cython

@cython.final
cdef class Occupancy:
    cdef readonly long long content, entries, max, peak
    cdef double _balance

    cpdef int restart(self, long long content, double now) except -1
    cpdef int add(self, long long units, double now) except -1
    cpdef int remove(self, long long units, double now) except -1
    cpdef double area_at(self, double time) except? -1
