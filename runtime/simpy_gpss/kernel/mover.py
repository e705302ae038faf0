# cython: overflowcheck=False
"""One transaction's life: how it enters blocks, waits, is woken and ends."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from types import GeneratorType
from typing import Any

from ..core import broken_rules, native
from ..core.arithmetic import Value, as_time, bounded
from ..core.errors import MissingYield, Stop
from ..core.parameters import Parameters, parameters_for
from ..entities.base import Entity
from ..randomness.streams import Stream
from .counts import CHECK_EVERY, PREEMPTED, RESUMED, BlockCount, Counts, Watchdog
from .lines import Line, Place, Waiter
from .scheduler import Action, Scheduler
from .signals import END, ONWARD, REST, Next, Redirect, Segment, Signal, check_segment

_CHECK_MASK = CHECK_EVERY - 1
_MISSING_RETURN = (
    "the transaction goes on after its end: a `return` is missing before `xact.terminate`"
)
_MOST_STORAGES = 15  # a producer enters without end, and others leave for it
_PAUSE = -inf  # the key of a STEP's or a STOP's turn, which comes at once in any dialect
_ENDED = Place("nothing: it has ended")


class Holder(Waiter):
    """Whatever can hold a facility or a storage's units: a transaction, or the host's process."""

    __slots__ = ("asks_to_preempt", "facilities_owned", "number")

    number: int
    facilities_owned: int
    """Kept up by the facilities."""
    asks_to_preempt: bool

    def admit(self) -> None:
        """It has been given what it waited for."""

    def note_entering(self, storage: Entity) -> None:
        """It has been given units of a storage."""


class Errand:
    """What a transaction must do on its next turn, before its code goes on."""

    def perform(self, xact: Mover) -> Any:
        """Returns what a yielded block would."""
        raise NotImplementedError

    def abandon(self, xact: Mover) -> None:
        """It is taken from where it waits."""


class _SetOut(Errand):
    def __init__(self, segment: Segment) -> None:
        self._segment = segment

    def perform(self, xact: Mover) -> Any:
        return xact.go_on_in(self._segment)


class _Send(Errand):
    """`take_turn` itself sends the value in."""

    def __init__(self, value: Any) -> None:
        self.value = value


class _Throw(Errand):
    def __init__(self, exception: BaseException) -> None:
        self._exception = exception

    def perform(self, xact: Mover) -> Any:
        return xact.throw_in(self._exception)


class Later(Errand):
    """A block that has been called, but is put off."""

    def __init__(self, block: Callable[[], Any]) -> None:
        self._block = block

    def perform(self, xact: Mover) -> Any:
        result = self._block()
        return result if xact.is_in_method() else xact.go_on_in(result)


_GO_ON = _Send(None)


class Population:
    """The live transactions of one model, and what they share."""

    def __init__(
        self, scheduler: Scheduler, counts: Counts, kind: type[Mover], runtime_format: int
    ) -> None:
        dialect = scheduler.dialect
        self.scheduler = scheduler
        self.counts = counts
        self.watchdog = Watchdog(scheduler, counts)
        self.shares_tests = runtime_format > 1
        """Whether the file marks conditions with side effects, so that one test of any other of the
        deck's may stand for all who wait on it."""
        self.yields_all = runtime_format > 2
        """Whether the file yields or returns each block, so that any can be put off."""
        self.advance_stream: Stream = scheduler.streams[dialect.advance_stream]
        self.transfer_stream: Stream = scheduler.streams[dialect.transfer_stream]
        self.parameters = parameters_for(scheduler.names, dialect.parameters_start_at_zero)
        self.name_numbers = scheduler.names.numbers
        self.counts_copies = dialect.counts_copies
        self.checks_sizes = dialect.typed_cells
        self.suspension = Place("the end of its preemption")
        self.outside: Any = None
        """The model's engine, for its data streams, trace and pauses."""
        self._kind = kind
        self._room = min(scheduler.limits.transactions, 2**53)
        self.size = self._last_number = 0
        self._newest: Mover | None = None
        self._by_number: dict[int, Mover] | None = None
        """Kept only from when a deck first asks for a transaction by its number."""

    def become(self, kind: type[Mover]) -> None:
        """Give all transactions, present and future, another class with the same fields."""
        self._kind = kind
        for xact in self.all():
            xact.__class__ = kind

    def check_room(self, more: int) -> None:
        if more > self._room - self.size:
            self.watchdog.check_room(self.size + more)

    def create(self, priority: float) -> Mover:
        if self.size >= self._room:
            self.check_room(1)
        kind = self._kind
        xact = kind.__new__(kind)
        self._last_number += 1
        xact.come_to_life(self, self._last_number, priority)
        self.size += 1
        xact.live_older = newest = self._newest
        if newest is not None:
            newest.live_newer = xact
        self._newest = xact
        if self._by_number is not None:
            self._by_number[xact.number] = xact
        return xact

    def remove(self, xact: Mover) -> None:
        older, newer = xact.live_older, xact.live_newer
        if older is not None:
            older.live_newer = newer
        if newer is None:
            self._newest = older
        else:
            newer.live_older = older
        xact.live_older = xact.live_newer = None
        self.size -= 1
        if self._by_number is not None:
            del self._by_number[xact.number]

    def all(self) -> list[Any]:
        """From the oldest to the newest."""
        found = []
        xact = self._newest
        while xact is not None:
            found.append(xact)
            xact = xact.live_older
        return found[::-1]

    def has_waiting_holder(self) -> bool:
        """Without one there can be no circular wait."""
        xact = self._newest
        while xact is not None and not xact.holds_and_waits():
            xact = xact.live_older
        return xact is not None

    def find(self, number: int) -> Any:
        if self._by_number is None:
            self._by_number = {xact.number: xact for xact in self.all()}
        return self._by_number.get(number)

    def clear(self) -> None:
        for xact in self.all():
            xact.leave_place()
        while (xact := self._newest) is not None:
            xact.delete()
        self._last_number = 0


