cimport cython

from .counts cimport BlockCount
from ..entities.context cimport RetryChain, move_watcher
from .lines cimport Line, Waiter
from .mover cimport Errand, Mover, Population
from .scheduler cimport Scheduler

cdef object FunctionType
cdef int _LOOK_BACK, FAILS, FAILS_FOR_IT, FAILS_OUTSIDE, HOLDS
cdef Line _NOBODY

cdef class Crowd

@cython.final
cdef class Question(Errand):
    cdef tuple conditions, _ways
    cdef long long at
    cdef Py_ssize_t open_way
    cdef Crowd crowd
    cdef bint _is_lendable, has_deadline, is_decks, is_audited
    cdef double failed_at

    cdef int doubt(self, double failed_at) except -1
    cdef int borrow_from(self, Question like) except -1
    cdef bint may_lend(self) except -1
    cdef bint is_like(self, Question other) except -1

cdef class Crowd(Waiter):
    cdef Population _population
    cdef Scheduler _scheduler
    cdef Line members
    cdef list reads
    cdef bint is_open
    cdef long long _last_rank

    cdef Mover leader(self)
    cdef int count_in(self, Mover xact) except -1
    @cython.locals(xact=Mover)
    cdef int take_first_of(self, Crowd other) except -1
    @cython.locals(crowd=Crowd, chain=RetryChain)
    cdef fall_asleep(self, list reads, bint is_open)
    cdef int listen_to(self, list reads) except -1
    cdef int merge_into(self, Crowd other) except -1
    cdef int close_ranks(self) except -1
    @cython.locals(single=Crowd)
    cpdef wake_up(self)
    @cython.locals(single=Crowd, chain=RetryChain)
    cdef list _disperse(self)
    @cython.locals(crowd=Crowd, single=Crowd, xact=Mover, question=Question)
    cdef take_turn(self)
    cdef int _queue_for_next(self) except -1
    cdef int keep_turn(self) except -1

@cython.locals(index=Py_ssize_t, failure=int, outcome=int)
cdef Py_ssize_t first_open(Scheduler scheduler, Mover xact, tuple conditions) except -9
cpdef choose(Population population, Mover xact, tuple conditions, tuple ways)
@cython.locals(crowd=Crowd)
cpdef wait_for_answer(Population population, Mover xact, Question question, int failure)
cdef bint _note_failure(Population population, Mover xact, Question question, int failure) except -1
cpdef bint _audit(Scheduler scheduler, Mover xact, Question question) except -1
@cython.locals(found=Crowd, before=Crowd)
cdef Crowd _neighbour(list reads, double precedence, Question question, Crowd behind)
@cython.locals(crowd=Crowd, others=int)
cdef Crowd _last_before(RetryChain chain, double precedence, Crowd behind)
cpdef list reads_of(Mover xact)
@cython.locals(crowd=Crowd)
cpdef test_again(Mover xact)
cdef Question _question_of(Mover xact)
cdef bint _is_same(one, other) except -1
