cimport cython

from ..core.arithmetic cimport as_time, number, truncated, whole
from ..core cimport native
from .assembly cimport assemble_in, gather_in, has_relative_in, match_in
from .conditions cimport Question, choose, test_again, wait_for_answer
from .counts cimport BlockCount
from ..randomness.delays cimport count_of, draw_delay
from ..entities.equipment cimport Equipment
from .facility cimport Facility
from ..core.selection cimport is_enough, passing, truth
from .mover cimport Later, Mover
from .preemption cimport Preemption, treat_owner, treat_victims, treat_waiters
from ..entities.statistics cimport Queue, Table
from .storage cimport Storage
from ..entities.stores cimport Group, Matrix, Savevalue, Switch
from .user_chain cimport Chain

cdef object ONWARD, REST
cdef int HOLDS
cdef tuple _BOTH_WAYS

cdef class Transaction(Mover):
    cdef _increase(self, target, amount)
    @cython.locals(index=cython.longlong)
    cdef _send_copies(self, long long count, to, serial, route)
    cdef _span(self, first, last)
