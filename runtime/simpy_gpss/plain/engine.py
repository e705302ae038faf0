"""The state of a plain model, and the steps of its runs."""

from __future__ import annotations

from contextlib import nullcontext
from copy import deepcopy
from functools import partial
from math import inf
from typing import Any

import simpy
from simpy.events import URGENT

from ..core.arithmetic import as_time
from ..core.errors import Deadlock, SimulationError, Stop
from ..core.limits import Limits
from ..model.engine import Engine
from ..model.entities import Entities
from ..model.owners_code import failing_line, shown_name
from ..model.warming import NO_TIMER, Advance, WarmUp
from ..results import Results
from ..results.visits import Visits
from . import simpy_parts
from .chains import Chain
from .entities import Entity, Formula, Matrix, Occupied, Queue, Savevalue, Stage, Switch, Table
from .resources import Facility, Storage
from .timers import Timer
from .visited import VisitedProcesses

_SECTIONS: dict[str, type[Entity]] = {
    "facilities": Facility,
    "storages": Storage,
    "queues": Queue,
    "tables": Table,
    "chains": Chain,
    "matrices": Matrix,
    "savevalues": Savevalue,
    "switches": Switch,
}
_EMPTY = ("groups", "numeric_groups", "blocks", "names", "current_events", "future_events")
_CHECK_EVERY = 1024  # steps


