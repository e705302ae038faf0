cimport cython

from .counts cimport BlockCount
from .lines cimport Place, Waiter
from .mover cimport Mover, Population

cdef object END, REST
cdef Place _DESTROYED

@cython.final
cdef class Meeting(Place):
    cdef BlockCount _block
    cdef object _set
    cdef list members
    cdef long long missing

    cdef join(self, Mover xact)
    @cython.locals(member=Mover)
    cdef int dissolve(self) except -1

@cython.locals(meeting=Meeting)
cdef Meeting _meeting(BlockCount block, Mover xact, long long count)
cpdef assemble_in(BlockCount block, Mover xact, long long count)
cpdef gather_in(BlockCount block, Mover xact, long long count)
@cython.locals(meeting=Meeting, relative=Mover)
cpdef match_in(BlockCount block, Mover xact, BlockCount conjugate)
@cython.locals(other=Mover)
cpdef bint has_relative_in(Population population, BlockCount block, Mover xact) except -1
