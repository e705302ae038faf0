"""The state of a plain model, and the steps of its runs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeGuard

import simpy
from simpy.core import StopSimulation

from ..core import Row
from ..core.arithmetic import as_time
from ..core.errors import Deadlock, ParameterError, SimulationError, Stop
from ..core.limits import Limits
from ..entities.base import Entity
from ..model.engine import Engine, Origin
from ..model.entities import Entities
from ..model.events import timeout_at
from ..model.owners_code import failing_line, shown_name
from ..model.recorded import Sources
from ..results import Results
from ..results.visits import Parameter, Visits
from .actor import Actor, running_methods
from .chains import Chain
from .conditions import Change
from .dispatcher import Dispatcher
from .entities import Counter, Group, Queue
from .equipment import Requested
from .facility import Facility
from .sharing import PlainShare
from .simpy_parts import due_times, run_until
from .sources import UNSET, Schedule, Source
from .storage import Storage

_OF_BLOCKS = ("blocks", "names", "current_events", "future_events")
_SHOWN_WAITS = 8


class PlainEngine(Engine):
    def __init__(
        self,
        model: Any,
        given: simpy.Environment | None,
        seed: int | None,
        limits: Limits,
        includes: list[str],
    ) -> None:
        super().__init__(model, seed, limits, [model.deck, *includes])
        self.env = simpy.Environment() if given is None else given
        self._owns_env = given is None
        dispatcher = Dispatcher(model, self.env, self.streams, limits, Actor, Change.of)
        self.context = self.dispatcher = dispatcher
        self.since, self.roster = dispatcher.since, dispatcher.roster
        self.entities = Entities(dispatcher, Facility, Storage, Queue, Chain, Group)
        self.counters: list[Counter] = []
        self.visits = Visits(self)
        self._unseen: dict[Parameter, bool] = {}
        """For each parameter that the visits ask for, whether no process has had it."""
        self._sources: list[Source] = []
        """They start anew after each CLEAR."""
        self._from_begin: list[Source] = []
        """Those of them that a CLEAR drops, since `begin` adds them again."""
        self._watch: simpy.Event | None = None

    @property
    def now(self) -> float:
        return self.dispatcher.now

    @property
    def count(self) -> float:
        return self.roster.count

    def share(self, equipment: Any, resource: simpy.Resource) -> None:
        PlainShare(equipment, resource)

    # Whose code runs

    @contextmanager
    def taking_over(self) -> Iterator[None]:
        """The processes that are started meanwhile become the model's, in format 2 as sources."""
        dispatcher = self.dispatcher
        dispatcher.mark()
        lasting = len(self._sources)
        yield
        self._from_begin += self._sources[lasting:]
        known = len(dispatcher.starting)
        dispatcher.collect()
        for process in [*dispatcher.starting][known:] if dispatcher.is_format_2 else ():
            process.become_source(process.name)

    # Sources

    def add_source(self, schedule: Schedule, label: str) -> None:
        if self.dispatcher.is_format_2:  # its sources start in the order of the file
            self.env.process(schedule.arrivals())
            return
        wish, taken = (label or schedule.name).upper(), {each.label for each in self._sources}
        label = next(
            each for n in itertools.count(1) if (each := wish + f"_{n}" * (n > 1)) not in taken
        )
        self._sources.append(
            source := Source(self.dispatcher, label, schedule, self._watch_for_end)
        )
        source.begin()

    def all_sources(self) -> Sequence[Source]:
        return self._sources

    def sources(self) -> Mapping[str, Source]:
        if self.dispatcher.is_format_2:
            raise ParameterError(
                "this file does not name its sources, since an earlier release wrote it;"
                " translate the deck again"
            )
        return Sources((source.label, source) for source in self._sources)

    def _watch_for_end(self) -> None:
        """End `env.run(model.start(n))` when the recorded arrivals have left and nobody can act."""
        self._look_at(self.env.now)

    def _look_at(self, time: float) -> None:
        self._watch = timeout_at(self.env, time)
        # A bound method would look like the wait of one of the model's processes.
        self._watch.callbacks.append(partial(self._look_for_end))

    def _look_for_end(self, watch: simpy.Event) -> None:
        finished = self.roster.finished
        is_awaited = finished is not None and StopSimulation.callback in finished.callbacks
        if watch is not self._watch or finished is None or not is_awaited:
            return
        if self.env.peek() < inf:
            self._look_at(self.env.peek())
        elif self.ends_with_recorded(self.roster.live):
            self.roster.finished = None
            finished.succeed()

    def explain(self, error: BaseException) -> SimulationError:
        while type(error.__cause__) is type(error):  # SimPy raises a copy
            error = error.__cause__ or error
        cause = str(error) if isinstance(error, Stop) else f"{type(error).__name__}: {error}"
        file, line = failing_line(error, type(self.model)) or ("", None)
        shown = shown_name(file) if file else None
        return SimulationError(cause, clock=as_time(self.now), python_file=shown, python_line=line)

    def check_progress(self, steps: int) -> None:
        self.dispatcher.check_progress(steps)

    # Running

    def open(self, count: float, floor: float) -> simpy.Event:
        self.dispatcher.check_none_lost()
        self.roster.count, self.roster.floor = count, floor
        self.roster.finished = finished = self.env.event()
        self.prime()
        self.dispatcher.kick()
        if any(source.recorded for source in self._sources):
            self._watch_for_end()
        return finished

    def prime(self) -> None:
        self.dispatcher.prime()

    def read_count(self) -> float:
        self.dispatcher.note(self.dispatcher.terminations)
        return self.roster.count

    def _step_until(self, count: float, floor: float, horizon: float) -> bool:
        with self.own_code():
            finished = self.start(count, floor)
            with self.acting(False):
                run_until(self.env, finished, self.dispatcher.epoch + horizon, self.limits)
        self.roster.finished = None
        if not finished.processed and horizon == inf:
            if self.ends_with_recorded(self.roster.live):
                return False
            cause = f"nothing is left to happen, and the termination count is {self.roster.count:g}"
            cause += self._describe_waits() or "; lower the count of START, or add a timer"
            raise Deadlock(cause, clock=as_time(self.now))
        return not finished.processed

    def _describe_waits(self) -> str:
        entities = [*self.entities.all(), *self.counters]
        waits = sorted(entities, key=lambda entity: -entity.count_waiting())[:_SHOWN_WAITS]
        return "".join(
            f"\n  {n} waiting for {each}" for each in waits if (n := each.count_waiting())
        )

    def origins(self) -> Sequence[Origin]:
        return self.roster.origins

    def sleepers(self, origin: Origin) -> list[tuple[Any, float]]:
        due, epoch = due_times(self.env), self.dispatcher.epoch
        own = (each for each in self.roster.live if each.origin is origin)
        return [(each, due[each.target] - epoch) for each in own if each.is_asleep]

    def hold(self, sleeper: Actor) -> None:
        sleeper.hold()

    def wake(self, sleeper: Actor, time: float) -> None:
        sleeper.wake_at(time)

    def reset(self) -> None:
        self.wipes += 1
        self.dispatcher.mark_reset()
        self.visits.restart(self.now)
        self.entities.reset()
        for counter in self.counters:
            counter.reset()

    def clear(self, spared: tuple[Any, ...], keep_values: bool) -> None:
        if not self._owns_env:
            raise SimulationError(
                "CLEAR sets the environment's clock back, so a plain model that does it cannot be"
                " given an `env`; use the model's own, or make a new model for each run"
            )
        if self.env.active_process is not None:
            raise Stop("a process cannot CLEAR its own model; call clear() between runs")
        self.wipes, self.roster.finished = self.wipes + 1, None
        self.visits.restart()
        self.entities.drop_own_outages()
        guests = self.dispatcher.end_all(spared)
        equipment = (each for each in self.entities.all() if isinstance(each, Requested))
        hosts = {request.proc: None for each in equipment for request in each.queue}
        self.visits.forget_transactions()
        for entity in (*self.entities.all(), *self.counters):
            entity.waiters.clear()
        self.entities.clear(spared, keep_values)
        for counter in self.counters:
            counter.clear()
        self._sources = [source for source in self._sources if source not in self._from_begin]
        self._from_begin = []
        for source in self._sources:
            source.begin()
        for guest in guests:
            guest.meet_clear()
        for host in hosts:  # or it would wait for ever, in a line that is gone
            if type(host) is simpy.Process and host.is_alive:
                host.interrupt("CLEAR")

    def snapshot(self) -> Results:
        self.dispatcher.check_none_lost()
        with self.callers_code():
            rows: dict[str, list[Row]] = {section: [] for section in _OF_BLOCKS}
            return self.results_with(rows, with_unused=self.dispatcher.is_format_2)

    # Recording visits

    def read(self, visitor: object, parameters: Sequence[Parameter]) -> list[object]:
        """A visit opens while its process runs, so its variables are on the stack."""
        actor = self.roster.own(self.env.active_process)
        scopes = [{**actor.p} if actor else {}, *running_methods(self.model)]
        scopes += [actor.kept] if actor and actor.kept else []
        held = (value for scope in scopes for value in scope.values())
        scopes += [each._asdict() for each in held if _is_record(each)]
        values = [_look_up(parameter, scopes, self.model.deck_names) for parameter in parameters]
        for parameter, value in zip(parameters, values, strict=True):
            self._unseen[parameter] = self._unseen.get(parameter, True) and value is None
        unset = 0 if self.dialect.parameters_start_at_zero and actor else None
        return [unset if value is None else value for value in values]

    def check_visit_parameters(self) -> None:
        if unseen := [name for name, is_unseen in self._unseen.items() if is_unseen]:
            raise ParameterError(
                f"no process has had a parameter or variable {unseen[0]} at any visit, so its"
                " column would be blank; give the name that it has in the Python"
            )


def _is_record(value: object) -> TypeGuard[NamedTuple]:
    return isinstance(value, tuple) and hasattr(value, "_asdict")


def _look_up(
    parameter: Parameter, scopes: list[Mapping[Any, object]], renamed: Mapping[str, str]
) -> object:
    name = parameter.lower() if isinstance(parameter, str) else f"p{parameter}"
    own = renamed.get(name.upper())
    spellings = (own, parameter) if own else (parameter, name, f"{name}_", f"_{name}")
    for scope in scopes:
        for each in spellings:
            if each in scope and not _is_record(value := scope[each]) and value is not UNSET:
                # A variable may hold an entity in place of its number.
                return value.number if isinstance(value, Entity) else value
    return None