class PlainEngine(Engine):
    def __init__(self, model: Any, seed: int | None, limits: Limits, stage: Stage) -> None:
        super().__init__(model, seed, limits, [model.deck])
        self._stage, self._limits, self.names = stage, limits, stage.names
        self.since = lambda time: as_time(self.now - time)
        kinds = _SECTIONS | dict.fromkeys(
            ["functions", "variables", "groups", "numeric_groups"], Formula
        )
        self.entities = Entities(
            self.dialect,
            self.names,
            limits,
            **{n: (k.kind, partial(k, stage)) for n, k in kinds.items()},
        )
        self._counters: list[Entity] = []
        self._timers: list[Timer] = []
        self.visits = Visits(VisitedProcesses(self._has_moved, stage.log_visits_in))
        self._count, self._floor = inf, 0.0
        self._finished: simpy.Event | None = None
        self._tick: simpy.Event | None = None
        self._standing_at, self._steps = 0.0, 0

    @property
    def count(self) -> float:
        return self._count

    @property
    def reset_at(self) -> float:
        return self._stage.reset_at - self._stage.origin

    def prime(self) -> None:
        simpy_parts.start_new_processes(self._stage.env)

    def acting(self, is_acting: bool) -> nullcontext[None]:
        return nullcontext()

    @property
    def now(self) -> float:
        return self._stage.env.now - self._stage.origin

    def add_counter(self, counter: Entity) -> None:
        self._counters.append(counter)

    def _entities(self) -> list[Entity]:
        return [
            each for kind in self.entities.sections.values() for each in kind.all
        ] + self._counters

    def _has_moved(self) -> bool:
        occupied = (each for each in self._entities() if isinstance(each, Occupied))
        return self.now > 0 or any(each.entries or each.count_waiting() for each in occupied)

    def tick(self) -> simpy.Event:
        def announce(_step: simpy.Event) -> None:
            self._tick = None
            simpy_parts.announce(event, URGENT)

        if self._tick is None:
            self._tick = event = self._stage.env.event()
            simpy_parts.before_next_instant(event.env, announce)
        return self._tick

    # Limits and errors

    def check_progress(self, steps: int) -> None:
        now = self._stage.env.now
        self._steps = self._steps + steps if now == self._standing_at else 0
        self._standing_at = now
        self._limits.check("steps", self._steps, "the clock never moves")

    def explain(self, error: BaseException) -> SimulationError:
        while type(error.__cause__) is type(error):  # SimPy raises a copy
            error = error.__cause__ or error
        cause = str(error) if isinstance(error, Stop) else f"{type(error).__name__}: {error}"
        file, line = failing_line(error, type(self.model)) or ("", None)
        shown = shown_name(file) if file else None
        return SimulationError(cause, clock=as_time(self.now), python_file=shown, python_line=line)

    def _describe_waits(self) -> str:
        waits = sorted(self._entities(), key=lambda entity: -entity.count_waiting())[:8]
        return "".join(
            f"\n  {n} waiting for {each}" for each in waits if (n := each.count_waiting())
        )

    # Running

    def open(self, count: float, floor: float) -> simpy.Event:
        self._count, self._floor, self._finished = count, floor, self._stage.env.event()
        return self._finished

    def count_down(self, count: float) -> None:
        self._count -= count
        if self.count <= self._floor and self._finished is not None:
            simpy_parts.fire(self._finished, simpy_parts.FIRST)
            self._finished = None

    def advance(self, count: float, floor: float, horizon: float) -> bool:
        env = self._stage.env
        if env.active_process is not None:
            raise RuntimeError("inside a process, use `yield model.start(n)` to run a model")
        finished, steps = self.start(count, floor), _CHECK_EVERY
        with self.own_code():
            while not simpy_parts.take_steps(env, finished, self._stage.origin + horizon, steps):
                self.check_progress(steps)
                entities = self._entities()
                alive = simpy_parts.count_scheduled(env) + sum(e.count_waiting() for e in entities)
                self._limits.check("transactions", alive, "processes pile up")
                steps = _CHECK_EVERY + 8 * len(entities)
        if not finished.processed and horizon == inf:
            cause = f"nothing is left to happen, and the termination count is {self.count:g}"
            raise Deadlock(cause + self._describe_waits(), clock=as_time(self.now))
        return not finished.processed

    def add_timer(self, timer: Timer) -> None:
        self._timers.append(timer)
        timer.start()

    def warm_up(self, warmup: WarmUp, count: float, advance: Advance) -> bool:
        timers = [timer for timer in self._timers if timer.step > 0 and count < inf]
        if count == 1 and not timers:
            raise SimulationError(NO_TIMER)
        held = [timer for timer in timers if timer.limit < inf or timer.step >= count]
        for timer in held:
            timer.stop()
        if warmup.count and held and len(held) == len(timers):
            first = min(held, key=lambda timer: timer.length / timer.step)
            warmup = warmup.as_periods(first.length, first.step)
        advance(warmup)
        for timer in timers:
            timer.start()
        return bool(timers)

    def reset(self) -> None:
        self.wipes, self._steps = self.wipes + 1, 0
        self._stage.mark_reset()
        self.visits.restart(self.now)
        for entity in self._entities():
            entity.reset()
            entity.wake()

    def clear(self, spared: tuple[Any, ...], keep_values: bool) -> None:
        if self._stage.env.active_process is not None:
            raise Stop("a process cannot CLEAR its own model")
        self.wipes, self._steps = self.wipes + 1, 0
        self._tick = self._finished = None
        self._timers.clear()
        self.visits.restart()
        self.visits.forget_transactions()
        self._stage.move_to(simpy.Environment())
        for entity in self._entities():
            is_value = isinstance(entity, Savevalue | Matrix) and entity.kind != "counter"
            if entity in spared or (keep_values and is_value):
                entity.drop_watchers()
            else:
                entity.clear()

    def snapshot(self) -> Results:
        stage, names = self._stage, deepcopy(self._stage.names)
        rows: dict[str, list[Any]] = {section: [] for section in _EMPTY}
        for section, registry in self.entities.sections.items():
            numbered = sorted(
                (each.number_in(names), i, each) for i, each in enumerate(registry.all)
            )
            rows[section] = [{"name": e.name or n, "number": n, **e.row()} for n, _, e in numbered]
        rows["streams"] = self.streams.rows()
        start, now = as_time(stage.reset_at - stage.origin), as_time(self.now)
        return Results(
            type(self.model).__name__,
            stage.dialect,
            start,
            now,
            rows,
            visit_record=self.visits.record(),
        )
