"""The base class of every generated model."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from typing import Any, ClassVar

import simpy
from simpy.core import EmptySchedule
from simpy.events import URGENT

from . import diagnosis
from .arithmetic import EXACT, Value, whole
from .control import Control
from .entities.base import Entity
from .errors import FormatError, Halt, ParameterError, SimulationError, Stop
from .history import History
from .limits import Limits
from .results import Results
from .scheduling.signals import REST, Segment, Signal
from .snapshot import snapshot
from .source import Source
from .trace import Trace
from .transaction import Transaction

FORMAT = 1
"""The newest format of generated files that this runtime runs."""
_NO_WARMUP: tuple[int, float] = (0, 0)


def require_format(needed: int) -> None:
    """Refuse a generated file that needs a newer runtime."""
    if needed > FORMAT:
        raise FormatError(
            f"this model needs runtime format {needed}, and the installed simpy_gpss has "
            f"format {FORMAT}: upgrade gpss2simpy"
        )


class Model(Control):
    """A GPSS model in a SimPy environment.

    Without a `seed`, a vendor's dialect uses that vendor's random numbers. Other keywords are the
    parameters of `setup`.
    """

    runtime_format: ClassVar[int] = FORMAT

    def __init_subclass__(cls) -> None:
        require_format(cls.runtime_format)

    def __init__(
        self,
        env: simpy.Environment | None = None,
        seed: int | None = None,
        *,
        limits: Limits | None = None,
        **parameters: Value,
    ) -> None:
        if seed is not None and (seed != int(seed) or seed < 0):
            raise ParameterError(f"the seed must be a whole number from 0, not {seed}")
        env = simpy.Environment() if env is None else env
        super().__init__(env, seed if seed is None else int(seed), limits or Limits())
        self.trace = Trace(self._scheduler)
        self.history = self._history = History(self)
        self.reports: list[Results] = []
        """The results of each START without NP, and of each REPORT."""
        self.on_report: Callable[[Results], object] = self.reports.append
        self._latest: Results | None = None
        self._started = self._wiped = False
        self._passing_error: Exception | None = None
        """One that a process of the caller's has raised, which is not the deck's to explain."""
        self._horizon = inf
        self._warmup = _NO_WARMUP
        self._scheduler.explain = partial(diagnosis.explain, self._scheduler)
        self._scheduler.on_idle = self._check_for_deadlock
        keywords = self._keywords(parameters)
        with self._located():
            try:
                self.setup(**keywords)
            except Halt:
                raise Stop("a definition cannot end the run") from None

    def setup(self, *arguments: Any, **parameters: Any) -> None:
        """Define the entities and the GENERATE blocks."""

    def commands(self, *arguments: Any, **keywords: Any) -> None:
        """The deck's START and the commands around it. `count` is the last START's."""

    @classmethod
    def parameters(cls) -> dict[str, Value]:
        """The keywords that the model takes, with their defaults."""
        _, *declared = inspect.signature(cls.setup).parameters.values()
        return {p.name: p.default for p in declared if p.default is not p.empty}

    @classmethod
    def _keywords(cls, given: Mapping[str, Value]) -> dict[str, Value]:
        known, keywords = cls.parameters(), {}
        for name, value in given.items():
            spellings = (name, *(name.lower() + end for end in ("", "_", "_initial", "_capacity")))
            if (keyword := next((s for s in spellings if s in known), None)) is None:
                listed = ", ".join(known) or "none"
                raise ParameterError(f"unknown parameter {name}; the model has: {listed}")
            if isinstance(value, str) and isinstance(known[keyword], int | float):
                raise ParameterError(f"parameter {name} takes a number, not {value!r}")
            keywords[keyword] = value
        return keywords

    @contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except (
            Stop,
            ArithmeticError,
            RecursionError,
            ValueError,
            AttributeError,
            NameError,
            TypeError,
        ) as error:
            if error is self._passing_error:
                raise
            raise diagnosis.explain(self._scheduler, error, None) from error

    # Running by itself

    def run(
        self,
        start: int | None = None,
        until: float | None = None,
        *,
        warmup: int = 0,
        warmup_time: float = 0,
    ) -> Results:
        """Perform the deck's commands, and return the results.

        If a RESET or CLEAR follows the last START, they are the results from before it.

        `start` supplies a missing START or replaces the last one's count. `until` ends the run
        just before that clock time. With a warm-up, given as a termination count or as a time,
        each START from clock 0 first runs that long and then does a RESET.
        """
        if min(warmup, warmup_time) < 0 or (warmup and warmup_time):
            raise ParameterError("give one warm-up, as a positive count or as a time")
        self._warmup = (warmup, warmup_time)
        takes_count = "count" in inspect.signature(self.commands).parameters
        self._horizon = inf if until is None else until
        self._latest = None
        try:
            with self._located(), self.files.held_back(), suppress(Halt):
                self.commands(**{"count": start} if takes_count and start is not None else {})
                if not takes_count and start is not None:
                    self.simulate(start)
                elif self._latest is None and until is not None:
                    self.simulate(inf)
        finally:
            self._horizon, self._warmup = inf, _NO_WARMUP
        if self._latest is None and type(self).commands is Model.commands:
            raise SimulationError("the deck has no START; give the count with --start N")
        return self._latest if self._latest and self._wiped else self.results()

    def simulate(self, count: float, *, report: bool = True, snap: float = 0) -> Results:
        """START: run until the termination count is used up, with a report after each `snap`."""
        if any(self._warmup) and self._scheduler.now == 0:
            self._warm_up(*self._warmup)
        while 0 < snap < count < inf:
            self._simulate(count, floor=count - snap, report=True)
            if (count := self._scheduler.count) <= 0:
                return self.results()
        return self._simulate(count, floor=0, report=report)

    def _warm_up(self, count: float, time: float) -> None:
        cut_off = self._advance(count or inf, 0, min(time or inf, self._horizon))
        if cut_off and (not time or time >= self._horizon):
            raise SimulationError(f"the run ends at clock {self._horizon:g}, within its warm-up")
        self.reset()

    def _simulate(self, count: float, floor: float, report: bool) -> Results:
        cut_off = self._advance(count, floor, self._horizon)
        self._latest = self.results()
        self._wiped = False
        if (report and self._scheduler.count <= floor) or cut_off:
            self.on_report(self._latest)
        if cut_off:
            raise Halt
        return self._latest

    def _advance(self, count: float, floor: float, horizon: float) -> bool:
        """Step the environment until the count falls to `floor`. True if `horizon` came first."""
        env, scheduler = self.env, self._scheduler
        if env.active_process is not None:
            raise RuntimeError("inside a process, use `yield model.start(n)` to run a model")
        finished, cut_off = self.start(count), env.event()
        if horizon < inf:
            cut_off._ok, cut_off._value = True, None
            env.schedule(cut_off, URGENT, max(horizon - scheduler.now, 0))
        scheduler.floor = floor
        scheduler.in_charge = True
        try:
            while not finished.processed and not cut_off.processed:
                env.step()
        except EmptySchedule:
            raise diagnosis.deadlock(scheduler) from None
        except Exception as error:
            self._passing_error = error
            raise
        finally:
            scheduler.in_charge, scheduler.floor = False, 0
            scheduler.rest()
        return cut_off.processed

    # Running inside the caller's program

    def start(self, count: float = inf) -> simpy.Event:
        """Let the model move. The event fires when TERMINATE blocks have used up `count`."""
        if count < 1:
            raise SimulationError(f"the termination count must be positive, not {count}")
        finished = self._scheduler.start(count if count == inf else whole(count))
        if self._started and self._scheduler.now == 0 and self._scheduler.hands_over:
            self.reset()
        self._started = True
        self.prime()
        return finished

    def prime(self) -> None:
        """Draw the first arrival of each GENERATE that has none yet."""
        with self._located():
            for source in self._sources:
                source._prime()

    def _check_for_deadlock(self) -> None:
        """Explain a deadlock to a caller of `env.run(model.start(n))`, once nobody else can act."""
        if self.env.peek() == inf and self._scheduler.is_awaited():
            raise diagnosis.deadlock(self._scheduler)

    def inject(
        self, label: str, priority: int = 0, parameters: Mapping[Any, Value] | None = None
    ) -> Transaction:
        """Send a new transaction to a label. Yield the result to wait for its end."""
        segment = self._entry(label)
        if not self._started:
            self._scheduler.open()
        self._scheduler.sync()
        xact = self._send(segment, priority)
        equated = self._scheduler.names.equated
        for key, value in (parameters or {}).items():
            name = key.upper() if isinstance(key, str) else key
            xact.p[xact._key(equated.get(name, name))] = value
        return xact

    def _entry(self, label: str) -> Segment:
        name = str(label).upper()
        if name in (sources := self.sources):
            return sources[name]._admit
        block = self._activity.blocks.get(self._labels.get(name, 0))
        if block is not None and block.method is not None:
            return self.block(block.number)
        methods = {b.label or b.method.__name__.upper(): b for b in self.blocks if b.method}
        if name in methods:
            return self.block(methods[name].number)
        known = ", ".join(dict.fromkeys([*sources, *methods]))
        raise ValueError(
            f"no method starts at {label}. These labels start one: {known}. "
            f"`gpss2simpy translate --entry {label}` adds one"
        )

    @property
    def sources(self) -> Mapping[str, Source]:
        """The GENERATE blocks by label; one without a label is `GENERATE_` and its number."""
        blocks = self._activity.blocks
        return _AnyCase(
            ((blocks[s.at].label if s.at in blocks else "") or f"GENERATE_{s.at}", s)
            for s in self._sources
        )

    # Commands

    def reset(self) -> None:
        """RESET: restart the statistics and the relative clock."""
        self._scheduler.reset_at = self._scheduler.sync()
        self._wiped = True
        self._activity.reset()
        for registry in self._registries().values():
            for entity in registry.all:
                entity._reset()
                entity.wake()
        self._history._restart()

    def clear(self, *spared: Entity, keep_values: bool = False) -> None:
        """CLEAR: delete the transactions and zero the clock. Random streams carry on.

        Savevalues, switches and matrices are zeroed, but for those `spared`, or all with `keep_values`.
        """
        scheduler = self._scheduler
        if scheduler.active is not None:
            raise Stop("a transaction cannot CLEAR its own model")
        scheduler.sync()
        for xact in scheduler.live.values():
            xact._invited_by = None
            xact._leave_place()
        while scheduler.live:
            next(reversed(scheduler.live.values()))._delete()
        scheduler.clear()
        self._wiped = True
        self._activity.reset()
        for kind, registry in self._registries().items():
            if not (keep_values and kind in ("savevalues", "switches", "matrices")):
                for entity in registry.all:
                    if entity not in spared:
                        entity._clear()
        for source in self._sources:
            source._clear()
        self._history._restart()
        if self._integrator is not None:
            self._integrator.restart()
        if scheduler.finished is not None or self.dialect.primes_at_clear:
            self.prime()
            scheduler.kick()

    def report(self) -> None:
        """REPORT."""
        self._latest = self.results()
        self.on_report(self._latest)

    def step(self, entries: float) -> None:
        """STEP: run for so many block entries, whatever the termination count."""
        scheduler, left = self._scheduler, whole(entries)

        def count_down(xact: object, at: int) -> None:
            nonlocal left
            if not (left := left - 1):
                scheduler.current.add((-inf, 0, _Pause(scheduler.rest)))

        count = scheduler.count
        self._activity.observe(count_down)
        try:
            self.simulate(EXACT, report=False)
        finally:
            self._activity.observe(count_down, on=False)
            scheduler.count += count - EXACT

    def stop(self, transaction: float = 0, block: float = 0, *, on: bool = True) -> None:
        """STOP: pause before this transaction enters this block; 0 stands for any."""
        stops, wanted = self._activity.stops, (whole(transaction), whole(block))
        if on:
            stops.add(wanted)
        else:
            stops -= {
                stop for stop in stops if wanted[0] in (0, stop[0]) and wanted[1] in (0, stop[1])
            }

    def resume(self) -> None:
        """CONTINUE."""
        if 0 < self._scheduler.count < inf:
            self.simulate(self._scheduler.count)
        else:
            self.report()

    def results(self) -> Results:
        """The figures as they stand. Taking them does not disturb the run."""
        return snapshot(self)

    @classmethod
    def main(cls) -> None:
        """Run as a script, with the options of `gpss2simpy run`."""
        from .script import main

        main(cls)


class _Pause:
    """Stands first on the current chain, so that the run rests as soon as a block is done."""

    def __init__(self, rest: Callable[[], None]) -> None:
        self._rest = rest

    def _send(self, answer: None) -> Signal:
        self._rest()
        return REST


class _AnyCase(dict[str, Source]):
    def __missing__(self, key: str) -> Source:
        if str(key).upper() not in self:
            raise KeyError(f"no GENERATE {key}; the model has: {', '.join(self)}")
        return self[key.upper()]
