"""The base class of every generated model. Its parts do the work.

A deck's names become attributes of the same object, so the runtime reaches its own state through
underscore names only, and a name that is added here is a method or a plain attribute.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from math import inf
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
import simpy

from ..bridge.process import Transaction
from ..bridge.resources import Facility, Storage
from ..core import dialects
from ..core.arithmetic import EXACT, Value, whole
from ..core.blocks import Block
from ..core.errors import Halt, ParameterError, Stop
from ..core.formats import FORMAT, require_format
from ..core.limits import Limits
from ..core.registry import Key
from ..core.strings import string
from ..io.pictures import Record
from ..io.progress import Status
from ..kernel.entity import Entity
from ..kernel.groups import Group
from ..kernel.signals import Segment
from ..kernel.source import Operand, Source
from ..kernel.statistics import Queue, Table
from ..kernel.stores import Matrix, Savevalue, Switch
from ..kernel.timetable import Timetable
from ..kernel.user_chain import Chain
from ..model.mappings import Named, Values
from ..model.parameters import declared_by, keywords_for
from ..model.running import Runner, counting
from ..procedures.control import Console
from ..procedures.externals import Externals
from ..randomness.generators import checked_seed
from ..randomness.lookups import Argument, Lookup, Points
from ..randomness.streams import Stream
from ..results import Results
from .engine import KernelEngine
from .integration import Integral, Threshold
from .machinery import Machinery
from .own_blocks import check_edits
from .trace import Trace

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
_KEEP: Any = object()


class Model:
    """A GPSS model in a SimPy environment.

    Without a `seed`, a vendor's dialect uses that vendor's random numbers. Other keywords are the
    parameters of `setup`; one that is annotated `int` takes no fraction. `resources` puts the
    caller's own SimPy resources behind facilities and storages, by name.
    """

    dialect: ClassVar[dialects.Dialect] = dialects.CLASSIC
    deck: ClassVar[str] = ""
    """The file name that `blocks` counts lines in."""
    blocks: ClassVar[Sequence[Block]] = ()
    runtime_format: ClassVar[int] = FORMAT
    folder: ClassVar[Path | None] = None
    """Where the deck's data files are. By default, beside the generated file."""
    _includes: ClassVar[Collection[str]] = ()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        require_format(cls.runtime_format)
        check_edits(cls, cls.blocks)

    def __init__(
        self,
        env: simpy.Environment | None = None,
        seed: int | None = None,
        *,
        limits: Limits | None = None,
        resources: Mapping[Key, simpy.Resource] | Value = None,
        **parameters: Value,
    ) -> None:
        if resources is not None and not isinstance(resources, Mapping):
            if isinstance(resources, simpy.Resource):
                raise ParameterError("resources= takes a mapping, such as {'LATHE': resource}")
            parameters["resources"], resources = resources, None  # the deck's own parameter
        seed = None if seed is None else checked_seed(seed)
        self.journal: Callable[[str], object] = print
        """Gets each line that the deck itself prints."""
        self.reports: list[Results] = []
        """The results of each START without NP, and of each REPORT."""
        self.on_report: Callable[[Results], object] = self.reports.append

        self._machinery = parts = Machinery(self, env, seed, limits or Limits(), [*self._includes])
        self._scheduler = parts.scheduler
        self._counts = parts.counts
        self._entities = entities = parts.entities
        self._engine = KernelEngine(parts)
        self._runner = Runner(self._engine, lambda results: self.on_report(results))
        self._console = Console(parts.surroundings.files, parts.surroundings.journal)
        self._externals = Externals()

        self.files = parts.surroundings.files
        self.trace = Trace(parts.scheduler, parts.counts)
        self.history = parts.history
        self.visits = self._visits = parts.visits
        self.facilities = Named(entities.facilities)
        self.storages = Named(entities.storages)
        self.queues = Named(entities.queues)
        self.tables = Named(entities.tables)
        self.chains = Named(entities.chains)
        self.matrices = Named(entities.matrices)
        self.groups = Named(entities.groups)
        self.numeric_groups = Named(entities.numeric_groups)
        self.functions = Named(entities.functions)
        self.variables = Named(entities.variables)
        self.savevalues = Values(entities.savevalues)
        self.switches = Values(entities.switches)

        keywords = keywords_for(type(self), parameters)
        with parts.own_code():
            try:
                self.setup(**keywords)
            except Halt:
                raise Stop("a definition cannot end the run") from None
        for key, resource in (resources or {}).items():
            entities.share(key, resource)

    # What a generated class supplies

    def setup(self, *arguments: Any, **parameters: Any) -> None:
        """Define the entities and the GENERATE blocks."""

    def commands(self, *arguments: Any, **keywords: Any) -> None:
        """The deck's START and the commands around it. `count` is the last START's."""

    @classmethod
    def parameters(cls) -> dict[str, Value]:
        """The keywords that the model takes, with their defaults."""
        return {name: parameter.default for name, parameter in declared_by(cls).items()}

    @classmethod
    def came_from(cls, folder: Path, files: Collection[str]) -> None:
        """Tell a class without a file of its own where its deck is, and what that includes."""
        cls.folder, cls._includes = folder, files

    @classmethod
    def main(cls) -> None:
        """Run as a script, with the options of `gpss2simpy run`."""
        from ..cli.script import main

        main(cls)

    # Running

    @property
    def env(self) -> simpy.Environment:
        """The environment that was given, or else the model's own."""
        return self._machinery.alarm.share()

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
        commands = None if type(self).commands is Model.commands else self.commands
        return self._runner.run(commands, start, until, (warmup, warmup_time))

    def start(self, count: float = inf) -> simpy.Event:
        """Let the model move. The event fires when TERMINATE blocks have used up `count`."""
        self._machinery.alarm.share()  # the event leads to it
        finished = self._machinery.start(count)
        finished.callbacks.append(self._machinery.warn_of_circular_wait)
        return finished

    def inject(
        self, label: str, priority: int = 0, parameters: Mapping[Any, Value] | None = None
    ) -> Transaction:
        """Send a new transaction to a label. Yield the result to wait for its end."""
        return self._machinery.inject(label, priority, parameters or {})

    @property
    def sources(self) -> Mapping[str, Source]:
        """The GENERATE blocks by label; one without a label is `GENERATE_` and its number."""
        return self._machinery.layout.sources()

    def results(self) -> Results:
        """The figures as they stand. Taking them does not disturb the run."""
        self._machinery.unstarted.check()
        return self._runner.results()

    def transactions(self) -> pd.DataFrame:
        """Each live transaction by number: `block`, `verb`, `priority`, `waits_for` and `held_by`."""
        import pandas as pd

        with self._machinery.callers_code():
            rows = self._machinery.waits().rows()
        columns = ["number", "block", "verb", "priority", "waits_for", "held_by"]
        return pd.DataFrame(rows, columns=columns).astype({"held_by": "Int64"}).set_index("number")

    def progress(self) -> Status:
        """A description of how far `run` has come, how much is done, and of how much if known."""
        return self._runner.status()

    def rehearse(self, *, every_start: bool = False) -> None:
        """Keep the run to itself: it prints nothing, and the files that it writes stay in memory.

        With `every_start`, `on_report` also hears of a START with NP.
        """
        self._runner.overrides_np = every_start
        self.journal = lambda line: None
        self._machinery.surroundings.files.keep_in_memory()

    def allow(self, folder: str | PathLike[str]) -> None:
        """Let the deck's data streams reach one more folder."""
        self._machinery.surroundings.allow(folder)

    def register(self, name: str, function: Callable[..., Value]) -> None:
        """Supply the Python function that stands in for a DLL's function or a HELP routine."""
        self._externals.register(name, function)

    # Commands

    def simulate(self, count: float, *, report: bool = True, snap: float = 0) -> Results:
        """START: run until the termination count is used up, with a report after each `snap`."""
        return self._runner.simulate(count, report, snap)

    def reset(self) -> None:
        """RESET: restart the statistics and the relative clock."""
        self._machinery.reset()

    def clear(self, *spared: Entity, keep_values: bool = False) -> None:
        """CLEAR: delete the transactions and zero the clock. Random streams carry on.

        Savevalues, switches and matrices are zeroed, but for those `spared`, or all with `keep_values`.
        """
        self._machinery.clear(spared, keep_values)

    def prime(self) -> None:
        """Draw the first arrival of each GENERATE that has none yet."""
        self._machinery.prime()

    def report(self) -> None:
        """REPORT."""
        self._runner.report()

    def step(self, entries: float) -> None:
        """STEP: run for so many block entries, whatever the termination count."""
        with self._engine.stepping(whole(entries)):
            self._runner.simulate(EXACT, report=False)

    def stop(self, transaction: float = 0, block: Key = 0, *, on: bool = True) -> None:
        """STOP: pause when this transaction enters this block, by number or label; 0 is any.

        A deck's own STOP pauses before the block, and any other at the next `yield` from it on.
        """
        at = self._counts.find(block).number if block else 0
        self._machinery.surroundings.stop(whole(transaction), at, on)

    def resume(self) -> None:
        """CONTINUE."""
        self._runner.resume()

    def halt(self, code: Value = 0) -> Value:
        """HALT or EXIT: leave out the remaining commands."""
        raise Halt

    def show(self, value: Value) -> None:
        """SHOW."""
        self.journal(string(value))

    def rmult(self, *seeds: float | None) -> None:
        """RMULT: seed streams 1, 2 and so on; None is an omitted operand."""
        self._scheduler.streams.rmult(seeds, self._scheduler.names)

    def revise(self, revision: int) -> None:
        """Put in the blocks that the deck inserts or replaces between runs, up to this revision."""
        self._machinery.layout.revise(revision)

    def revised(self, revision: int) -> bool:
        """Whether the blocks of this revision have been put in."""
        return self._machinery.layout.revision >= revision

    # Entities. Each method takes a name or a number, and gives the same entity for the same key.

    def facility(self, key: Key, *, number: int = 0) -> Facility:
        """A facility, made if need be. `number` fixes the number of a name."""
        return self._entities.facilities.handle(key, number)

    def queue(self, key: Key, *, number: int = 0) -> Queue:
        """A queue."""
        return self._entities.queues.handle(key, number)

    def chain(self, key: Key, *, number: int = 0) -> Chain:
        """A user chain."""
        return self._entities.chains.handle(key, number)

    def group(self, key: Key, *, number: int = 0) -> Group:
        """A group of transactions."""
        return self._entities.groups.handle(key, number)

    def numeric_group(self, key: Key, *, number: int = 0) -> Group:
        """A group of numbers."""
        return self._entities.numeric_groups.handle(key, number)

    def savevalue(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Savevalue:
        """A savevalue; with a value, INITIAL."""
        savevalue = self._entities.savevalues.handle(key, number)
        if initial is not _KEEP:
            savevalue.value = initial
        return savevalue

    def switch(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Switch:
        """A logic switch; with a value, INITIAL."""
        switch = self._entities.switches.handle(key, number)
        if initial is not _KEEP:
            switch.value = initial
        return switch

    def storage(self, key: Key, capacity: float | None = None, *, number: int = 0) -> Storage:
        """With a capacity, STORAGE; without, a look-up."""
        if capacity is None and self.dialect.needs_storage_definition:
            return self._entities.storages.defined(key)
        storage = self._entities.storages.handle(key, number)
        if capacity is not None:
            storage.define(capacity)
        return storage

    def matrix(self, key: Key, *shape: float, number: int = 0) -> Matrix:
        """With a shape, MATRIX; without, a look-up."""
        if not shape:
            return self._entities.matrices.defined(key)
        return self._entities.define_matrix(key, shape, number)

    def table(
        self,
        key: Key,
        of: Lookup | Queue | None = None,
        first: float = 0,
        width: float = 1,
        classes: float | None = None,
        *,
        number: int = 0,
    ) -> Table:
        """With classes, TABLE of a value or QTABLE of a queue's waits; without, a look-up."""
        if classes is None:
            return self._entities.tables.defined(key)
        if isinstance(of, Queue) and of.scheduler is not self._scheduler:
            raise of.foreign_use()
        table = self._entities.tables.handle(key, number)
        self._entities.reserve(whole(classes) - table.classes, table)
        table.define(of, first, width, whole(classes))
        return table

    def discrete(self, key: Key, argument: Argument, points: Points, *, number: int = 0) -> Lookup:
        """A D or E function: the y of the first point whose x is not below the argument."""
        return self._entities.define_function(key, number, "discrete", argument, points)

    def continuous(
        self, key: Key, argument: Argument, points: Points, *, number: int = 0
    ) -> Lookup:
        """A C function: linear between its points, level beyond them."""
        return self._entities.define_function(key, number, "continuous", argument, points)

    def listed(self, key: Key, argument: Argument, points: Points, *, number: int = 0) -> Lookup:
        """An L or M function: the y at the position that the argument gives."""
        return self._entities.define_function(key, number, "listed", argument, points)

    def variable(self, key: Key, method: Callable[[], Value], *, number: int = 0) -> None:
        """Make a VARIABLE's method known by name and number."""
        self._entities.variables.handle(key, number).define(method)

    def generate(
        self,
        to: Segment,
        interval: Operand = None,
        spread: Operand = None,
        *,
        first: Operand = None,
        limit: Operand = None,
        priority: Operand = 0,
        times: Iterable[float] | None = None,
        stalls: bool = False,
        at: int = 0,
    ) -> Source:
        """GENERATE: send transactions to a method.

        `times` gives the clock time of each arrival, in place of an interval. `stalls` is for a
        scan, where the next block can refuse them: that holds up the arrivals.
        """
        if times is not None and (interval, spread, first) != (None, None, None):
            raise ParameterError("give either the times of arrival or an interval")
        parts, timetable = self._machinery, None if times is None else Timetable(times)
        at = at or parts.own_blocks.number_of_caller()
        delays = (interval, spread, first)
        source = Source(parts.population, to, delays, limit, priority, timetable, stalls, at)
        parts.add_source(source)
        return source

    def size_parameters(self, size: str, *names: str) -> None:
        """Declare these parameters, or all, as "halfword" or "byte"."""
        self._scheduler.sizes.declare(size, names)

    # Names, and operands that are computed

    def equ(self, name: str, value: Value) -> Value:
        """EQU. Entities of this name get the value as their number."""
        self._scheduler.names.equate(name.upper(), value)
        return value

    def named(self, name: str) -> int:
        """The number that a label or an entity's name stands for when used as a value."""
        return self._counts.labelled(name) or self._scheduler.names.number(name)

    def parameter(self, number: float) -> str | int:
        """The key in `xact.p` of the parameter with a computed number."""
        key = whole(number)
        return self._scheduler.names.by_number.get(key, key)

    def fn(self, key: Key) -> Value:
        """The value of the function that a computed operand selects."""
        return self._entities.functions.defined(key).evaluate()

    def v(self, key: Key) -> Value:
        """The value of the variable that a computed operand selects."""
        return self._entities.variables.defined(key).evaluate()

    def rn(self, number: float) -> Stream:
        """The random stream RNj."""
        return self._scheduler.streams[number]  # type: ignore[index]

    def rng(self, name: str) -> np.random.Generator:
        """Random numbers for your own code, which follow the model's seed. Each name has its own."""
        self._scheduler.note_personal()
        return self._machinery.generators[str(name)]

    def block(self, number: float) -> Segment:
        """The method that starts at a computed block number."""
        return self._machinery.layout.method_at(number)

    def undefined(self, name: str) -> Value:
        """A name in an expression that the deck never defines."""
        raise Stop(f"{name} has no value: no EQU defines it")

    def unspecified(self, name: str) -> Value:
        """A temporary in an expression that its procedure never sets."""
        raise Stop(f"the temporary {name} is UNSPECIFIED")

    def undefined_procedure(self, name: str) -> Value:
        """A call of a procedure that the deck never defines."""
        raise Stop(f"there is no procedure {name}")

    def undefined_label(self, label: str) -> Segment:
        """A destination that the deck never defines: it stops the transaction that is sent there."""

        def nowhere(xact: Transaction) -> None:
            raise Stop(f"no block has the label {label}")

        return nowhere

    # SNAs of the model as a whole

    def entries(self, block: Key) -> int:
        """The SNA N: how many have entered the block with this label or number."""
        return self._counts.read(block).entries

    def residents(self, block: Key) -> int:
        """The SNA W: how many are in the block with this label or number."""
        return self._counts.read(block).residents

    @property
    def clock(self) -> float:
        """The SNA AC1: the time since the start or the last CLEAR."""
        return self._scheduler.since(0)

    @property
    def relative_clock(self) -> float:
        """The SNA C1: the time since the last RESET."""
        return self._scheduler.since(self._scheduler.reset_at)

    @property
    def termination_count(self) -> float:
        """The SNA TG1."""
        for block in self.blocks if self._scheduler.recording else ():
            if block.verb == "TERMINATE":
                self._counts.read(block.number)
        count = self._scheduler.count
        return count if count == inf else int(count)

    @property
    def free_memory(self) -> int:
        """The SNA Z1, here the number of transactions that there is still room for."""
        return self._scheduler.limits.transactions - self._machinery.population.size

    # Decks read it so often that a Python getter would cost several per cent.
    xact: Transaction = property(attrgetter("_scheduler.asked_for"))  # type: ignore[assignment]
    """The active transaction, for variables, functions and procedures."""

    # PLUS

    def repeat(self, condition: Value = True) -> bool:
        """The condition of a loop, which counts against `Limits.steps`."""
        self._machinery.population.watchdog.check_progress(2)
        return bool(condition)

    def temporary_matrix(self, *shape: float) -> Matrix:
        """TEMPORARY MATRIX."""
        return self._entities.temporary_matrix("TEMPORARY", shape)

    def exists(self, number: float) -> bool:
        """Whether a live transaction has this number."""
        return self._machinery.population.find(whole(number)) is not None

    def transaction(self, number: float) -> Any:
        """The live transaction with this number."""
        if (xact := self._machinery.population.find(whole(number))) is None:
            raise Stop(f"there is no transaction {whole(number)}")
        return xact

    def external(self, name: Value, *arguments: Value) -> Value:
        """Call what `register` has supplied."""
        return self._externals.call(name, arguments)

    def anova(self, matrix: Matrix, replicate_dimension: float, interactions: float) -> float:
        """Print the analysis of variance, and return its standard error."""
        from ..procedures.anova import analyze

        analysis = analyze(matrix, whole(replicate_dimension), whole(interactions))
        for line in analysis.lines():
            self.journal(line)
        if (table := self._entities.tables.find(f"{matrix.name}_RESIDUALS")) is not None:
            for residual in analysis.residuals.tolist():
                table.record(round(residual, 9))
        return analysis.standard_error

    def integrate(self, attribute: str, rate: Callable[[], float], *thresholds: Threshold) -> None:
        """INTEGRATE: each crossing of a threshold's level sends a transaction to its method."""
        self._machinery.integrator.add(Integral(attribute, rate, thresholds))

    def integration(self, attribute: str, on: bool = True) -> None:
        """INTEGRATION."""
        self._machinery.integrator.switch(attribute, on)

    # GPSS/H's control language

    def array(self, size: float, initial: Value = 0) -> Matrix:
        """An ampervariable with subscripts from 1."""
        array = self._entities.temporary_matrix("of ampervariables", (size,))
        self._entities.reserve(array.shape[0], array)
        array.fill(initial)
        return array

    def counting(self, first: float, last: float, step: float = 1) -> Iterator[Value]:
        """The values of a DO loop, `last` included."""
        return counting(first, last, step, self.repeat)

    def each_pass(self, condition: T) -> T:
        """Mark a waiting condition that no entity's change announces: it is retried on each pass."""
        self._scheduler.note_time(self._scheduler.passes)
        return condition

    def put_picture(self, picture: Sequence[str], *values: Value, file: str = "") -> None:
        """PUTPIC."""
        self._console.put_picture(picture, values, file)

    def put_string(self, text: str, *, file: str = "") -> None:
        """PUTSTRING."""
        self._console.put_string(text, file)

    def get_list(self, file: str = "", *, may_end: bool = False, may_fail: bool = False) -> None:
        """Begin a GETLIST, whose values `record` gives. Without a file it reads standard input."""
        self._console.get_list(file, may_end, may_fail)

    @property
    def record(self) -> Record:
        """The values of the present GETLIST."""
        return self._console.record
