"""GPSS's order within an instant, for the processes of one model. SimPy keeps the time.

Whoever can move now stands in `ready`, by priority and then by rank. In a scan those that were
refused keep their rank, and one that the pass has gone by waits in `_passed` for the next pass.
"""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from functools import partial
from heapq import heapify, heappop, heappush
from typing import Any, Protocol
from warnings import warn

import simpy
from simpy.events import NORMAL, URGENT, Condition, Initialize, Interruption, Timeout

from ..core.arithmetic import as_time
from ..core.cell_types import Sizes
from ..core.errors import SimulationError, Stop
from ..core.limits import Limits
from ..entities.context import Context, RetryChain
from ..model.events import settle
from ..randomness.streams import Streams
from .roster import Roster
from .simpy_parts import (
    Entry,
    due_times,
    failure,
    parts_of,
    process_now,
    take_present,
    turn_clock_back,
)
from .stock import StockResources
from .timeouts import SHORT, Postponement, Sweeper, note_due_times

_CUT_SHORT = (
    "the run was interrupted in the middle of an instant, so its further figures would be wrong;"
    " make a new model, or clear() this one"
)
# A block may read many entities and change two, so each is only a part of a step.
_READS_PER_STEP, _READS_PER_CHANGE, _READS_PER_CHECK = 10, 4, 1000


class Ready(Protocol):
    """A process, or its request or condition that is to be tried again."""

    precedence: float
    rank: int
    is_ready: bool

    def take_turn(self) -> None: ...


class Turn(simpy.Event):
    """An event whose waiter moves with the event's priority."""

    precedence: float
    actor: Any

    def when_yielded(self) -> None:
        """Its process has begun to wait for it."""


