"""A model as a part of the caller's SimPy program."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from math import inf
from typing import Any

import simpy

from . import diagnosis
from .control import Control
from .core.arithmetic import Value, whole
from .core.blocks import standing
from .core.errors import SimulationError, Stop
from .core.limits import Limits
from .entities.base import Entity
from .results import Results
from .results.history import History
from .results.trace import Trace
from .scheduling.signals import Segment
from .snapshot import snapshot
from .source import Source
from .transaction import Transaction


class Embedded(Control):
    def __init__(self, env: simpy.Environment, seed: int | None, limits: Limits) -> None:
        super().__init__(env, seed, limits)
        self.trace = Trace(self._scheduler)
        self.history = self._history = History(self)
        self._started = self._wiped = False
        self._watch: simpy.Event | None = None
        self._passing_error: Exception | None = None
        """One that a process of the caller's has raised, which is not the deck's to explain."""
        self._scheduler.explain = partial(diagnosis.explain, self._scheduler)
        self._scheduler.on_idle = self._check_for_deadlock
        self.revise(0)

    def revise(self, revision: int) -> None:
        """Put in the blocks that the deck inserts or replaces between runs, up to this revision."""
        self._revision = revision
        self._standing = standing(self.blocks, revision)
        self._activity.blocks.update(self._standing)

    def revised(self, revision: int) -> bool:
        """Whether the blocks of this revision have been put in."""
        return self._revision >= revision

    def _standing_sources(self) -> Iterator[Source]:
        for source in self._sources:
            block = self._standing.get(source.at)
            if source.revision == (block.revision if block else 0):
                yield source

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
            for source in self._standing_sources():
                source._prime()

    def _check_for_deadlock(self) -> None:
        """Explain a deadlock to a caller of `env.run(model.start(n))`, once nobody else can act."""
        scheduler, env = self._scheduler, self.env
        if not scheduler.is_awaited():
            return
        if env.peek() == inf:
            raise diagnosis.deadlock(scheduler)
        if self._watch is None or self._watch.processed:
            self._watch = env.timeout(env.peek() - env.now)
            self._watch.callbacks.append(self._look_again)

    def _look_again(self, _event: simpy.Event) -> None:
        if self._scheduler.running and not (self._scheduler.future or self._scheduler.current):
            self._check_for_deadlock()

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
            for s in self._standing_sources()
        )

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

    def results(self) -> Results:
        """The figures as they stand. Taking them does not disturb the run."""
        with self._integrator.previewed() if self._integrator else nullcontext():
            return snapshot(self)


class _AnyCase(dict[str, Source]):
    def __missing__(self, key: str) -> Source:
        if str(key).upper() not in self:
            raise KeyError(f"no GENERATE {key}; the model has: {', '.join(self)}")
        return self[key.upper()]
