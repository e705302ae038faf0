"""What every model is from outside, exact or plain.

A deck's names become attributes of the same object, also in files that are older than a name here.
So the runtime reaches its own state through underscore names only, and a new name is no `property`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from math import inf
from operator import attrgetter
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Self, TypeVar

import numpy as np
import simpy

from ..core import dialects
from ..core.arithmetic import Value, whole
from ..core.build import FORMAT, require_format
from ..core.errors import Halt, ParameterError, Stop
from ..core.limits import Limits
from ..core.registry import Key
from ..core.strings import string
from ..io.data_streams import DataStreams
from ..io.progress import Status
from ..procedures.control import Record
from ..randomness.generators import DEFAULT_SEED, checked_seed
from ..randomness.lookups import Argument, Points
from ..randomness.streams import Stream
from ..results import Results
from ..results.visits import Visits
from .engine import Engine
from .entities import Named, Values
from .parameters import declared_by, keywords_for
from .recorded import RecordedColumn
from .running import PilotRunner, Runner
from .sharing import equipment_for
from .warming import WarmUp

T = TypeVar("T")
Function = Callable[..., Value]
_KEEP: Any = object()


class Part(Generic[T]):
    """Shows a part of the model, unless a name from the deck takes its place."""

    def __init__(self, path: str, view: Callable[[Any], Any] = lambda part: part) -> None:
        self._find, self._view = attrgetter(path), view

    def __get__(self, model: object, _owner: object) -> T:
        return self if model is None else self._view(self._find(model))  # type: ignore[return-value]


class AnyModel:
    """The base class of exact and plain models, which holds what both have in common.

    A model runs in the SimPy environment `env`, or in one of its own. Without a `seed`, a vendor's
    dialect uses that vendor's random numbers. `resources` puts your own SimPy resources behind
    facilities and storages, by name. Other keywords are the parameters of `setup`; one that is
    annotated `int` takes no fraction.

    A method such as `facility` takes a name or a number as its `key`, and returns the same entity
    for the same key. Its keyword `number` gives a named entity a fixed number.
    """

    dialect: ClassVar[dialects.Dialect] = dialects.CLASSIC
    """The dialect of GPSS whose rules the model follows."""
    deck: ClassVar[str] = ""
    """The name of the deck's file."""
    runtime_format: ClassVar[int] = FORMAT
    """The format of generated files that the model's class is written in."""
    folder: ClassVar[Path | None] = None
    """The folder of the deck's data files; by default, that of the generated file."""
    arrival_parameters: ClassVar[Mapping[str, Sequence[RecordedColumn]]] = MappingProxyType({})
    """For each GENERATE's label, the parameters that `feed` can give to its arrivals."""
    _includes: ClassVar[Collection[str]] = ()
    _arguments: tuple[tuple[Any, ...], dict[str, Any]]
    _seed_shift = 0

    if TYPE_CHECKING:

        @property
        def env(self) -> simpy.Environment:
            """The environment that was given, or else the model's own."""

    facilities = Part[Named[Any]]("_entities.facilities", Named)
    """The model's facilities, by name or number."""
    storages = Part[Named[Any]]("_entities.storages", Named)
    """The model's storages, by name or number."""
    queues = Part[Named[Any]]("_entities.queues", Named)
    """The model's queues, by name or number."""
    tables = Part[Named[Any]]("_entities.tables", Named)
    """The model's tables, by name or number."""
    chains = Part[Named[Any]]("_entities.chains", Named)
    """The model's user chains, by name or number."""
    matrices = Part[Named[Any]]("_entities.matrices", Named)
    """The model's matrices, by name or number."""
    groups = Part[Named[Any]]("_entities.groups", Named)
    """The model's groups of transactions, by name or number."""
    numeric_groups = Part[Named[Any]]("_entities.numeric_groups", Named)
    """The model's groups of numbers, by name or number."""
    functions = Part[Named[Any]]("_entities.functions", Named)
    """The model's FUNCTIONs, by name or number."""
    variables = Part[Named[Any]]("_entities.variables", Named)
    """The model's VARIABLEs, by name or number."""
    savevalues = Part[Values]("_entities.savevalues", Values)
    """The savevalues' values, by name or number. Setting one wakes those who wait on it."""
    switches = Part[Values]("_entities.switches", Values)
    """The logic switches' states, by name or number. Setting one wakes those who wait on it."""
    visits = Part[Visits]("_engine.visits")
    """The recorder of each stay at an entity. Call `visits.start()` before the run."""
    files = Part[DataStreams]("_engine.files")
    """The model's data streams, which OPEN, READ and WRITE use."""
    record = Part[Record]("_engine.console.record")
    """The reader of the values of the present GETLIST."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        require_format(cls.runtime_format)

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        model = super().__new__(cls)
        model._arguments = arguments, keywords
        return model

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
        self.journal: Callable[[str], object] = print
        """The function that gets each line that the deck itself prints."""
        self.reports: list[Results] = []
        """The results of each START without NP, and of each REPORT."""
        self.on_report: Callable[[Results], object] = self.reports.append
        """The function that gets the results of each report. By default it adds to `reports`."""

        seed = None if seed is None else checked_seed(seed)
        if self._seed_shift:
            seed = (seed or DEFAULT_SEED) ^ self._seed_shift
        self._engine = engine = self._make_engine(env, seed, limits or Limits())
        self._entities, self._streams = engine.entities, engine.streams
        self._runner = Runner(engine, lambda results: self.on_report(results))
        keywords = keywords_for(type(self), parameters)
        with engine.own_code():
            self._set_up(keywords)
        for key, resource in (resources or {}).items():
            engine.share(equipment_for(engine.entities, key, resource), resource)

    def __reduce_ex__(self, _protocol: object) -> NoReturn:
        name = type(self).__name__
        raise TypeError(
            "a running model cannot be copied or pickled, since its processes are generators;"
            f" make another with {name}(seed=..., **parameters), which repeats the run, or keep"
            " model.results(), which can be pickled"
        )

    def _set_up(self, keywords: dict[str, Value]) -> None:
        try:
            self.setup(**keywords)
        except Halt:
            raise Stop(
                "a definition cannot end the run; move HALT or EXIT among the commands"
            ) from None

    def _make_engine(
        self, env: simpy.Environment | None, seed: int | None, limits: Limits
    ) -> Engine:
        raise TypeError("a model derives from simpy_gpss.Model or simpy_gpss.plain.Model")

    # What a generated class supplies

    def setup(self, *arguments: Any, **parameters: Any) -> None:
        """Define the entities and the GENERATE blocks."""

    def commands(self, *arguments: Any, **keywords: Any) -> None:
        """The deck's START and the commands around it. `count` is the last measured START's."""

    @classmethod
    def parameters(cls) -> dict[str, Value]:
        """Return the keywords that the model takes, with their defaults."""
        return {name: parameter.default for name, parameter in declared_by(cls).items()}

    @classmethod
    def came_from(cls, folder: Path, files: Collection[str]) -> None:
        """Tell a class without a file of its own where its deck is, and what that includes."""
        cls.folder, cls._includes = folder, files

    @classmethod
    def main(cls) -> None:
        """Run the model as a script, with the options of `gpss2simpy run`."""
        from ..cli.script import main

        main(cls)

    # Running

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
        `start` replaces the last START's count. It adds a START if the deck has none, or ends with
        a warm-up such as `START 100,NP` and RESET. `until` ends the run just before that clock time.
        With a warm-up, given as a termination count or as a time,
        each START from clock 0 first runs that long and then does a RESET.
        """
        length = WarmUp(warmup, warmup_time)
        if min(length) < 0 or all(length):
            raise ParameterError("give one warm-up, as a positive count or as a time")
        pilots = []
        if any(length):
            twin = self._twin()
            twin._runner = runner = PilotRunner(twin._engine, lambda results: None)
            pilots = runner.fly(twin._commands(), start, until, length)
        return self._runner.run(self._commands(), start, until, length, pilots)

    def _commands(self) -> Callable[..., object] | None:
        return None if type(self).commands is AnyModel.commands else self.commands

    def _twin(self) -> Self:
        """A quiet second model for a pilot run, with this one's arguments and values."""
        arguments, keywords = self._arguments
        keywords = {
            k: v for k, v in keywords.items() if k != "resources" or not isinstance(v, Mapping)
        }
        hosts = (
            each for each in (*arguments, *keywords.values()) if isinstance(each, simpy.Environment)
        )
        try:
            copies: dict[int, Any] = {id(host): simpy.Environment() for host in hosts}
            arguments, keywords = deepcopy((arguments, keywords), copies)
        except TypeError as error:
            raise ParameterError(
                f"a warm-up needs a second model for its pilot run, but {error}; give the model"
                " a list in place of an iterator or an open file"
            ) from None
        twin = type(self).__new__(type(self))
        twin._seed_shift = 1
        twin.__init__(*arguments, **keywords)  # type: ignore[misc]
        AnyModel.rehearse(twin)
        twin._engine.take_after(self._engine)
        vars(twin).update({k: v for k, v in vars(self).items() if isinstance(v, int | float | str)})
        return twin

    def start(self, count: float = inf) -> simpy.Event:
        """Let the model move whenever its environment runs.

        The event that is returned fires when terminations have used up `count`.
        """
        return self._engine.start(count)

    def results(self) -> Results:
        """Return a copy of the figures as they stand, without disturbing the run."""
        return self._runner.results()

    def progress(self) -> Status:
        """Return a description of where `run` is, the amount done, and the total if known."""
        return self._runner.status()

    def rehearse(self, *, every_start: bool = False) -> None:
        """Make the model quiet: it prints nothing, and the files that it writes stay in memory.

        With `every_start`, `on_report` also hears of a START with NP.
        """
        self._runner.overrides_np = every_start
        self.journal = lambda line: None
        self._engine.files.saves = False

    def allow(self, folder: str | PathLike[str]) -> None:
        """Let the deck's data streams reach one more folder."""
        self._engine.allowed.append(folder)

    def register(self, name: str, function: Callable[..., Value]) -> None:
        """Supply the Python function that stands in for a DLL's function or a HELP routine."""
        self._engine.externals[name.upper()] = function

    # Commands

    def simulate(self, count: float, *, report: bool = True, snap: float = 0) -> Results:
        """START: run until the termination count is used up, with a report after each `snap`."""
        return self._runner.simulate(count, report, snap)

    def reset(self) -> None:
        """RESET: restart the statistics and the relative clock."""
        self._engine.reset()

    def clear(self, *spared: object, keep_values: bool = False) -> None:
        """CLEAR: delete the transactions and zero the clock. Random streams carry on.

        Savevalues, switches and matrices are zeroed, but for those `spared`, or all with `keep_values`.
        """
        self._engine.clear(spared, keep_values)

    def prime(self) -> None:
        """Draw the first arrival of each GENERATE that has none yet."""
        self._engine.prime()

    def report(self) -> None:
        """REPORT: take the results as they stand, and pass them to `on_report`."""
        self._runner.report()

    def resume(self) -> None:
        """CONTINUE: go on with an unfinished START, or report if none is unfinished."""
        self._runner.resume()

    def halt(self, code: Value = 0) -> Value:
        """HALT or EXIT: leave out the remaining commands."""
        raise Halt

    def show(self, value: Value) -> None:
        """SHOW: write a value to the journal."""
        self.journal(string(value))

    def rmult(self, *seeds: float | None) -> None:
        """RMULT: seed streams 1, 2 and so on; None is an omitted operand."""
        self._streams.rmult(seeds, self._engine.names)

    # Entities. Each method takes a name or a number, and gives the same entity for the same key.

    def facility(self, key: Key, *, number: int = 0) -> Any:
        """Return the facility with this name or number, creating it on first use."""
        return self._entities.facilities.handle(key, number)

    def queue(self, key: Key, *, number: int = 0) -> Any:
        """Return the queue with this name or number, creating it on first use."""
        return self._entities.queues.handle(key, number)

    def chain(self, key: Key, *, number: int = 0) -> Any:
        """Return the user chain with this name or number, creating it on first use."""
        return self._entities.chains.handle(key, number)

    def group(self, key: Key, *, number: int = 0) -> Any:
        """Return the group of transactions with this name or number, creating it on first use."""
        return self._entities.groups.handle(key, number)

    def numeric_group(self, key: Key, *, number: int = 0) -> Any:
        """Return the group of numbers with this name or number, creating it on first use."""
        return self._entities.numeric_groups.handle(key, number)

    def savevalue(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Any:
        """Return the savevalue with this name or number. `initial` sets it, as INITIAL does."""
        savevalue = self._entities.savevalues.handle(key, number)
        if initial is not _KEEP:
            savevalue.value = initial
        return savevalue

    def switch(self, key: Key, initial: Value = _KEEP, *, number: int = 0) -> Any:
        """Return the logic switch with this name or number. `initial` sets it, as INITIAL does."""
        switch = self._entities.switches.handle(key, number)
        if initial is not _KEEP:
            switch.value = initial
        return switch

    def storage(self, key: Key, capacity: float | None = None, *, number: int = 0) -> Any:
        """Return the storage with this name or number. A `capacity` defines it, as STORAGE does."""
        return self._entities.storage(key, capacity, number)

    def matrix(self, key: Key, *shape: float, number: int = 0) -> Any:
        """Return the matrix with this name or number. A `shape` defines it, as MATRIX does."""
        return self._entities.matrix(key, shape, number)

    # Functions. One that is defined with None for its argument is called with the argument.

    def discrete(
        self, key: Key, argument: Argument | None, points: Points, *, number: int = 0
    ) -> Function:
        """Define a D or E function, and return it as a callable.

        Its value is the y of the first point whose x is not below the argument.
        """
        return self._entities.function(key, number, "discrete", argument, points)

    def continuous(
        self, key: Key, argument: Argument | None, points: Points, *, number: int = 0
    ) -> Function:
        """Define a C function, and return it as a callable.

        Its value is linear between the points, and level beyond them.
        """
        return self._entities.function(key, number, "continuous", argument, points)

    def listed(
        self, key: Key, argument: Argument | None, points: Points, *, number: int = 0
    ) -> Function:
        """Define an L or M function, and return it as a callable.

        Its value is the y at the position that the argument gives, counted from 1.
        """
        return self._entities.function(key, number, "listed", argument, points)

    def variable(self, key: Key, method: Function, *, number: int = 0) -> None:
        """Make a VARIABLE's method known by name and number."""
        self._entities.variables.handle(key, number).define(method)

    # Names, and operands that are computed

    def equ(self, name: str, value: Value) -> Value:
        """EQU: give a name a value, and return that. Entities of this name get it as number."""
        self._engine.names.equate(name.upper(), value)
        return value

    def named(self, name: str) -> int:
        """Return the number that a name without an EQU stands for, in any letter case."""
        return self._engine.names.number(name.upper())

    def parameter(self, number: float) -> str | int:
        """Return the key in `xact.p` of the parameter with a computed number."""
        key = whole(number)
        return self._engine.names.by_number.get(key, key)

    def fn(self, key: Key, *arguments: Value) -> Value:
        """The SNA FN: evaluate the function with this name or number."""
        return self._entities.functions.defined(key).evaluate(*arguments)

    def v(self, key: Key, *arguments: Value) -> Value:
        """The SNA V: evaluate the variable with this name or number."""
        return self._entities.variables.defined(key).evaluate(*arguments)

    def rn(self, number: float) -> Stream:
        """Return the random stream with this number, which a deck calls RN1, RN2 and so on."""
        return self._streams[number]  # type: ignore[index]

    def rng(self, name: str) -> np.random.Generator:
        """Return a NumPy generator for your own code, which follows the model's seed.

        Each `name` has a generator of its own, independent of the deck's streams.
        """
        return self._engine.generators[str(name)]

    def undefined(self, name: str, meant: str = "") -> Value:
        """Stop the run, because an expression uses a name that the deck never defines."""
        hint = f"; did you mean {meant}?" if meant else ""
        raise Stop(f"{name} has no value: no EQU defines it{hint}")

    def unspecified(self, name: str) -> Value:
        """Stop the run, because an expression uses a temporary that its procedure never sets."""
        raise Stop(f"the temporary {name} is UNSPECIFIED; give it a value before it is read")

    def undefined_procedure(self, name: str) -> Value:
        """Stop the run, because the deck calls a procedure that it never defines."""
        raise Stop(f"there is no procedure {name}; define it with PROCEDURE, or correct the name")

    # The clock

    @property
    def clock(self) -> float:
        """The SNA AC1: the time since the start or the last CLEAR."""
        return self._engine.since(0)

    @property
    def relative_clock(self) -> float:
        """The SNA C1: the time since the last RESET."""
        return self._engine.since(self._engine.reset_at)

    # PLUS

    def repeat(self, condition: Value = True) -> bool:
        """Return whether a loop's condition holds, and count the round against `Limits.steps`."""
        self._engine.check_progress(2)
        return bool(condition)

    def temporary_matrix(self, *shape: float) -> Any:
        """TEMPORARY MATRIX: return a new matrix that has no row in the report."""
        return self._entities.unlisted_matrix("TEMPORARY", shape, is_kept=False)

    def external(self, name: Value, *arguments: Value) -> Value:
        """Call the external routine that `register` has supplied under this name."""
        if (function := self._engine.externals.get(string(name).upper())) is None:
            hint = f"supply it in Python with model.register({string(name)!r}, function)"
            raise Stop(f"the deck calls the external routine {string(name)}; {hint}")
        result = function(*arguments)
        return 0 if result is None else result

    def anova(self, matrix: Any, replicate_dimension: float, interactions: float) -> float:
        """ANOVA: print the analysis of variance of a matrix, and return its standard error."""
        from ..procedures.anova import analyze

        analysis = analyze(matrix, whole(replicate_dimension), whole(interactions))
        for line in analysis.lines():
            self.journal(line)
        if (table := self._entities.tables.find(f"{matrix.name}_RESIDUALS")) is not None:
            for residual in analysis.residuals.tolist():
                table.record(round(residual, 9))
        return analysis.standard_error

    # GPSS/H's control language

    def array(self, size: float, initial: Value = 0) -> Any:
        """Return a new array of ampervariables, with subscripts from 1 to `size`."""
        array = self._entities.unlisted_matrix("of ampervariables", (size,), is_kept=True)
        array.fill(initial)
        return array

    def counting(self, first: float, last: float, step: float = 1) -> Iterator[Value]:
        """Yield the values of a DO loop, from `first` to `last` inclusive."""
        if not step:
            raise Stop("the step of a DO loop cannot be 0; give a positive or a negative step")
        while self.repeat(first <= last if step > 0 else first >= last):
            yield first
            first += step

    def put_picture(self, picture: Sequence[str], *values: Value, file: str = "") -> None:
        """PUTPIC: fill the picture's fields with values, and write it to a file or the journal."""
        self._engine.console.put_picture(picture, values, file)

    def put_string(self, text: str, *, file: str = "") -> None:
        """PUTSTRING: write a line of text to a file or the journal."""
        self._engine.console.put_string(text, file)

    def get_list(self, file: str = "", *, may_end: bool = False, may_fail: bool = False) -> None:
        """GETLIST: begin to read from a file or standard input. `record` then gives the values."""
        self._engine.console.get_list(file, may_end, may_fail)


def engine_of(model: AnyModel) -> Engine:
    """For the tools, from which a name in the deck might hide `model.visits` or `model.files`."""
    return model._engine
