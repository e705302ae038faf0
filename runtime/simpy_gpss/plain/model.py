"""The base class of a plain model. From outside it is like an exact one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator
from functools import partial
from math import inf, prod
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import simpy

from ..core import dialects
from ..core.arithmetic import Value, as_time, whole
from ..core.errors import Halt, SimulationError, Stop
from ..core.formats import FORMAT, require_format
from ..core.grid import size_of
from ..core.limits import Limits
from ..core.registry import Key
from ..core.strings import string
from ..io.progress import Status
from ..model.mappings import Named, Values
from ..model.parameters import declared_by, keywords_for
from ..model.running import Runner, counting
from ..randomness.delays import draw_delay
from ..randomness.generators import checked_seed
from ..randomness.lookups import Argument, Points, Shape, described, make_lookup
from ..randomness.named import NamedGenerators
from ..randomness.streams import Stream, Streams
from ..results import Results
from . import simpy_parts
from .chains import Chain
from .engine import Engine
from .entities import Counter, Entity, Matrix, Queue, Savevalue, Stage, Switch, Table
from .processes import Process
from .resources import Facility, Pool, Storage
from .timers import Timer

_KEEP: Any = object()
Function = Callable[..., Value]


class Model:
    """SimPy processes with the statistics of GPSS. Other keywords are the parameters of `setup`."""

    dialect: ClassVar[dialects.Dialect] = dialects.CLASSIC
    deck: ClassVar[str] = ""
    runtime_format: ClassVar[int] = FORMAT
    folder: ClassVar[Path | None] = None

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        require_format(cls.runtime_format)

    def __init__(
        self,
        env: simpy.Environment | None = None,
        seed: int | None = None,
        *,
        limits: Limits | None = None,
        **parameters: Value,
    ) -> None:
        seed, limits = None if seed is None else checked_seed(seed), limits or Limits()
        self.env = simpy.Environment() if env is None else env
        """The environment that was given, or else the model's own, which `clear` replaces."""
        self.journal: Callable[[str], object] = print
        self.reports: list[Results] = []
        self.on_report: Callable[[Results], object] = self.reports.append

        self._owns_env = env is None
        self._stage = Stage(self.env, self.dialect)
        self._streams, self._generators = Streams(self.dialect, seed, limits), NamedGenerators(seed)
        self._engine = Engine(type(self), self._stage, limits, self._streams.rows)
        self._runner = Runner(self._engine, lambda results: self.on_report(results))
        self._kinds: dict[str, Any] = dict(self._engine.sections)

        self.visits = self._visits = self._engine.visits
        self.facilities = Named[Facility](self._kinds["facilities"])
        self.storages = Named[Storage | Pool](self._kinds["storages"])
        self.queues = Named[Queue](self._kinds["queues"])
        self.tables = Named[Table](self._kinds["tables"])
        self.chains = Named[Chain](self._kinds["chains"])
        self.matrices = Named[Matrix](self._kinds["matrices"])
        self.savevalues = Values(self._kinds["savevalues"])
        self.switches = Values(self._kinds["switches"])

        keywords = keywords_for(type(self), parameters)
        with self._engine.own_code():
            self.setup(**keywords)
            self.begin()

    # What a generated class supplies

    def setup(self, *arguments: Any, **parameters: Any) -> None:
        """Define the entities, and start the sources."""

    def begin(self) -> None:
        """Called after `setup` and after each `clear`. A deck with CLEAR starts its sources here."""

    def commands(self, *arguments: Any, **keywords: Any) -> None:
        """The deck's START and the commands around it. `count` is the last START's."""

    @classmethod
    def parameters(cls) -> dict[str, Value]:
        """The keywords that the model takes, with their defaults."""
        return {name: parameter.default for name, parameter in declared_by(cls).items()}

    @classmethod
    def came_from(cls, folder: Path, files: Collection[str]) -> None:
        """Tell a class without a file of its own where its deck is."""
        cls.folder = folder

    @classmethod
    def main(cls) -> None:
        """Run as a script, with the options of `gpss2simpy run`."""
        from ..cli.script import main

        main(cls)

    # Running, as for an exact model

    def run(
        self,
        start: int | None = None,
        until: float | None = None,
        *,
        warmup: int = 0,
        warmup_time: float = 0,
    ) -> Results:
        """Perform the deck's commands, and return the results."""
        commands = None if type(self).commands is Model.commands else self.commands
        return self._runner.run(commands, start, until, (warmup, warmup_time))

    def start(self, count: float = inf) -> simpy.Event:
        """The event fires when `terminate` has used up `count`."""
        return self._engine.start(count)

    def results(self) -> Results:
        return self._runner.results()

    def progress(self) -> Status:
        return self._runner.status()

    def rehearse(self, *, every_start: bool = False) -> None:
        """Let the run print nothing.

        With `every_start`, `on_report` also hears of a START with NP.
        """
        self._runner.overrides_np = every_start
        self.journal = lambda line: None

    def simulate(self, count: float, *, report: bool = True, snap: float = 0) -> Results:
        """START."""
        return self._runner.simulate(count, report, snap)

    def reset(self) -> None:
        """RESET."""
        self._engine.reset()

    def clear(self, *spared: Entity, keep_values: bool = False) -> None:
        """CLEAR: begin again in a new environment, with the same entities."""
        if not self._owns_env:
            raise SimulationError("CLEAR needs a new environment, so the model cannot be given one")
        self._engine.clear(spared, keep_values)
        self.env = self._stage.env
        self.begin()
        if self.dialect.primes_at_clear:
            simpy_parts.start_new_processes(self.env)

    def report(self) -> None:
        self._runner.report()

    def halt(self, code: Value = 0) -> Value:
        """Leave out the remaining commands."""
        raise Halt

    def show(self, value: Value) -> None:
        self.journal(string(value))

    def rmult(self, *seeds: float | None) -> None:
        """Seed streams 1, 2 and so on; None is an omitted operand."""
        self._streams.rmult(seeds, self._stage.names)

    # Time

    @property
    def clock(self) -> float:
        return as_time(self._engine.now)

    @property
    def relative_clock(self) -> float:
        """The time since the last RESET."""
        return as_time(self._stage.elapsed())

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

    def rn(self, number: float) -> Stream:
        """The random stream RNj."""
        return self._streams[number]  # type: ignore[index]

    def rng(self, name: str) -> np.random.Generator:
        """Random numbers for your own code, which follow the model's seed. Each name has its own."""
        return self._generators[str(name)]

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

    def facility(self, key: Key, *, number: int = 0) -> Facility:
        facility: Facility = self._kinds["facilities"].handle(key, number)
        return facility

    def queue(self, key: Key, *, number: int = 0) -> Queue:
        queue: Queue = self._kinds["queues"].handle(key, number)
        return queue

    def chain(self, key: Key, *, number: int = 0) -> Chain:
        chain: Chain = self._kinds["chains"].handle(key, number)
        return chain

    def storage(self, key: Key, capacity: float | None = None, *, number: int = 0) -> Storage:
        """With a capacity, STORAGE; without, a look-up."""
        storage: Storage = self._units(Storage, key, capacity, number)
        return storage

    def pool(self, key: Key, capacity: float | None = None, *, number: int = 0) -> Pool:
        """The same for a storage of which several units are taken at once."""
        pool: Pool = self._units(Pool, key, capacity, number)
        return pool

    def _units(self, form: type[Entity], key: Key, capacity: float | None, number: int) -> Any:
        if capacity is None and self.dialect.needs_storage_definition:
            return self._kinds["storages"].defined(key)
        units = self._kinds["storages"].handle(key, number, partial(form, self._stage))
        if capacity is not None:
            units.define(capacity)
        return units

    def savevalue(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Savevalue:
        """With a value, INITIAL."""
        savevalue: Savevalue = self._cell("savevalues", key, initial, number)
        return savevalue

    def switch(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Switch:
        switch: Switch = self._cell("switches", key, initial, number)
        return switch

    def _cell(self, section: str, key: Key, initial: Value, number: int) -> Any:
        cell = self._kinds[section].handle(key, number)
        if initial is not _KEEP:
            cell.take_number()
            cell.value = initial
        return cell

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
        tables = self._kinds["tables"]
        table: Table = tables.defined(key) if classes is None else tables.handle(key, number)
        if classes is not None:
            self._engine.check_cells(whole(classes) - table.classes, table)
            table.define(first, width, whole(classes), queue)
        return table

    def matrix(self, key: Key, *shape: float, number: int = 0) -> Matrix:
        """With a shape, MATRIX; without, a look-up."""
        matrices = self._kinds["matrices"]
        matrix: Matrix = matrices.handle(key, number) if shape else matrices.defined(key)
        if shape:
            self._shaped(matrix, shape, keep=True).take_number()
        return matrix

    def temporary_matrix(self, *shape: float) -> Matrix:
        return self._shaped(Matrix(self._stage, "TEMPORARY", 1), shape, keep=False)

    def array(self, size: float, initial: Value = 0) -> Matrix:
        """An ampervariable with subscripts from 1."""
        array = self._shaped(Matrix(self._stage, "of ampervariables", 1), (size,), keep=True)
        array.fill(initial)
        return array

    def _shaped(self, matrix: Matrix, shape: tuple[float, ...], keep: bool) -> Matrix:
        sizes = tuple(map(whole, shape))
        self._engine.check_cells(size_of(matrix, sizes) - prod(matrix.shape), matrix, keep)
        matrix.define(sizes)
        return matrix

    # Functions. One that is defined with None for its argument is called with the argument.

    def discrete(
        self, key: Key, argument: Argument | None, points: Points, *, number: int = 0
    ) -> Function:
        """The y of the first point whose x is not below the argument."""
        return self._function(key, number, "discrete", argument, points)

    def continuous(
        self, key: Key, argument: Argument | None, points: Points, *, number: int = 0
    ) -> Function:
        """Linear between its points, level beyond them."""
        return self._function(key, number, "continuous", argument, points)

    def listed(
        self, key: Key, argument: Argument | None, points: Points, *, number: int = 0
    ) -> Function:
        """The y at the position that the argument gives."""
        return self._function(key, number, "listed", argument, points)

    def _function(
        self, key: Key, number: int, shape: Shape, argument: Argument | None, points: Points
    ) -> Function:
        def at(x: Value) -> Value:
            given.append(x)
            return lookup()

        given: list[Value] = []
        alias = self.dialect.sampler == "alias"
        lookup = make_lookup(str(key), shape, argument or given.pop, points, alias)
        function: Function = at if argument is None else lookup
        self._kinds["functions"].handle(key, number).define(function, described(shape, points))
        return function

    def variable(self, key: Key, method: Function, *, number: int = 0) -> None:
        """Make a VARIABLE's method known by name and number."""
        self._engine.variables.handle(key, number).define(method, {})

    def fn(self, key: Key, *arguments: Value) -> Value:
        """The value of the function that a computed operand selects."""
        return self._kinds["functions"].defined(key).evaluate(*arguments)

    def v(self, key: Key, *arguments: Value) -> Value:
        """The same for a variable."""
        return self._engine.variables.defined(key).evaluate(*arguments)

    # Names and loops

    def equ(self, name: str, value: Value) -> Value:
        """Entities of this name get the value as their number."""
        self._stage.names.equate(name.upper(), value)
        return value

    def named(self, name: str) -> int:
        """The number that an entity's name stands for when used as a value."""
        return self._stage.names.number(name)

    def undefined(self, name: str) -> Value:
        """A name in an expression that the deck never defines."""
        raise Stop(f"{name} has no value: no EQU defines it")

    def repeat(self, condition: Value = True) -> bool:
        """The condition of a loop, which counts against `Limits.steps`."""
        self._engine.check_progress(2)
        return bool(condition)

    def counting(self, first: float, last: float, step: float = 1) -> Iterator[Value]:
        """The values of a DO loop, `last` included."""
        return counting(first, last, step, self.repeat)
