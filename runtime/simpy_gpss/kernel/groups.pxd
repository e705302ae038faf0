cimport cython

from ..core.selection cimport chosen
from .entity cimport Entity
from .lines cimport Waiter
from .scheduler cimport Scheduler

@cython.final
cdef class Group(Entity):
    cdef dict _members

    cdef join(self, member)
    cdef bint discard(self, member) except -1
    cdef list choose(self, count, dict criterion)