class Dispatcher(Context):
    def __init__(
        self,
        model: Any,
        env: simpy.Environment,
        streams: Streams,
        limits: Limits,
        actor_class: type,
        change_of: Callable[[Dispatcher, RetryChain], simpy.Event],
    ) -> None:
        sizes = Sizes(model.dialect.typed_cells, partial(warn, category=RuntimeWarning))
        Context.__init__(self, model.dialect, limits, sizes, True)
        self.model, self.env, self.streams = model, env, streams
        self._queue: list[Any] = env._queue
        self.is_format_2: bool = model.runtime_format < 3
        """There a process is not always one transaction, and a few calls mean something else."""
        self.terminations, self._change_of = RetryChain("the termination count"), change_of
        self._stock, self.sweeper = StockResources(), Sweeper(env)
        self.roster, self._actor_class = Roster(self, actor_class), actor_class
        self._most_steps = limits.steps
        self._ties = streams[self.dialect.ties_stream] if self.dialect.ties_stream else None
        self.serials = itertools.count(1)
        self._is_running = False
        self._forget()

    def _forget(self) -> None:
        self.epoch = self._instant = self.env.now
        """The environment's time at the model's clock 0."""
        self.reset_at = 0.0
        self.meetings: dict[tuple[object, object], Any] = {}
        self.ready: list[tuple[float, int, Ready]] = []
        self._passed: list[tuple[float, int, Ready]] = []
        self.starting: deque[Any] = deque()
        """New processes, which move as soon as their starter has paused."""
        for chain in (self.clock, self.passes, self.terminations):
            chain.waiters.clear()
        self.active: Any = None
        self.steps = self._mark = self._reads_left = self._steps_in_place = 0
        self._place: object = None
        self.restarts = self.must_collect = self._pauses = False
        self._kick: simpy.Event | None = None
        self._cut_short_at: float | None = None
        self._is_slow = self.scans
        """Whether even a process that is alone in its instant has to line up."""

    @property
    def now(self) -> float:
        return self.env._now - self.epoch

    def look(self) -> float:
        return self.env._now - self.epoch

    def mark_reset(self) -> None:
        self.reset_at, self.steps = self.look(), 0

    def ends_at_clear(self) -> bool:
        return self.active is not None and not self.active.outlasts_clear

    def test(self, condition: Callable[[], object]) -> object:
        """Evaluate a waiting condition. `reads` then has what it has read."""
        self.reads, self.recording = [], True
        try:
            return condition()
        finally:
            self.recording = False

    def begin_visit(self, entity: object, visitor: object, actor: Any, units: int) -> None:
        if self.visits is not None:
            self.visits.begin(entity, visitor, actor.number if actor else 0, units, self.look())

    def end_visit(self, entity: object, visitor: object, actor: Any, units: int) -> None:
        if self.visits is not None:
            number, parent = (actor.number, actor.assembly_set) if actor else (0, 0)
            self.visits.end(entity, visitor, number, parent, units, self.look())

    def next_change(self, chain: RetryChain) -> Any:
        return self._change_of(self, chain)

    def since(self, time: float) -> float:
        self.note(self.clock)
        self.count_read()
        return as_time(self.env.now - self.epoch - time)

    # What the model's code leaves on SimPy's schedule

    def mark(self) -> None:
        """Whatever is started from here on is the model's, up to the next `collect`."""
        self._mark = next(self.env._eid)

    def collect(self) -> None:
        """Take over what the model's code has just left on SimPy's schedule for this instant."""
        queue = self._queue
        last, self.must_collect, others = NORMAL if self.must_collect else URGENT, False, []
        while queue and queue[0][1] <= last and queue[0][0] <= self.env._now:
            _, _, serial, event = entry = heappop(queue)
            if type(event) is Initialize and serial > self._mark:
                self.starting.append(self.roster.adopt(event.callbacks[0].__self__, self.active))  # type: ignore[attr-defined]
                if not self._is_running:
                    self.kick()
            else:
                others.append(entry)
        if others:
            self._sort_out(others)

    def _sort_out(self, entries: list[Entry]) -> None:
        """Deliver the interrupts and conditions that are the model's, and put the rest back."""
        taken = []
        for entry in entries:
            if self._is_models(entry):
                taken.append(entry[3])
            else:
                heappush(self._queue, entry)
        for event in taken:
            if type(event) is not Interruption:
                process_now(event)
            elif event.process.is_alive:
                event.process.interrupt(event.value.cause)  # type: ignore[union-attr]

    def _is_models(self, entry: Entry) -> bool:
        if type(event := entry[3]) is Interruption:
            return entry[2] > self._mark and type(event.process.target) is Initialize
        is_condition = isinstance(event, Condition)
        return is_condition and len(event.callbacks) == 2 and bool(self._waiter_of(event))

    def _waiter_of(self, event: simpy.Event) -> Any:
        return (
            self.roster.own(getattr(event.callbacks[-1], "__self__", None))
            if event.callbacks
            else None
        )

    # Who can move

    def behind(self, ready: Ready) -> None:
        """Let it move after the others of its priority."""
        ready.rank = rank = next(self.serials)
        if self.scans and self._has_passed(ready):
            self.restarts = True
        ready.is_ready = True
        heappush(self.ready, (-ready.precedence, rank, ready))
        if not self._is_running:
            self.kick()

    def set_out(self, actor: Any) -> None:
        """Give it a turn that follows at once on another, unless a higher priority is ready."""
        if self.lets_go_on(actor):
            actor.take_turn()

    def waits_for(self, actor: Any, event: Any) -> bool:
        """Whether the process must pause for what it has yielded. If so, it listens to that."""
        if len(self._queue) > SHORT and isinstance(event, (Timeout, Condition)):
            note_due_times(self.env, parts_of(event))
        self.collect()
        if isinstance(event, Timeout):
            return self._waits_out(actor, event)
        actor.precedence = actor.own_priority
        if isinstance(event, Turn):
            actor.precedence = event.precedence if event.actor is actor else actor.precedence
        elif not isinstance(event, simpy.Event):
            message = (
                f"the process has yielded {event!r}, which is no event; `yield from` runs a method"
            )
            actor.go_on_with(failure(self.env, Stop(message)))
            return False
        elif event.callbacks is None and type(event) is self._actor_class:  # as at an ASSEMBLE
            self.behind(actor)
            return True
        else:
            self._stock.notice(parts_of(event))
        if event.callbacks is None:
            return False
        event.callbacks.append(actor.resume)
        if isinstance(event, Turn):
            event.when_yielded()
        elif actor.suspended_by and not event.triggered:
            actor.stop_parts()
        elif event.triggered and isinstance(event, Condition):
            self.must_collect = True
            self.collect()
        return True

    def _waits_out(self, actor: Any, timeout: Any) -> bool:
        is_stated = type(timeout) is not Timeout and hasattr(timeout, "precedence")
        actor.precedence = timeout.precedence if is_stated else actor.own_priority
        if timeout.callbacks is None:
            return False
        if timeout._delay and actor.suspended_by:
            actor.put_off(timeout)
            return True
        if actor.on_admission:
            actor.admit()
        if not actor.number and actor.is_source:
            actor.number = next(self.roster.numbers)
            self.roster.by_number[actor.number] = actor
        if timeout._delay:
            timeout.callbacks.append(actor.resume)
            return True
        # An ADVANCE of no time is no pause, but an arrival after no time has to line up.
        actor.go_on_with(settle(self.env.event(), timeout.value))
        if actor.is_source or actor.origin is None or self.is_format_2:
            self.behind(actor)
        return actor.is_ready  # type: ignore[no-any-return]

    def lets_go_on(self, actor: Any) -> bool:
        """False if a higher priority overtakes it, after which it moves before its equals."""
        is_lower = bool(self.ready) and -self.ready[0][0] > actor.precedence
        if is_lower and self.dialect.overtakes and not actor.is_source:
            actor.is_ready = True
            heappush(self.ready, (-actor.precedence, -next(self.serials), actor))
            return False
        self.check_progress(1)
        return True

    def retry(self, ready: Ready) -> None:
        """Let one that was refused try again."""
        if not self.scans:
            self.behind(ready)
            return
        ready.is_ready = True
        line = self._passed if self._has_passed(ready) else self.ready
        heappush(line, (-ready.precedence, ready.rank, ready))
        self.kick()

    def withdraw(self, ready: Ready) -> None:
        ready.is_ready = False
        for line in (self.ready, self._passed):
            line[:] = [entry for entry in line if entry[2] is not ready]
            heapify(line)

    def _has_passed(self, ready: Ready) -> bool:
        active = self.starting[0] if self.starting else self.active
        if self.restarts or active is None:
            return False
        return (-ready.precedence, ready.rank) < (-active.precedence, active.rank)

    def kick(self) -> None:
        """Have SimPy call `run` within this instant."""
        if self._kick is None and not self._is_running:
            self._kick = self.env.timeout(0)
            self._kick.callbacks.append(self._run_kicked)

    def _run_kicked(self, _event: simpy.Event) -> None:
        self._kick = None
        self.run(None)

    # The loop

    def run(self, due: Any) -> None:
        """Move all who can, from SimPy's callback for a timeout of the process `due`, or a kick."""
        env, ready, starting = self.env, self.ready, self.starting
        self._is_running, self._mark = True, next(env._eid)
        was_acting, self.acting = self.acting, True
        try:
            now, queue = env._now, self._queue
            if due is not None:
                due.due_at = now - self.epoch
            is_alone = now != self._instant and not (ready or starting or self.clock.waiters)
            if is_alone and due and not self._is_slow and (not queue or queue[0][0] > now):
                self._instant, self.steps, due.rank = now, 0, next(self.serials)
            else:
                self._line_up(due)
                due = self._next()
            while due is not None:
                due.take_turn()
                while starting:
                    self.set_out(starting.popleft())
                due = self._next() if ready or self.scans else None
            if queue and not queue[0][3].callbacks:
                self.sweeper.sweep_front()
        except BaseException as error:
            if not isinstance(error, Exception):
                self._cut_short(self.now)
            raise
        finally:
            self.roster.last_active = self.active or self.roster.last_active
            self._is_running, self.acting = False, was_acting
            self.active = env._active_proc = None
            if ready or self._pauses or starting:
                self._leave_unfinished()

    def pause(self) -> None:
        """Go back to SimPy once the active process has paused, before anyone else moves."""
        self._pauses = self._is_running

    def _leave_unfinished(self) -> None:
        self._pauses = False
        if self.ready or self._passed or self.starting:
            self.kick()

    def _cut_short(self, clock: float) -> None:
        self._cut_short_at, self._is_slow = as_time(clock), True

    def _line_up(self, due: Any) -> None:
        """Make ready all who can move in this instant."""
        env = self.env
        if self._cut_short_at is not None:
            raise SimulationError(_CUT_SHORT, clock=self._cut_short_at)
        if self.starting:
            self._start_new()
        if is_new_instant := env._now != self._instant:
            self._instant, self.steps = env._now, 0
            if self.ready:
                self._check_none_left_behind()
            if self.clock.waiters:
                self.restarts = True
                self.clock.wake()
        if self.scans:
            self._begin_pass()
        if due is not None or is_new_instant:
            self._admit_due(due)

    def _next(self) -> Ready | None:
        if self.scans and self.restarts:
            self._begin_pass()
        if self._pauses or not (self.ready or (self._passed and self._has_last_pass())):
            return None
        self.restarts = False
        self.check_progress(1)
        first = heappop(self.ready)[2]
        first.is_ready = False
        return first

    def _check_none_left_behind(self) -> None:
        if self._kick is not None and self._kick not in due_times(self.env):
            self._cut_short(self.now)
            raise SimulationError(_CUT_SHORT, clock=self._cut_short_at)

    def _admit_due(self, first: Any) -> None:
        """All whose delays end now line up together, in World after a shuffle."""
        due = [] if first is None else [first]
        for timeout in take_present(self.env, self._is_sleep):
            due.append(self._waiter_of(timeout))
            due[-1].due_at, timeout.callbacks = self.now, None
        if self._ties is not None and len(tied := [each for each in due if each.origin]) > 1:
            due = [each for each in due if not each.origin]
            while tied:
                self.behind(tied.pop(self._ties.generator.below(len(tied))))
        for process in due:
            self.behind(process)

    def _is_sleep(self, entry: Entry) -> bool:
        event = entry[3]
        return (
            isinstance(event, Timeout)
            and len(event.callbacks) == 1
            and type(event.callbacks) is not Postponement
            and bool(self._waiter_of(event))
        )

    def _begin_pass(self) -> None:
        self.restarts = True
        while self._passed:
            heappush(self.ready, self._passed.pop())
        if self.passes.waiters:
            self.passes.wake()

    def _has_last_pass(self) -> bool:
        """Without a later instant to retry them in, those that were passed get a pass now."""
        if any(process.is_asleep for process in self.roster.live):
            return False
        self._begin_pass()
        return True

    def _start_new(self) -> None:
        while self.starting:
            self.set_out(self.starting.popleft())
        self.active = None

    def prime(self) -> None:
        """Let new processes take their first turn, in which a source draws its first interval."""
        if self._is_running or not self.starting:
            return
        outer, was_acting = self.env.active_process, self.set_acting(True)
        self.mark()
        try:
            self._start_new()
        finally:
            self.active, self.env._active_proc, self.acting = None, outer, was_acting

    def check_progress(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self._most_steps:
            self.limits.check("steps", self.steps, "the clock never moves")

    def count_read(self) -> None:
        """A loop that never yields shows itself only in what it reads and changes."""
        self._reads_left -= 1
        if self._reads_left < 0:
            self._check_spinning()

    def count_change(self) -> None:
        self._reads_left -= _READS_PER_CHANGE
        if self._reads_left < 0:
            self._check_spinning()

    def _check_spinning(self) -> None:
        """Only what a process does between two counted steps adds up."""
        self._reads_left, place = _READS_PER_CHECK, (self.env._now, self.steps)
        if place != self._place or not self._is_running:
            self._place, self._steps_in_place = place, 0
        else:
            self._steps_in_place += _READS_PER_CHECK // _READS_PER_STEP
            self.limits.check("steps", self._steps_in_place, "the clock never moves")

    def check_none_lost(self) -> None:
        """Ctrl-C between SimPy's taking an event and its callback would drop a process for good."""
        if self._is_running:
            return
        due = due_times(self.env)
        if self._kick is not None and self._kick not in due and self.env.now == self._instant:
            self._kick = None
            self.kick()
        if self._cut_short_at is None:
            sleeps = (process.target for process in self.roster.live if process.is_asleep)
            if any(timeout not in due for timeout in sleeps):
                self._cut_short(self._instant - self.epoch)
        if self._cut_short_at is not None and self.now > self._cut_short_at:
            raise SimulationError(_CUT_SHORT, clock=self._cut_short_at)

    def end_all(self, spared: tuple[Any, ...]) -> list[Any]:
        """For a CLEAR: end the model's processes and set the clock back. Returns the guests."""
        if self._kick is not None:
            self._kick.callbacks.clear()
        ending = {process: None for process in self.roster.live if not process.outlasts_clear}
        guests = [process for process in self.roster.live if process.outlasts_clear]
        self.ready.clear()
        self._is_running, was_acting = True, self.set_acting(True)
        try:
            for process in ending:
                process.meet_clear()
        finally:
            self._is_running, self.acting = False, was_acting
        turn_clock_back(self.env)
        self._forget()
        self.roster.clear()
        self._stock.clear(ending, spared)
        return guests
