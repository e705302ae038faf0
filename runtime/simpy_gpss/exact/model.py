"""The base class of an exact model: its blocks, and the transactions that move through them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
import simpy

from ..bridge.process import Transaction
from ..bridge.resources import Facility, Storage
from ..core import broken_rules
from ..core.arithmetic import EXACT, Value, whole
from ..core.blocks import Block
from ..core.errors import ParameterError, Stop
from ..core.limits import Limits
from ..core.registry import Key
from ..entities.statistics import Queue, Table
from ..entities.stores import Group, Matrix, Savevalue, Switch
from ..kernel.signals import Segment
from ..kernel.source import Operand, Source, Timetable
from ..kernel.user_chain import Chain
from ..model.base import AnyModel, Part
from ..randomness.lookups import Lookup
from ..results import Results
from .block_calls import Stated
from .engine import KernelEngine
from .history import History
from .integration import Integral, Threshold
from .own_blocks import checked_edits
from .trace import Trace

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


class Model(AnyModel):
    """The base class of an exact model, which has one Python statement for each GPSS block."""

    blocks: ClassVar[Sequence[Block]] = ()
    """The table of the deck's blocks, with the number, verb, line and label of each."""
    _stated: ClassVar[Stated] = Stated()

    trace = Part[Trace]("_engine.trace")
    """The recorder of block entries. Call `trace.start()` before the run."""
    history = Part[History]("_engine.history")
    """The recorder of queue and chain lengths for plots. Call `history.start()` before the run."""
    facility: Callable[..., Facility]
    storage: Callable[..., Storage]
    queue: Callable[..., Queue]
    chain: Callable[..., Chain]
    group: Callable[..., Group]
    numeric_group: Callable[..., Group]
    savevalue: Callable[..., Savevalue]
    switch: Callable[..., Switch]
    matrix: Callable[..., Matrix]
    _engine: KernelEngine

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls._stated = checked_edits(cls, cls.blocks)

    def _make_engine(
        self, env: simpy.Environment | None, seed: int | None, limits: Limits
    ) -> KernelEngine:
        engine = KernelEngine(self, env, seed, limits, [*self._includes], self._stated)
        self._scheduler, self._counts = engine.scheduler, engine.counts
        return engine

    # Running

    @property
    def env(self) -> simpy.Environment:
        """The environment that was given, or else the model's own."""
        return self._engine.alarm.share()

    def start(self, count: float = inf) -> simpy.Event:
        self._engine.alarm.share()  # the event leads to it
        finished = self._engine.start(count)
        finished.callbacks.append(self._engine.warn_of_circular_wait)
        return finished

    def results(self) -> Results:
        self._engine.check_started()
        return super().results()

    def inject(
        self, label: str, priority: int = 0, parameters: Mapping[Any, Value] | None = None
    ) -> Transaction:
        """Send a new transaction to a label, and return it. Yield it to wait for its end."""
        return self._engine.inject(label, priority, parameters or {})

    @property
    def sources(self) -> Mapping[str, Source]:
        """The GENERATE blocks by label; one without a label is `GENERATE_` and its number."""
        return self._engine.layout.sources()

    def transactions(self) -> pd.DataFrame:
        """Return a DataFrame of the live transactions, indexed by their numbers.

        Its columns are `block`, `verb`, `priority`, `waits_for` and `held_by`.
        """
        import pandas as pd

        with self._engine.callers_code():
            rows = self._engine.waits().rows()
        columns = ["number", "block", "verb", "priority", "waits_for", "held_by"]
        return pd.DataFrame(rows, columns=columns).astype({"held_by": "Int64"}).set_index("number")

    # Commands

    def step(self, entries: float) -> None:
        """STEP: run for so many block entries, whatever the termination count."""
        with self._engine.pauses.stepping(whole(entries)):
            self._runner.simulate(EXACT, report=False)

    def stop(self, transaction: float = 0, block: Key = 0, *, on: bool = True) -> None:
        """STOP: pause before this transaction enters this block, by number or label; 0 is any."""
        at = self._counts.find(block).number if block else 0
        self._engine.pauses.stop(whole(transaction), at, on)

    def resume(self) -> None:
        self._engine.runs.check()
        super().resume()

    def revise(self, revision: int) -> None:
        """Put in the blocks that the deck inserts or replaces between runs, up to this revision."""
        self._engine.layout.revise(revision)

    def revised(self, revision: int) -> bool:
        """Whether the blocks of this revision have been put in."""
        return self._engine.layout.revision >= revision

    # Definitions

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
        """Return the table with this name or number. `classes` defines it, as TABLE does.

        `of` is the function whose value is tabulated, or for a QTABLE the queue whose waits are.
        `first` is the upper limit of the first class, and `width` that of each further class's
        range.
        """
        if isinstance(of, Queue) and of.context is not self._scheduler:
            raise of.foreign_use()
        table: Table = self._entities.table(key, of, first, width, classes, number)
        return table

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
        """GENERATE: send new transactions to the method `to`, and return their source.

        `times` gives the clock time of each arrival, in place of an interval. With `stalls`, as in
        GPSS/H, a transaction that the next block refuses holds up the later arrivals.
        """
        if times is not None and (interval, spread, first) != (None, None, None):
            raise ParameterError("give either the times of arrival or an interval")
        parts, timetable = self._engine, None if times is None else Timetable(times)
        if at:
            parts.own_blocks.watch(None, "generate", at)
        at = at or parts.own_blocks.number_of_caller()
        delays = (interval, spread, first)
        source = Source(parts.population, to, delays, limit, priority, timetable, stalls, at)
        parts.add_source(source)
        return source

    def size_parameters(self, size: str, *names: str) -> None:
        """Declare the named parameters, or all parameters, as "halfword" or "byte"."""
        self._scheduler.sizes.declare(size, names)

    # Names, and operands that are computed

    def named(self, name: str) -> int:
        """Return the number of a label, or of another name without an EQU, in any letter case."""
        return self._counts.labelled(name) or super().named(name)

    def rng(self, name: str) -> np.random.Generator:
        self._scheduler.note_personal()
        return super().rng(name)

    def block(self, number: float) -> Segment:
        """Return the method that starts at the block with this number."""
        return self._engine.layout.method_at(number)

    def undefined_label(self, label: str) -> Segment:
        """Return a stand-in for an undefined label, which stops the run if it is reached."""

        def nowhere(xact: Transaction) -> None:
            raise Stop(f"no block has the label {label}; add the label, or correct its spelling")

        return nowhere

    # SNAs of the model as a whole

    def entries(self, block: Key) -> int:
        """The SNA N: how many transactions have entered the block with this label or number."""
        return self._counts.read(block).entries

    def residents(self, block: Key) -> int:
        """The SNA W: how many transactions are in the block with this label or number."""
        return self._counts.read(block).residents

    @property
    def termination_count(self) -> float:
        """The SNA TG1: what is left of the termination count."""
        for block in self.blocks if self._scheduler.recording else ():
            if block.verb == "TERMINATE":
                self._counts.read(block.number)
        count = self._scheduler.count
        return count if count == inf else int(count)

    @property
    def free_memory(self) -> int:
        """The SNA Z1, here the number of transactions that there is still room for."""
        return self._scheduler.limits.transactions - self._engine.population.size

    # Decks read it so often that a Python getter would cost several per cent.
    xact: Transaction = property(  # type: ignore[assignment]
        attrgetter("_scheduler.asked_for"),
        doc="The active transaction, for variables, functions and procedures.",
    )

    # PLUS

    def exists(self, number: float) -> bool:
        """Whether a live transaction has this number."""
        return self._engine.population.find(whole(number)) is not None

    def transaction(self, number: float) -> Any:
        """The live transaction with this number."""
        if (xact := self._engine.population.find(whole(number))) is None:
            raise broken_rules.no_transaction(whole(number))
        return xact

    def integrate(self, attribute: str, rate: Callable[[], float], *thresholds: Threshold) -> None:
        """INTEGRATE: each crossing of a threshold's level sends a transaction to its method."""
        self._engine.integrator.add(Integral(attribute, rate, thresholds))

    def integration(self, attribute: str, on: bool = True) -> None:
        """INTEGRATION: switch the integration of a user variable on or off."""
        self._engine.integrator.switch(attribute, on)

    def each_pass(self, condition: T) -> T:
        """Return `condition`, and have the wait that tests it retried on each pass of the scan.

        This is for conditions whose change no entity announces, such as one on an ampervariable.
        """
        self._scheduler.note_time(self._scheduler.passes)
        return condition
