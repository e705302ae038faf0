"""The base class of a plain model: what its processes call beside SimPy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from math import inf
from types import MappingProxyType
from typing import Any, ClassVar, TypeVar

import simpy

from ..core import broken_rules
from ..core.arithmetic import Value, whole
from ..core.errors import Stop
from ..core.limits import Limits
from ..core.registry import Key
from ..core.selection import span
from ..entities.statistics import Table
from ..entities.stores import Matrix, Savevalue, Switch
from ..model.base import AnyModel, Part
from ..model.events import settle
from ..randomness.delays import draw_delay
from ..randomness.streams import Stream
from ..results import Results
from .actor import Actor, HoldUp, Method, Process, Wait, performing
from .chains import Chain, Family
from .conditions import Change, Until
from .engine import PlainEngine
from .entities import Counter, Group, Queue
from .facility import Facility
from .roster import Carried
from .sources import Schedule, Source
from .storage import Pool, Storage

T = TypeVar("T")


def _name(method: object) -> str:
    name = getattr(method, "__name__", "")
    return name if name.isidentifier() else "generate"


class _Timeout(simpy.Timeout):
    precedence: float


class Model(AnyModel):
    """The base class of a plain model, which is written as ordinary SimPy processes.

    It keeps GPSS's statistics, and GPSS's order within an instant. The model's processes are its
    sources, and all processes that those start.
    """

    deck_names: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """The Python names of the deck's "X1" or "P2", so that `--set` and visits take either name."""
    env: simpy.Environment
    """The SimPy environment that was given, or else the model's own."""
    process = Part[Actor]("_roster", lambda roster: roster.caller())
    """The active process, with its `priority` and `number`."""
    p = Part[Carried]("_roster", lambda roster: roster.caller().p)
    """The active process's parameters, where local variables will not do."""
    sources = Part[Mapping[str, Source]]("_engine", lambda engine: engine.sources())
    """The GENERATE blocks by label; one without a label is `GENERATE_` and its number."""
    facility: Callable[..., Facility]
    storage: Callable[..., Storage]
    queue: Callable[..., Queue]
    chain: Callable[..., Chain]
    group: Callable[..., Group]
    numeric_group: Callable[..., Group]
    savevalue: Callable[..., Savevalue]
    switch: Callable[..., Switch]
    matrix: Callable[..., Matrix]
    _engine: PlainEngine

    def _make_engine(
        self, env: simpy.Environment | None, seed: int | None, limits: Limits
    ) -> PlainEngine:
        engine = PlainEngine(self, env, seed, limits, [*self._includes])
        self.env, self._dispatcher, self._roster = engine.env, engine.dispatcher, engine.roster
        return engine

    def _set_up(self, keywords: dict[str, Value]) -> None:
        with self._engine.taking_over() if self._dispatcher.is_format_2 else nullcontext():
            super()._set_up(keywords)
        with self._engine.taking_over():
            self.begin()

    def begin(self) -> None:
        """Override this to start processes after `setup`, and again after each `clear`."""

    def clear(self, *spared: object, keep_values: bool = False) -> None:
        super().clear(*spared, keep_values=keep_values)
        with self._engine.taking_over():
            self.begin()
        if self.dialect.primes_at_clear:
            self._engine.prime()

    def run(self, *arguments: Any, **keywords: Any) -> Results:
        results = super().run(*arguments, **keywords)
        self._engine.check_visit_parameters()
        return results

    def results(self) -> Results:
        self._engine.check_visit_parameters()
        return super().results()

    # Starting and ending processes

    def add_source(
        self,
        arrivals: Callable[[], Process],
        of: Method,
        *,
        counter: Counter | None = None,
        priority: float | Callable[[], float] = 0,
        bounded: bool = False,
        label: str = "",
    ) -> None:
        """GENERATE: `arrivals` waits for each arrival in turn, and starts the method `of` for it.

        It starts anew after a CLEAR and when it is switched on again; `bounded` forbids the second,
        for a limit or a first time. Each arrival is counted in at `counter`. A `priority` that is a
        function serves only `feed`. `label` is its key in `sources`, by default the name of `of`.
        """
        resumed = None if bounded else arrivals
        self._engine.add_source(
            Schedule(arrivals, of, _name(of), priority, counter, resumed), label
        )

    def arrive(self, method: Method, *arguments: Any) -> simpy.Process:
        """Start a process that runs `method(*arguments)`, even if that method never waits."""
        return self.env.process(performing(method, *arguments))

    def split(self, method: Process | Method, /, *arguments: Any, **for_visits: Value) -> Actor:
        """SPLIT: start a relative of this process, behind the others of its priority.

        Give a generator, or a method that never waits and its arguments. The copy's visits can
        record this process's variables, with other values for those in `for_visits`.
        """
        copy: Actor = self._roster.caller().copy(performing(method, *arguments))
        if copy.kept is not None:
            copy.kept = {**copy.kept, **for_visits}
        return copy

    def populate(
        self,
        method: Method,
        count: float = 1,
        *,
        at: float = 0,
        priority: float = 0,
        label: str = "",
    ) -> None:
        """Start `count` processes one after another, at the beginning of the run or at a clock time."""
        self._start_source(method, 0, at, count, priority, 0, label)

    def every(
        self,
        gap: float | Callable[[], float],
        method: Method,
        *,
        first: float = 0,
        limit: float = inf,
        priority: float = 0,
        terminate: float = 0,
        label: str = "",
    ) -> None:
        """Start a process of `method` after each `gap`, up to `limit` times.

        `gap` is a number, or a function that draws one.

        `first` replaces the first gap. Each process ends with `self.terminate(terminate)`.
        """
        self._start_source(method, gap, first, limit, priority, terminate, label)

    def end_after(
        self,
        length: float,
        then: Callable[[], object] | None = None,
        *,
        count: float = 1,
        priority: float = 0,
        limit: float = inf,
        label: str = "",
    ) -> None:
        """Add a timer that lowers the termination count by `count` after each `length` of time.

        It first calls `then`, if that is given, and it rings up to `limit` times.
        """

        def timer(**arguments: Value) -> None:
            if then is not None:
                then(**arguments)

        timer.__name__ = _name(then or timer)
        self._start_source(timer, length, 0, limit, priority, count, label)

    def _start_source(
        self,
        method: Method,
        gap: float | Callable[[], float],
        first: float,
        limit: float,
        priority: float,
        count: float,
        label: str,
    ) -> None:
        draw = gap if callable(gap) else lambda: gap

        def counted(**arguments: Value) -> Process:
            yield from performing(partial(method, **arguments))
            self._roster.count_down(count)

        def arrivals(is_resumed: bool = False) -> Process:
            source = self._roster.caller()
            source.priority, source.origin.is_limited = priority, limit < inf
            made = before = source.origin.arrivals
            offset = 0 if is_resumed else first
            while made + 1 <= limit:
                yield self.env.timeout(
                    draw() if made > before else offset or draw() or self.dialect.earliest_arrival
                )
                self.env.process(counted() if count else performing(method))
                made += 1
            if made and self.dialect.draws_past_limit:
                draw()

        started, resumed = counted if count else method, partial(arrivals, is_resumed=True)
        schedule = Schedule(arrivals, started, _name(method), priority, None, resumed)
        self._engine.add_source(schedule, label)

    def admission(self) -> simpy.Event:
        """Return an event that fires when the source's latest arrival is first let in."""
        dispatcher = self._dispatcher
        dispatcher.collect()
        if not dispatcher.starting:
            raise Stop("admission() must follow the start of an arrival; call `env.process` first")
        hold_up = HoldUp(dispatcher, dispatcher.roster.caller(), None)
        dispatcher.starting[-1].on_admission += (hold_up,)
        return hold_up

    def tag_visits(self, **values: Value) -> None:
        """Give the active process named values, which recorded visits can take as columns."""
        self.p.tag(values)

    def keep_for_visits(self) -> None:
        """Let a log of visits record the process's local variables after this method has returned."""
        actor: Actor = self._roster.caller()
        actor.kept = actor.variables_for_visits()

    def terminate(self, count: float = 1) -> None:
        """Lower the termination count. At 0 the run ends as soon as the active process pauses."""
        self._roster.count_down(count)

    @property
    def termination_count(self) -> float:
        """The SNA TG1: what is left of the termination count."""
        return self._engine.read_count()

    free_memory = Part[int](
        "_dispatcher",
        lambda it: it.limits.transactions - sum(bool(each.number) for each in it.roster.live),
    )
    """The SNA Z1, here the number of processes that there is still room for."""

    def exists(self, number: float) -> bool:
        """Whether a live process has this number."""
        return self._find(number) is not None

    def transaction(self, number: float) -> Actor:
        """Return the live process with this transaction number."""
        if (actor := self._find(number)) is None:
            raise broken_rules.no_transaction(whole(number))
        return actor

    def _find(self, number: float) -> Actor | None:
        return self._roster.by_number.get(whole(number))

    def displace(self, number: float, method: Method, time_left_in: Value = None) -> bool:
        """DISPLACE: send the process with this number to a method. False if there is none."""
        if (actor := self._find(number)) is None or actor.is_source:
            return False
        if actor is self._dispatcher.active:
            actor.divert(method, at_once=True)
            raise GeneratorExit
        actor.divert(method, time_left_in)
        return True

    # Waiting

    def until(self, condition: Callable[[], object], *, polls: bool = True) -> simpy.Event:
        """Return an event that fires when `condition()` is true, with that result as its value.

        The condition is tested again when an entity that it has read changes, or `clock` if it has
        read that. A condition that reads neither is tested at each instant of the model, unless
        `polls` is off.
        """
        return Until(self._dispatcher, condition, polls)

    def each_pass(self, condition: T) -> T:
        """Return `condition`, and have the wait that tests it retried on each pass of the scan.

        This is for conditions whose change no entity announces, such as one on an ampervariable.
        """
        self._dispatcher.note(self._dispatcher.passes)
        return condition

    def retest(self) -> None:
        """Retry the conditions of `each_pass`, before an ampervariable changes."""
        self._dispatcher.passes.wake()

    def higher_first(self) -> simpy.Event:
        """Return an event to yield, so that a woken process of higher priority moves first."""
        return settle(Wait(self._dispatcher, self._roster.caller(), None))

    def others_first(self) -> simpy.Event:
        """BUFFER: return an event to yield, so that others of no lower priority go first."""
        actor: Actor = self._roster.caller()
        return actor.give_way()

    def was_delayed(self) -> bool:
        """TRANSFER SIM: whether the active process has been refused since it last asked this."""
        actor: Actor = self._roster.caller()
        delayed, actor.was_delayed = actor.was_delayed, False
        return delayed

    family = Part[Family](
        "_dispatcher", lambda it: Family(it.model, it.roster.caller().assembly_set)
    )
    """The active process and its relatives, for `assemble`, `gather` and `match`."""

    def around(self, stream: Stream, mean: Value, spread: Value, *, closed: bool = False) -> float:
        """Draw a delay of mean ± spread. With `closed`, draw it as ADVANCE does, not GENERATE."""
        return draw_delay(stream, self.dialect.whole_numbers, mean, spread, closed)

    # Entities

    def pool(self, key: Key, capacity: float | None = None, *, number: int = 0) -> Pool:
        """Return a storage as a `simpy.Container`, for taking several units at once.

        A `capacity` defines it, as STORAGE does.
        """
        pool: Pool = self._entities.storage(key, capacity, number, partial(Pool, self._dispatcher))
        return pool

    def queue_range(self, first: float, last: float) -> list[Queue]:
        """Return the queues numbered `first` to `last`, and give each a row in the report."""
        queues = [self.queue(number) for number in span(first, last)]
        for queue in queues:
            queue.use()
        return queues

    def table(
        self,
        key: Key,
        first: float = 0,
        width: float = 1,
        classes: float | None = None,
        *,
        queue: Queue | None = None,
        of: Callable[[], Value] | None = None,
        number: int = 0,
    ) -> Table:
        """Return the table with this name or number. `classes` defines it, as TABLE does.

        `first` is the upper limit of the first class, and `width` the width of the others. With
        `queue` it is a QTABLE of that queue's waits. `of` is the function whose value `tabulate`
        records.
        """
        table: Table = self._entities.table(key, queue or of, first, width, classes, number)
        return table

    def counter(self, *, resets: bool = True) -> Counter:
        """Return a new counter, which has no row in the report.

        CLEAR zeroes it, and RESET restarts it if `resets` is true.
        """
        self._engine.counters.append(counter := Counter(self._dispatcher, resets))
        return counter

    def count_in(self, counter: Counter | None, *, once_admitted: bool = False) -> None:
        """Count the process in at a counter, and out of the one where it was.

        `once_admitted` puts that off until its next request, condition or delay lets it in.
        """

        def move() -> None:
            if actor.stage is not None:
                actor.stage.let_out(actor)
            if counter is not None:
                counter.take_in(actor)

        actor: Actor = self._roster.caller()
        if once_admitted:
            actor.on_admission += (move,)
        else:
            move()

    # Files of format 2 state a priority at each event, and wait with these.

    @property
    def tick(self) -> simpy.Event:
        """An event that fires when the model's clock next moves, before those of that instant."""
        return Change.of(self._dispatcher, self._dispatcher.clock)

    def timeout(self, delay: float, priority: float = 0) -> simpy.Timeout:
        """Return a SimPy timeout that has a GPSS priority of its own."""
        timeout = _Timeout(self.env, delay)
        timeout.precedence = priority
        self._roster.join_as_guest()
        if (actor := self._roster.own(self.env.active_process)) is not None:
            actor.precedence = priority
        return timeout

    def work(self, delay: float, priority: float = 0) -> Process:
        """Wait for `delay`, with `yield from`. The time stands still during a preemption."""
        if delay:
            yield Model.timeout(self, delay, priority)

    def try_work(self, delay: float, priority: float = 0) -> Process:
        """Wait for `delay`, or until a preemption. Returns the time left then, else None."""
        actor: Actor = self._roster.caller()
        if actor.was_displaced:
            actor.was_displaced = False
            return 0
        actor.gives_up = True
        try:
            return (yield Model.timeout(self, delay, priority)) if delay else None
        finally:
            actor.gives_up = False

    def start_behind(self, flow: Process, priority: float = 0) -> simpy.Process:
        """Start a relative of the active process, with a priority for its first turn."""
        actor: Actor = self._roster.caller()
        return actor.copy(flow, priority)