class Mover(Holder):
    """A transaction without its blocks. Its code is a generator; `Population.create` makes one."""

    __slots__ = (
        "_answer",
        "_blocks",
        "_bound_for",
        "_cleared_in",
        "_generator",
        "_is_awaited",
        "_joined_at",
        "_joined_before",
        "_mark_time",
        "_parameters",
        "_population",
        "_queue",
        "_scheduler",
        "_storages",
        "_time_left",
        "_waited_in",
        "_was_delayed",
        "arrived_at",
        "assembly_set",
        "deadline_timer",
        "due_at",
        "in_block",
        "is_traced",
        "kept_operands",
        "live_newer",
        "live_older",
        "member_of",
        "next_errand",
        "origin",
        "suspended_by",
    )

    live_older: Mover | None
    _bound_for: int
    _joined_at: float

    def __init__(self) -> None:
        raise TypeError(
            "a transaction cannot be made directly; it comes from `generate`, `split` or `inject`"
        )

    def come_to_life(self, population: Population, number: int, priority: float) -> None:
        self.take_ticket(priority)
        self._population = population
        self._scheduler = scheduler = population.scheduler
        self.number = self.assembly_set = number
        self._blocks = population.counts.blocks
        self.in_block: BlockCount = population.counts.outside
        self._mark_time = scheduler.now
        self._waited_in = -1
        """The block in which it last waited, when it was `_bound_for` another."""
        self._cleared_in = -1
        """The TRANSFER that has just found its next block open."""
        self._time_left = -1.0
        """The rest of a delay that a preemption has cut short; negative without one."""
        if native.STARTS_BLANK:
            return
        self.live_newer: Mover | None = None
        self._generator: Any = None
        self._answer: Any = None
        """What its last block has answered, if that is no truth value."""
        self.origin: Any = None
        """Its source's `Origin`, while a warm-up watches that."""
        self.next_errand: Errand | None = None
        self.deadline_timer: Waiter | None = None
        """Ends its present wait, if that has a `within`."""
        self._parameters: Any = None
        self.suspended_by: tuple[Entity, ...] | None = None
        self.member_of: tuple[Entity, ...] | None = None
        self.facilities_owned = 0
        self._queue: Entity | None = None
        """The one that it joined last, at `_joined_at`."""
        self._joined_before: dict[Entity, float] | None = None
        self._storages: list[Any] | None = None
        """Those that it has entered and not left."""
        self.kept_operands: tuple[Any, ...] | None = None
        """Operands of its next block, which a TRANSFER has evaluated."""
        self.asks_to_preempt = self._was_delayed = self.is_traced = self._is_awaited = False

    def __repr__(self) -> str:
        return f"<transaction {self.number} in block {self.at}>"

    # What a model reads

    @property
    def at(self) -> int:
        """The number of the block that the transaction is in; 0 before its first."""
        return self.in_block.number

    @property
    def bound_for(self) -> int:
        """The number of the block that the transaction will try next, as far as is known."""
        return self._bound_for if self.has_waited_here else self.at + 1

    @property
    def has_waited_here(self) -> bool:
        """Whether the transaction has had to wait in its present block."""
        return self._waited_in == self.in_block.number

    @property
    def is_testing(self) -> bool:
        """Whether a condition that the transaction would wait on is being evaluated."""
        return self._scheduler.recording

    @property
    def has_ended(self) -> bool:
        """Whether the transaction has left the model."""
        return self.waits_in is _ENDED

    @property
    def priority(self) -> int:
        """The SNA PR: the transaction's priority, of which the higher goes first."""
        return int(self.precedence)

    @property
    def mark_time(self) -> float:
        """The clock at the transaction's arrival, or at its latest MARK."""
        return as_time(self._mark_time)

    @mark_time.setter
    def mark_time(self, time: float) -> None:
        self._mark_time = float(time)

    @property
    def age(self) -> float:
        """The SNA M1: the time since the transaction's arrival, or since its latest MARK."""
        return self._scheduler.since(self._mark_time)

    @property
    def p(self) -> Parameters:
        """The transaction's parameters, by name or number."""
        return self.own_parameters()  # type: ignore[no-any-return]

    def own_parameters(self) -> Any:
        if self._parameters is None:
            self._parameters = self._population.parameters()
        return self._parameters

    def parameter_key(self, parameter: Any) -> Any:
        """The key under which a parameter is about to be set."""
        if type(parameter) is str:
            if parameter not in self._population.name_numbers:
                parameter = parameter.upper()
                self._scheduler.names.number(parameter)
        elif parameter < 1:
            raise broken_rules.no_parameter(parameter)
        return parameter

    def set_parameter(self, parameter: Any, value: Value) -> None:
        key = self.parameter_key(parameter)
        native.store(self.own_parameters(), key, bounded(value))
        if self._population.checks_sizes and type(value) is int and not -128 <= value < 128:
            self._scheduler.sizes.check_parameter(key, value)

    def give_parameter(self, parameter: Any, value: Value) -> None:
        """Set a parameter from outside the model, to a value of any type."""
        parameters = self.own_parameters()
        parameters[self.parameter_key(parameters.key(parameter))] = value

    def stands_for(self) -> list[Any]:
        return [self]

    # Moving

    def enter_block(self, at: int) -> None:
        block = self._blocks[at]
        if block.watched or self.in_block.watched or self.waits_in is not None:
            block = self._announce_entry(at)
        self.in_block.exits += 1
        block.entries += 1
        self.in_block = block

    def _announce_entry(self, at: int) -> BlockCount:
        if self.waits_in is not None:
            raise Stop(_MISSING_RETURN) if self.waits_in is _ENDED else MissingYield()
        block = self._blocks[at or self.own_block()]
        if not at:
            self._population.watchdog.check_progress(1)
        self._population.counts.tell(self, self.in_block, block, True)
        return block

    def own_block(self) -> int:
        """The number of a block that is being called without `at`."""
        return self._population.counts.number_of_caller()

    def enter_fork(self, at: int) -> None:
        """Enter a block that can close a loop, and watch for one in which the clock stands still."""
        self.enter_block(at)
        if not self.in_block.entries & _CHECK_MASK:
            self._population.watchdog.check_progress()

    def take_turn(self) -> None:
        """Run until it waits, ends or is overtaken."""
        current, signal = self._scheduler.current, None
        while True:
            errand = self.next_errand
            if errand is not None:
                self.next_errand = None
                if type(errand) is _Send:
                    sent: _Send = errand
                    errand, signal = None, sent.value
            try:
                if errand is None:
                    signal = native.send(self._generator, signal)
                    while signal is None and current.first is None and self.next_errand is None:
                        signal = native.send(self._generator, None)
                else:
                    signal = errand.perform(self)
            except StopIteration as end:
                if errand is not None:
                    raise
                signal, self._generator = end, None
            except Redirect as redirect:
                self.next_errand = _SetOut(redirect.args[0])
                continue
            if signal is not None:
                if signal is REST:
                    return
                if type(signal) is StopIteration and (
                    self._generator is None or native.is_end(signal)
                ):
                    signal = self.go_on_in(native.result_of(signal))
                    if signal is REST:
                        return
                elif signal is END:
                    self.delete()
                    return
                elif signal is ONWARD:
                    signal = None
                    continue
                elif signal is self._answer:
                    self._answer = None
                elif type(signal) is not bool:
                    self._cleared_in = -1
                    if self.wait_for(signal) is REST:
                        return
                    signal = None
            if (
                current.first is not None
                and current.first.line_key < -self.precedence
                and (self._scheduler.overtakes or current.first.line_key == _PAUSE)
            ):
                if signal is not None and self.next_errand is None:
                    self.next_errand = _Send(signal)
                self._scheduler.ahead(self)
                return

    def go_on_in(self, flow: Next) -> Signal:
        """Go on in the method `flow`, and in those that it returns, up to one that yields."""
        self._generator = None
        while flow is not None:
            if flow is REST:
                if self.waits_in is self._scheduler.future:  # an ADVANCE has been returned
                    raise MissingYield
                return REST
            if not callable(flow):
                check_segment(flow)
            flow = flow(self)  # type: ignore[operator]
            if type(flow) is GeneratorType:
                self._generator = flow
                return None
        if self.waits_in is not _ENDED:
            self.finish()
        return REST

    def is_in_method(self) -> bool:
        return self._generator is not None

    def throw_in(self, exception: BaseException) -> Any:
        if self._generator is None:
            raise exception
        try:
            return self._generator.throw(exception)
        except StopIteration as end:
            return self.go_on_in(end.value)

    def send_next(self, value: Any) -> None:
        self.next_errand = _Send(value)

    def throw_next(self, exception: BaseException) -> None:
        self.next_errand = _Throw(exception)

    def head_for(self, at: int) -> None:
        self._waited_in = self.in_block.number
        self._bound_for = at

    def put_off(self, block: Callable[[], Any] | None, at: int) -> Signal:
        """Give up its turn before a block, and be the first to go on."""
        if self.waits_in is not None:
            self._announce_entry(at)
        if block is not None:
            self.next_errand = Later(block)
        self.head_for(at)
        self._scheduler.ahead(self)
        return REST

    def set_out(self, segment: Segment) -> None:
        """Go on in another method, behind its equals on the current chain."""
        if not callable(segment):
            check_segment(segment)
        is_fresh = self._generator is None
        self.next_errand = _SetOut(segment) if is_fresh else _Throw(Redirect(segment))
        self.head_for(self._population.counts.start_of(segment))
        self._scheduler.behind(self)

    def await_arrival(self, errand: Errand, at: int, time: float) -> None:
        self.next_errand = errand
        self._waited_in, self._bound_for = 0, at
        self._mark_time = time

    def come_from(self, origin: Any) -> None:
        self.origin = origin
        self.arrived_at = self.due_at = self._scheduler.now

    def inherit(
        self, block: BlockCount, assembly_set: int, mark_time: float, is_traced: bool
    ) -> None:
        """Make this new transaction a copy, in its parent's block and assembly set."""
        if block.watched:
            self._population.counts.tell(self, self.in_block, block, False)
        block.exits -= 1  # it is there without having entered
        self.in_block = block
        self.assembly_set = assembly_set
        self._mark_time = mark_time
        self.is_traced = is_traced

    # The host's part, which the bridge overrides

    def wait_for(self, event: object) -> Signal:
        """Wait for a SimPy event, which the transaction's code has yielded in place of a block."""
        raise NotImplementedError

    def announce_end(self) -> None:
        raise NotImplementedError

    def expect_end(self) -> None:
        self._is_awaited = True

    # Waiting

    def wait_in(self, place: Place) -> None:
        place.hold(self)

    def be_refused(self, at: int, line: Line, key: float, errand: Errand | None) -> Signal:
        """Wait in a line: behind equals, or in a scan with the transaction's present rank."""
        scheduler = self._scheduler
        line.add(self, key, self.scan_rank if scheduler.scans else scheduler.next_serial())
        self.next_errand = errand
        self._waited_in, self._bound_for = self.in_block.number, at
        self._was_delayed = True
        self._tell_wait(at)
        return REST

    def _tell_wait(self, cause: int) -> None:
        if self.in_block.watched and self._population.counts.on_wait is not None:
            self._population.counts.on_wait(self, cause)

    def sleep_until(self, time: float) -> None:
        self._scheduler.delay(self, float(time))
        self._scheduler.kick()

    def admit(self) -> None:
        """Enter the block that refused it, during another's release."""
        self.next_errand = _GO_ON if self.deadline_timer is None else _Send(self.meet_deadline())
        self.enter_block(self._bound_for)
        self._scheduler.behind(self)

    def answer_within(self, signal: Signal, within: float) -> Any:
        """True if the block has let it in; else the answer comes after its wait."""
        if not within >= 0:
            raise Stop(f"within= cannot be {within:g}; give a time from 0")
        if signal is None:
            return True
        # It comes last in its instant, so what is freed just then is still taken.
        self.deadline_timer = deadline = Action(self._miss_deadline, -inf)
        if within < inf:
            self._scheduler.delay(deadline, self._scheduler.now + float(within))
        return signal

    def _miss_deadline(self) -> None:
        self.leave_place()
        self.send_next(False)
        self._scheduler.behind(self)

    def meet_deadline(self) -> Any:
        """Its wait is over. Returns the block's answer: True if it had a deadline, else None."""
        timer = self.deadline_timer
        if timer is None:
            return None
        self.deadline_timer = None
        if timer.waits_in is not None:
            timer.waits_in.withdraw(timer)
        return True

    def is_owed_a_turn(self) -> bool:
        """Whether it has been given something that its code has not yet seen."""
        return self.waits_in is self._scheduler.current and self.next_errand is not None

    def clear_way(self, way: Any) -> Any:
        self._cleared_in = self.in_block.number
        self._answer = way
        return way

    def time_left(self) -> float | None:
        """The rest of its delay, if it is in one."""
        if self.waits_in is self._scheduler.future:
            return as_time(self.line_key - self._scheduler.now)
        return as_time(self._time_left) if self._time_left >= 0 else None

    def leave_place(self) -> None:
        """End the transaction's wait, and drop what it was about to do."""
        errand, self.next_errand = self.next_errand, None
        self._time_left = -1.0
        self.kept_operands = None
        self.meet_deadline()
        place, visits = self.waits_in, self._scheduler.visits
        if place is not None and place is not _ENDED:
            place.withdraw(self)
        if visits is not None:
            visits.give_up(self, self._scheduler.look())
        if errand is not None:
            errand.abandon(self)

    def redirect(self, segment: Segment, time_left_in: Any) -> None:
        """Send it to another method, from wherever it waits."""
        if time_left_in is not None:
            self.set_parameter(time_left_in, self.time_left() or 0)
        self.leave_place()
        self.set_out(segment)

    def describe_wait(self) -> str:
        if self.waits_in is self._population.suspension and self.suspended_by:
            return f"the end of its preemption at {self.suspended_by[0]}"
        return "its turn" if self.waits_in is None else self.waits_in.describe()

    # Preemption

    def suspend(self, facility: Entity) -> None:
        self.suspended_by = (*(self.suspended_by or ()), facility)
        future = self._scheduler.future
        if self.waits_in is future:
            self._time_left = self.line_key - self._scheduler.now
            future.withdraw(self)
            self._population.suspension.hold(self)
            self._tell_wait(PREEMPTED)

    def is_suspended_by(self, facility: Entity) -> bool:
        return self.suspended_by is not None and facility in self.suspended_by

    def unsuspend(self, facility: Entity) -> None:
        others = [other for other in self.suspended_by or () if other is not facility]
        self.suspended_by = tuple(others) or None
        if self.suspended_by or self.waits_in is not self._population.suspension:
            return
        scheduler, time_left = self._scheduler, self._time_left
        self._population.suspension.withdraw(self)
        self._tell_wait(RESUMED)
        self._time_left = -1.0
        if time_left > 0:
            scheduler.delay(self, scheduler.now + time_left)
            scheduler.kick()
        else:
            scheduler.behind(self)

    def go_on_unless_suspended(self) -> None:
        if self.suspended_by:
            self._population.suspension.hold(self)
            self._tell_wait(PREEMPTED)
        else:
            self._scheduler.behind(self)

    # Storages

    def note_entering(self, storage: Entity) -> None:
        held = self._storages
        self._storages = storage.alone if held is None else [*held[-_MOST_STORAGES:], storage]

    def note_leaving(self, storage: Entity) -> bool:
        """Returns whether it had entered."""
        held = self._storages
        if held is None or storage not in held:
            return False
        if len(held) == 1:
            self._storages = None
        else:
            place = held.index(storage)
            self._storages = held[:place] + held[place + 1 :]
        return True

    def storages_held(self) -> tuple[Entity, ...]:
        return tuple(self._storages or ())

    def holds_and_waits(self) -> bool:
        if not self.facilities_owned and self._storages is None:
            return False
        place = self.waits_in
        return place is not self._scheduler.current and place is not self._scheduler.future

    # Ending

    def check_may_end(self) -> None:
        if self.suspended_by and not self._scheduler.dialect.may_end_preempted:
            raise Stop(
                f"the transaction ends while preempted at {self.suspended_by[0]}; let it give that"
                " facility back first"
            )
        if self.facilities_owned and not self._scheduler.dialect.may_end_owning:
            raise Stop("the transaction ends while it owns a facility; RELEASE that first")

    def finish(self) -> None:
        if self.waits_in is not None:
            raise MissingYield
        self.waits_in = _ENDED
        block = self.in_block
        if block.watched:
            self._population.counts.tell(self, block, self._population.counts.outside, False)
        block.exits += 1
        if self.suspended_by or self.member_of:
            for entity in (self.suspended_by or ()) + (self.member_of or ()):
                entity.forget(self)
        self._population.remove(self)
        if self._is_awaited:
            self.announce_end()

    def delete(self) -> None:
        """End the transaction and unwind its code, so that a `with request()` in it lets go."""
        self.leave_place()
        generator, self._generator = self._generator, None
        if generator is not None and not generator.gi_running:
            try:
                generator.throw(Redirect(None))
            except (Redirect, StopIteration):
                pass
            self.leave_place()
        if self.waits_in is not _ENDED:
            self.finish()


class Outsider(Holder):
    """A process of the host's, which waits in the same lines as transactions."""

    def __init__(self, request: Any, priority: float) -> None:
        Waiter.__init__(self, priority)
        self.facilities_owned = 0
        self.number = 0  # the report's OWNER column
        self.asks_to_preempt = False
        self.request = request

    def admit(self) -> None:
        self.request.grant()

    def leave_place(self) -> None:
        if self.waits_in is not None:
            self.waits_in.withdraw(self)
