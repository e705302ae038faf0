"""Waiting on a condition: TEST and GATE without an exit, and TRANSFER BOTH and ALL.

Neighbours on a retry chain who wait on one condition of the deck's, which does not depend on who
asks, form a crowd. It is woken as one, and when its first member fails, so would all the others.

Nothing is known of a hand-written condition. It is tested for each who waits, and is audited, since
it may depend on something that announces no change.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType
from typing import Any

from ..core.errors import Slip
from ..entities.context import RetryChain, move_watcher
from .counts import BlockCount
from .lines import Line, Waiter
from .mover import Errand, Mover, Population
from .scheduler import Scheduler
from .signals import FAILS, FAILS_FOR_IT, FAILS_OUTSIDE, HOLDS

Condition = Callable[[], object]

_LOOK_BACK = 8  # crowds of other priorities that may stand between two neighbours
_ADVICE = (
    "; a wait does not hear of `env.now` or of a plain attribute. Wait for a time with"
    " `xact.advance`, and keep a value in a savevalue or a switch"
)
_DEAF = "this condition reads no entity, so the wait would never end" + _ADVICE
_UNHEARD = "this condition came true while no entity that it reads changed" + _ADVICE


def first_open(scheduler: Scheduler, xact: Mover, conditions: tuple[Condition, ...]) -> int:
    """The index of the first that holds; else how they fail, which is negative."""
    index, failure = 0, FAILS
    for condition in conditions:
        xact.kept_operands = None
        outcome = scheduler.test(condition, index == 0)
        if outcome == HOLDS:
            return index
        failure = min(failure, outcome)
        index += 1  # noqa: SIM113  faster than enumerate()
    return failure


def choose(
    population: Population, xact: Mover, conditions: tuple[Condition, ...], ways: tuple[Any, ...]
) -> Any:
    """Answer with the first way whose condition holds, once one does."""
    outcome = first_open(population.scheduler, xact, conditions)
    if outcome >= 0:
        return xact.clear_way(ways[outcome])
    question = Question(conditions, ways, xact.in_block, False)
    return wait_for_answer(population, xact, question, outcome)


def wait_for_answer(population: Population, xact: Mover, question: Question, failure: int) -> Any:
    """Make a transaction wait on a question whose conditions have just failed."""
    reads, is_open = population.scheduler.reads, _note_failure(population, xact, question, failure)
    if question.is_audited and not (reads or question.has_deadline or xact.member_of):
        xact.head_for(question.at)
        raise Slip(_DEAF)
    crowd = _neighbour(reads, xact.precedence, question, None) if is_open else None
    if crowd is None:
        crowd = Crowd(population, xact.precedence)
    else:
        question.borrow_from(_question_of(crowd.leader()))
    signal = xact.be_refused(question.at, crowd.members, 0.0, question)
    crowd.count_in(xact)
    crowd.fall_asleep(reads, is_open)
    return signal


def _note_failure(population: Population, xact: Mover, question: Question, failure: int) -> bool:
    """Returns whether the test stands for others. ALTER may single out a member of a group."""
    if question.is_decks and failure != FAILS_OUTSIDE:
        return failure == FAILS and population.shares_tests and not xact.member_of
    scheduler = population.scheduler
    if not question.is_audited:
        scheduler.audit_each_instant(partial(_audit, scheduler, xact, question))
    question.doubt(-1.0 if failure == FAILS_FOR_IT else scheduler.now)
    return False


def _audit(scheduler: Scheduler, xact: Mover, question: Question) -> bool:
    """Stop a transaction that has slept through its condition. Returns whether it still waits."""
    if xact.next_errand is not question:
        return False
    if question.failed_at < 0.0 or question.crowd.waits_in is not None:
        return True
    now, active = scheduler.now, scheduler.active
    scheduler.activate(xact)
    scheduler.pretend(question.failed_at)  # an average over time drifts without any change
    try:
        outcome = first_open(scheduler, xact, question.conditions)
    finally:
        scheduler.pretend(now)
    scheduler.activate(active)
    if outcome >= 0:
        xact.leave_place()
        xact.throw_next(Slip(_UNHEARD))
        scheduler.behind(xact)
    return outcome < 0


def _neighbour(
    reads: list[RetryChain], precedence: float, question: Question, behind: Crowd | None
) -> Crowd | None:
    """A sleeping crowd with a like question, if only `behind` follows it on each of its chains."""
    found = None
    for chain in reads:
        before = _last_before(chain, precedence, behind)
        if before is None or (found is not None and before is not found):
            return None
        found = before
    if found is None or not found.is_open or found.waits_in is not None or found.reads != reads:
        return None
    return found if _question_of(found.leader()).is_like(question) else None


def _last_before(chain: RetryChain, precedence: float, behind: Crowd | None) -> Crowd | None:
    others = 0
    crowd: Crowd
    for crowd in reversed(chain.waiters):  # type: ignore[assignment]
        if crowd.precedence != precedence and crowd.is_open:
            others += 1
            if others > _LOOK_BACK:
                return None
        elif behind is None:
            return crowd
        elif crowd is behind:
            behind = None
        else:
            return None
    return None


def test_again(xact: Mover) -> None:
    """Wake a waiting transaction, one of whose own attributes has been changed."""
    if isinstance(xact.next_errand, Question):
        crowd = _question_of(xact).crowd
        crowd.wake_up()


def reads_of(xact: Mover) -> list[Any]:
    """The entities on whose change it waits."""
    is_asking = isinstance(xact.next_errand, Question) and xact.waits_in is not None
    if not is_asking or _question_of(xact).crowd.waits_in is not None:
        return []
    return _question_of(xact).crowd.reads


class Question(Errand):
    """What one transaction waits for."""

    crowd: Crowd

    def __init__(
        self,
        conditions: tuple[Condition, ...],
        ways: tuple[Any, ...],
        block: BlockCount,
        has_deadline: bool,
    ) -> None:
        self.conditions = conditions
        self._ways = ways
        self.at = block.number
        self.has_deadline = has_deadline
        self.is_decks = block.is_decks_test
        self.is_audited = False
        self.failed_at = -1.0
        """The clock at its last test; negative if another test might have side effects."""
        self.open_way = 0
        """Which of its conditions holds, once one does."""
        self._is_lendable = False
        """Whether its conditions are known to mention no variable but `self`."""

    def doubt(self, failed_at: float) -> None:
        self.is_decks, self.is_audited, self.failed_at = False, True, failed_at

    def perform(self, xact: Mover) -> Any:
        if self._ways:
            return xact.clear_way(self._ways[self.open_way])
        xact.enter_block(self.at)
        return xact.meet_deadline()

    def abandon(self, xact: Mover) -> None:
        self.crowd.close_ranks()

    def borrow_from(self, like: Question) -> None:
        """Let go of its own closures, over which Python's collector would spend half the run.

        Any variable but `self` might be given another value once the lender has gone on.
        """
        if like.may_lend():
            self.conditions, self._is_lendable = like.conditions, True

    def may_lend(self) -> bool:
        self._is_lendable = self._is_lendable or all(map(_is_about_self, self.conditions))
        return self._is_lendable

    def is_like(self, other: Question) -> bool:
        if len(self.conditions) != len(other.conditions):
            return False
        for index in range(len(self.conditions)):
            if not _is_same(self.conditions[index], other.conditions[index]):
                return False
        return True


def _question_of(xact: Mover) -> Question:
    return xact.next_errand  # type: ignore[return-value]


def _is_about_self(condition: Any) -> bool:
    return type(condition) is FunctionType and condition.__code__.co_freevars == ("self",)


def _is_same(one: Any, other: Any) -> bool:
    """Whether they are one function: each `lambda` makes a new object, even of the same parts."""
    if type(one) is not FunctionType or type(other) is not FunctionType:
        return bool(one == other)
    code = one.__code__
    if code is not other.__code__ or one.__defaults__ or one.__kwdefaults__:
        return False
    cells, other_cells = one.__closure__ or (), other.__closure__ or ()
    try:
        for index in range(len(cells)):
            if cells[index].cell_contents is not other_cells[index].cell_contents:
                return False
    except ValueError:  # a variable that has no value yet
        return False
    return True


class Crowd(Waiter):
    """Transactions that wait on one condition, and are woken and tested as one."""

    __slots__ = ("_last_rank", "_population", "_scheduler", "is_open", "members", "reads")

    def __init__(self, population: Population, precedence: float) -> None:
        Waiter.__init__(self, precedence)
        self._population = population
        self._scheduler = population.scheduler
        self.members = Line(self._describe_wait)
        self.reads: list[RetryChain] = []
        self.is_open = False
        """Whether others may join it."""
        self._last_rank = 0

    def _describe_wait(self) -> str:
        changes = " or ".join(map(str, dict.fromkeys(self.reads)))
        return f"a change of {changes}" if changes else "a condition that nothing can change"

    def stands_for(self) -> list[Any]:
        return self.members.in_order()

    def count_waiting(self) -> int:
        return self.members.size

    def leader(self) -> Mover:
        return self.members.first  # type: ignore[return-value]

    def count_in(self, xact: Mover) -> None:
        """Note a transaction that has just been put among the members."""
        _question_of(xact).crowd = self
        self._last_rank = max(self._last_rank, xact.line_order)

    def take_first_of(self, other: Crowd) -> None:
        xact: Mover = other.members.pop()  # type: ignore[assignment]
        self.members.add(xact, 0.0, xact.line_order)
        self.count_in(xact)

    def fall_asleep(self, reads: list[RetryChain], is_open: bool) -> None:
        """Wait on the chains that the crowd's condition has read as it failed."""
        self.is_open = is_open
        if reads is not self.reads and reads != self.reads:
            self.listen_to(reads)
        if is_open and reads:
            chain = reads[0]
            crowd = self
            while len(chain.waiters) > 1:
                neighbour = _neighbour(reads, self.precedence, _question_of(crowd.leader()), crowd)
                if neighbour is None:
                    return
                crowd.merge_into(neighbour)
                crowd = neighbour

    def listen_to(self, reads: list[RetryChain]) -> None:
        move_watcher(self, self.reads, reads)
        self.reads = reads

    def merge_into(self, other: Crowd) -> None:
        while self.members.first is not None:
            other.take_first_of(self)
        self.close_ranks()

    def close_ranks(self) -> None:
        """Dissolve the crowd if its last member has left."""
        if self.members.first is None:
            self.listen_to([])
            self.members = _NOBODY  # its own line refers back to it
            if self.waits_in is not None:
                self.waits_in.withdraw(self)

    def wake_up(self) -> None:
        if self.waits_in is not None or self.members.first is None:
            return
        scheduler = self._scheduler
        self.scan_rank = self.members.first.line_order
        self.precedence = self.members.first.precedence  # ALTER changes that of a crowd of one
        if (
            scheduler.scans
            and self._last_rank != self.scan_rank
            and scheduler.has_passed(self.precedence, self.scan_rank)
            and not scheduler.has_passed(self.precedence, self._last_rank)
        ):
            for single in self._disperse():
                single.wake_up()
        else:
            scheduler.retry(self)

    def _disperse(self) -> Sequence[Crowd]:
        """Each member becomes a crowd of its own, in the same place on the chains."""
        singles = []
        while self.members.first is not None:
            single = Crowd(self._population, self.precedence)
            single.take_first_of(self)
            singles.append(single)
        for chain in dict.fromkeys(self.reads):
            chain.replace(self, singles)
        for single in singles:
            single.listen_to(self.reads)
        self.close_ranks()
        return singles

    def take_turn(self) -> None:
        scheduler = self._scheduler
        xact: Mover = self.members.first  # type: ignore[assignment]
        if scheduler.scans and self.scan_rank != xact.line_order:  # its first has been taken away
            self._queue_for_next()
            return
        question: Question = xact.next_errand  # type: ignore[assignment]
        scheduler.activate(xact)
        try:
            outcome = first_open(scheduler, xact, question.conditions)
        except Exception:
            self._queue_for_next()  # the run may go on without this member
            raise
        if outcome >= 0:
            self.members.withdraw(xact)
            self.close_ranks()
            if self.members.first is not None:
                self._queue_for_next()
            question.open_way = outcome
            xact.take_turn()
            return
        crowd = self
        if outcome != FAILS and self.members.size > 1:  # the others may fare differently
            crowd, *others = self._disperse()
            for single in reversed(others):
                single.keep_turn()
        crowd.fall_asleep(scheduler.reads, _note_failure(self._population, xact, question, outcome))

    def _queue_for_next(self) -> None:
        if self._scheduler.scans:
            self.scan_rank = self.leader().line_order
        self._scheduler.put_back(self)

    def keep_turn(self) -> None:
        """Give this new crowd the turn of the one that it has split from."""
        if not self._scheduler.scans:
            self.scan_rank = -self._scheduler.next_serial()
        self._queue_for_next()


_NOBODY = Line("nothing")
