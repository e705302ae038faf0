"""The kernel's parts for one model, put together, and the changes that concern them all."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import inf
from typing import Any

import simpy
from simpy.core import EmptySchedule

from ..bridge.alarm import Alarm
from ..bridge.process import Transaction
from ..bridge.resources import Facility, Storage
from ..bridge.sharing import Sharing
from ..bridge.stepping import INTERRUPTS
from ..core.arithmetic import Value, whole
from ..core.cell_types import Sizes
from ..core.errors import SimulationError, Stop, catchable_as
from ..core.limits import Limits
from ..entities.statistics import Queue
from ..entities.stores import Group
from ..kernel.counts import Counts
from ..kernel.mover import Population
from ..kernel.scheduler import Scheduler
from ..kernel.signals import Segment
from ..kernel.source import Source
from ..kernel.user_chain import Chain
from ..model.engine import Engine, Origin
from ..model.entities import Entities
from ..model.recorded import RecordedArrivals, read_arrivals
from ..results import Results
from ..results.visits import Parameter, Visits
from .block_calls import Interceptor, Stated
from .diagnosis import Diagnosis
from .history import History
from .integration import Integrator
from .layout import Layout
from .own_blocks import OwnBlocks
from .pauses import Pauses
from .snapshot import block_sections
from .trace import Trace
from .waits import Waits

_WARNED: dict[Any, Any] = {}  # so that replications do not repeat a warning
_DECKS_ERRORS = (Stop, ArithmeticError, RecursionError, ValueError, AttributeError, NameError, TypeError)  # fmt: skip


class KernelEngine(Engine):
    def __init__(
        self,
        model: Any,
        given: simpy.Environment | None,
        seed: int | None,
        limits: Limits,
        includes: list[str],
        stated: Stated,
    ) -> None:
        deck_files = [model.deck, *includes, *{block.file for block in model.blocks}]
        super().__init__(model, seed, limits, deck_files)
        self.env = env = simpy.Environment() if given is None else given
        """Only for the runtime; all others get it from `alarm.share`."""
        self.alarm = Alarm(env, is_shared=given is not None)
        sizes = Sizes(self.dialect.typed_cells, self._warn)
        self.context = self.scheduler = scheduler = Scheduler(
            self.alarm, self.dialect, self.streams, limits, sizes
        )
        self.since = scheduler.since
        self.counts = counts = Counts(scheduler, model.blocks)
        self.population = Population(scheduler, counts, Transaction, model.runtime_format)
        self.entities = entities = Entities(scheduler, Facility, Storage, Queue, Chain, Group)
        self.sharing = Sharing(scheduler)
        self.layout = Layout(model, model.blocks, counts)
        self.interceptor = Interceptor(self.population)
        self.own_blocks = OwnBlocks(stated, model.blocks, counts, self.interceptor)
        self.pauses = Pauses(self.alarm, self.population, self.interceptor)
        self.runs = self.alarm.runs
        self.runs.on_end[self] = self._warn_of_no_start
        self._made_at = env.now
        self.trace = Trace(scheduler, counts, self.journal)
        self.history = History(scheduler, counts, entities)
        self.visits = Visits(self)
        self.diagnosis = Diagnosis(model, self.population, self.own_blocks.calls)
        self.integrator = Integrator(model, scheduler, self.send)
        self.population.outside = self
        self.alarm.attach(scheduler, self._check_for_deadlock, self._on_error)
        self._has_told_of_circle = False
        self._watch: simpy.Event | None = None

    @property
    def now(self) -> float:
        return self.scheduler.now

    @property
    def count(self) -> float:
        return self.scheduler.count

    @property
    def pause(self) -> str:
        return self.pauses.place

    def share(self, equipment: Any, resource: simpy.Resource) -> None:
        self.sharing.add(equipment, resource)

    def check_progress(self, steps: int) -> None:
        self.population.watchdog.check_progress(steps)

    def snapshot(self) -> Results:
        with self.callers_code(), self.integrator.previewed():
            self.scheduler.look()
            rows = block_sections(self.layout, self.own_blocks, self.population, self.entities)
            return self.results_with(rows, self.history.recording())

    def _warn(self, message: str) -> None:
        active: Any = self.scheduler.active
        block = self.counts.blocks[active.at if active else 0].row
        file, line = (block.file, block.line) if block else ("", 0)
        warnings.warn_explicit(
            message, RuntimeWarning, file or self.model.deck, line, registry=_WARNED
        )

    def waits(self) -> Waits:
        return Waits(self.population, self.entities)

    def warn_of_circular_wait(self, _event: object = None) -> None:
        """Once, when a run has ended although some of its transactions never can."""
        if self._has_told_of_circle or not self.population.has_waiting_holder():
            return
        if (circle := self.waits().circle()) is not None:
            self._has_told_of_circle = True
            warnings.warn_explicit(circle[1], RuntimeWarning, self.model.deck or "model", circle[0])

    def check_started(self) -> None:
        """For an environment that has moved in another way than by its `run`."""
        if self.env.now > self._made_at and self in self.runs.on_end:
            self.runs.on_end.pop(self)()

    def _warn_of_no_start(self) -> None:
        if self.layout.all_sources:
            message = (
                f"nothing was simulated in {type(self.model).__name__}: the environment ran, but"
                " the model moves only after `model.start()`, or in `model.run()`"
            )
            warnings.warn_explicit(message, RuntimeWarning, self.model.deck or "model", 0)

    # For the recording of visits

    def read(self, visitor: Any, parameters: Sequence[Parameter]) -> list[object]:
        if not visitor.number:  # a process of the host's
            return [None] * len(parameters)
        unset = 0 if self.dialect.parameters_start_at_zero else None
        return [visitor.p.get(parameter, unset) for parameter in parameters]

    # Whose code runs

    @contextmanager
    def acting(self, is_acting: bool) -> Iterator[None]:
        try:
            with super().acting(is_acting):
                yield
        except INTERRUPTS:
            self.runs.note_interrupt()
            raise

    def explain(self, error: Exception) -> SimulationError | None:
        return self.diagnosis.explain(error, None) if isinstance(error, _DECKS_ERRORS) else None

    def _on_error(self, error: Exception, active: object) -> None:
        xact = active if isinstance(active, Transaction) else None
        located = self.diagnosis.explain(error, xact)
        if xact is None or not xact.fail_with(catchable_as(error, located)):
            self.scheduler.halt()
            if located is error:
                raise error
            raise located from error

    def _check_for_deadlock(self) -> None:
        """Explain a deadlock to a caller of `env.run(model.start(n))`, once nobody else can act."""
        if not self.alarm.is_awaited():
            return
        if self.env.peek() == inf:
            if not self.ends_with_recorded(self.population.all()):
                raise self.diagnosis.deadlock()
            self.scheduler.rest()
        elif self._watch is None or self._watch.processed:
            self._watch = self.env.timeout(self.env.peek() - self.env.now)
            self._watch.callbacks.append(self._look_again)

    def _look_again(self, _event: simpy.Event) -> None:
        if self.scheduler.running and self.scheduler.is_idle():
            self._check_for_deadlock()

    # Starting, and starting anew

    def open(self, count: float, floor: float) -> simpy.Event:
        self.sharing.come_back()
        self.runs.on_end.pop(self, None)
        self.pauses.place = ""
        self.alarm.open()
        self.scheduler.set_count(count, floor)
        finished = self.alarm.expect_rest()
        self.sharing.step_aside_after(finished)
        self.prime()
        return finished

    def _step_until(self, count: float, floor: float, horizon: float) -> bool:
        finished = self.start(count, floor)
        try:
            with self.callers_code():
                cut_off = self.runs.drive(finished, max(horizon - self.scheduler.now, 0))
        except EmptySchedule:
            if not self.ends_with_recorded(self.population.all()):
                raise self.diagnosis.deadlock() from None
            cut_off = False
        finally:
            self.scheduler.rest()
        self.warn_of_circular_wait()
        return cut_off

    def all_sources(self) -> Sequence[Source]:
        return self.layout.all_sources

    def _read_arrivals(self, source: Source, frame: Any) -> RecordedArrivals:
        return read_arrivals(frame, type(self.model), self.layout.label_of(source), self.now)

    def origins(self) -> Sequence[Origin]:
        for source in self.layout.standing_sources():
            if source.origin is None:
                name = str(self.layout.standing.get(source.at) or f"block {source.at}")
                is_limited = source.limit is not None or source.recorded is not None
                source.origin = Origin(name, is_limited)
            source.origin.has_ended = source.coming is None
        return [source.origin for source in self.layout.standing_sources()]

    def sleepers(self, origin: Origin) -> list[tuple[Any, float]]:
        own = [xact for xact in self.population.all() if xact.origin is origin]
        own += (s.coming for s in self.layout.all_sources if s.origin is origin and s.coming)
        return [(xact, xact.line_key) for xact in own if xact.waits_in is self.scheduler.future]

    def hold(self, sleeper: Any) -> None:
        sleeper.mark_time -= sleeper.line_key
        sleeper.waits_in.withdraw(sleeper)

    def wake(self, sleeper: Transaction, time: float) -> None:
        self.scheduler.sync()
        sleeper.mark_time += time
        sleeper.due_at = time
        sleeper.sleep_until(time)

    def add_source(self, source: Source) -> None:
        source.read_arrivals = self._read_arrivals
        self.layout.all_sources.append(source)
        if self.has_started and self.scheduler.running:
            self.scheduler.sync()
            self.prime()
            self.scheduler.kick()

    def prime(self) -> None:
        with self.own_code():
            for source in self.layout.standing_sources():
                source.prime()

    def inject(self, label: str, priority: int, parameters: Mapping[Any, Value]) -> Transaction:
        segment = self.layout.entry(label)
        if not self.has_started:
            self.runs.on_end.pop(self, None)
            self.alarm.open()
        self.scheduler.sync()
        xact = self.send(segment, priority)
        for key, value in parameters.items():
            xact.give_parameter(key, value)
        return xact

    def send(self, segment: Segment, priority: int = 0) -> Transaction:
        xact: Any = self.population.create(whole(priority))
        xact.set_out(segment)
        return xact  # type: ignore[no-any-return]

    def reset(self) -> None:
        self.scheduler.mark_reset()
        self.visits.restart(self.scheduler.now)
        self.entities.reset()
        self._restart_counts()

    def clear(self, spared: tuple[Any, ...], keep_values: bool) -> None:
        scheduler = self.scheduler
        if scheduler.active is not None:
            raise Stop("a transaction cannot CLEAR its own model; call clear() between runs")
        scheduler.sync()
        self.visits.restart()
        self.pauses.place = ""
        self.entities.drop_own_outages()
        self.population.clear()
        self.visits.forget_transactions()
        scheduler.clear()
        self.alarm.realign()
        self.entities.clear(spared, keep_values)
        for source in self.layout.all_sources:
            source.clear()
        self._restart_counts()
        self.integrator.restart()
        if self.alarm.finished is not None or self.dialect.primes_at_clear:
            self.prime()
        scheduler.kick()

    def _restart_counts(self) -> None:
        self.wipes += 1
        self.counts.reset()
        self.population.watchdog.reset()
        self.history.restart()
