cimport cython

cdef long long _MODULUS, _MINUTEMAN_MULTIPLIER, _WOLVERINE_MULTIPLIER, _MOST_CHOICES
cdef int _CELLS
cdef bytes _BIT_LENGTHS


@cython.final
cdef class Tally:
    cdef readonly long long draws


cdef class Generator:
    cdef readonly Tally tally

    cpdef double fraction(self) except? -1
    cpdef double closed_fraction(self) except? -1
    cpdef long long below(self, long long count) except? -1
    cpdef bint chance(self, double probability) except -1


cdef class Pcg64(Generator):
    cdef object _unread

    cpdef double fraction(self) except? -1


cdef class Minuteman(Generator):
    cdef long long _state, _queue
    cdef int _queued_bits

    cpdef double fraction(self) except? -1
    cpdef double closed_fraction(self) except? -1
    cpdef bint chance(self, double probability) except -1

    @cython.locals(bits=int, place=int, top=cython.longlong, drawn=cython.longlong)
    cpdef long long below(self, long long count) except? -1

    @cython.locals(spent=int, queue=cython.longlong, state=cython.longlong, drawn=cython.longlong)
    cdef long long _take(self, int bits, long long bound) except -1


cdef class Wolverine(Generator):
    cdef long long _state
    cdef object _initial
    cdef bint _antithetic
    cdef long long[16] _cells

    @cython.locals(state=cython.longlong, fraction=double, cell=int)
    cpdef double fraction(self) except? -1
