"""The base class of a plain model. From outside it is like an exact one."""

from __future__ import annotations

from collections.abc import Callable, Generator
from functools import partial
from math import inf
from typing import Any

import simpy

from ..core.arithmetic import Value, whole
from ..core.errors import SimulationError
from ..core.limits import Limits
from ..core.registry import Key
from ..model.base import AnyModel
from ..randomness.delays import draw_delay
from ..randomness.streams import Stream
from . import simpy_parts
from .engine import PlainEngine
from .entities import Counter, Queue, Stage, Table
from .processes import Process
from .resources import Pool
from .timers import Timer

_KEEP: Any = object()
Function = Callable[..., Value]


class Model(AnyModel):
    """SimPy processes with the statistics of GPSS."""

    env: simpy.Environment
    _engine: PlainEngine

    def __init__(
        self, env: simpy.Environment | None = None, seed: int | None = None, **rest: Any
    ) -> None:
        super().__init__(env, seed, **rest)
        with self._engine.own_code():
            self.begin()

    def _make_engine(
        self, env: simpy.Environment | None, seed: int | None, limits: Limits
    ) -> PlainEngine:
        self.env = simpy.Environment() if env is None else env
        self._owns_env = env is None
        self._stage = Stage(self.env, self.dialect)
        return PlainEngine(self, seed, limits, self._stage)

    # What a generated class supplies

    def begin(self) -> None:
        """Called after `setup` and after each `clear`. A deck with CLEAR starts its sources here."""

    # Running, as for an exact model

    def clear(self, *spared: object, keep_values: bool = False) -> None:
        """CLEAR: begin again in a new environment, with the same entities."""
        if not self._owns_env:
            raise SimulationError("CLEAR needs a new environment, so the model cannot be given one")
        self._engine.clear(spared, keep_values)
        self.env = self._stage.env
        self.begin()
        if self.dialect.primes_at_clear:
            simpy_parts.start_new_processes(self.env)

    # Time

    @property
    def termination_count(self) -> float:
        return self._engine.count

    @property
    def tick(self) -> simpy.Event:
        """Fires when the clock next moves, before the events of that instant."""
        return self._engine.tick()

    def timeout(self, delay: float, priority: float = 0) -> simpy.Timeout:
        """It comes before simultaneous events of a lower priority."""
        return simpy_parts.Timeout(self.env, delay, priority)

    def work(self, delay: float, priority: float = 0) -> Process:
        """A delay that stands still while the process is displaced from a facility."""
        return self._stage.jobs.work(delay, priority, gives_up=False)

    def try_work(self, delay: float, priority: float = 0) -> Generator[simpy.Event, Any, Value]:
        """A delay that ends when the process is displaced. Returns the time left then, else None."""
        return self._stage.jobs.work(delay, priority, gives_up=True)

    def terminate(self, count: float = 1) -> None:
        """Lower the termination count. At 0 the run ends as soon as this process pauses."""
        self._engine.count_down(1 if count == 1 else whole(count))

    def end_after(
        self,
        length: float,
        then: Callable[[], object] | None = None,
        *,
        count: float = 1,
        priority: float = 0,
        limit: float = inf,
    ) -> None:
        """The deck's timer: after each `length`, up to `limit` times, call `then` and terminate `count`."""

        def ring() -> None:
            if then is not None:
                then()
            self.terminate(count)

        self._engine.add_timer(Timer(self.env, length, count, priority, limit, ring))

    # Random numbers

    def start_behind(self, flow: Process, priority: float = 0) -> simpy.Process:
        """As `env.process`, but those who have just been granted something go first."""

        def behind() -> Process:
            yield self.timeout(0, priority)
            yield from flow

        return self.env.process(behind())

    def around(self, stream: Stream, mean: Value, spread: Value, *, closed: bool = False) -> float:
        """A delay of mean ± spread. `closed` is for ADVANCE, which in World can reach its end."""
        return draw_delay(stream, self.dialect.whole_numbers, mean, spread, closed)

    # Entities. Each method takes a name or a number, and gives the same entity for the same key.

    def pool(self, key: Key, capacity: float | None = None, *, number: int = 0) -> Pool:
        """The same for a storage of which several units are taken at once."""
        pool: Pool = self._entities.storage(key, capacity, number, partial(Pool, self._stage))
        return pool

    def counter(self, *, resets: bool = True) -> Counter:
        """A value without a row in the report. CLEAR zeroes it, and RESET if `resets`."""
        self._engine.add_counter(counter := Counter(self._stage, resets))
        return counter

    def table(
        self,
        key: Key,
        first: float = 0,
        width: float = 1,
        classes: float | None = None,
        *,
        queue: Queue | None = None,
        number: int = 0,
    ) -> Table:
        """With classes, TABLE, or QTABLE of a queue's waits; without, a look-up."""
        table: Table = self._entities.table(key, queue, first, width, classes, number)
        return table

    # Functions. One that is defined with None for its argument is called with the argument.

    # Names and loops
