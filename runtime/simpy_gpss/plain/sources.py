"""A plain model's GENERATE, which can be switched off or fed with recorded arrivals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

from ..core.arithmetic import whole
from ..core.errors import ParameterError, Stop
from ..model.engine import Origin
from ..model.events import timeout_at
from ..model.recorded import Arrival, RecordedArrivals, read_arrivals
from .actor import Actor, HoldUp, Method, Process, performing
from .dispatcher import Dispatcher
from .entities import Counter


class Unset:
    """The type of `UNSET`."""

    def __repr__(self) -> str:
        return "plain.UNSET"

    def _stop(self, *_: object) -> NoReturn:
        raise Stop("a parameter is read before it is set; give it with `model.sources[label].feed`")

    __bool__ = __int__ = __float__ = __index__ = __hash__ = __str__ = __format__ = _stop
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __neg__ = __pos__ = __abs__ = _stop
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _stop
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _stop


UNSET: Any = Unset()
"""The default of an argument that only recorded arrivals give. Any use of it stops the run."""


@dataclass
class Schedule:
    """A source's own arrivals, as `add_source` or `every` gives them."""

    arrivals: Callable[[], Process]
    method: Method
    name: str
    priority: float | Callable[[], float] = 0
    counter: Counter | None = None
    resumed: Callable[[], Process] | None = None
    """Its arrivals when it is switched on in mid-run; None if it cannot go on."""


class Source:
    """A GENERATE, as `model.sources` gives it. It can be switched off, or fed recorded arrivals."""

    def __init__(
        self, dispatcher: Dispatcher, label: str, schedule: Schedule, on_end: Callable[[], None]
    ) -> None:
        self._dispatcher, self._schedule, self._on_end = dispatcher, schedule, on_end
        self.label = label
        self.recorded: RecordedArrivals | None = None
        self._enabled = True

    def begin(self) -> None:
        """Start the source at clock 0: after `setup`, and after each CLEAR."""
        if self.recorded is not None:
            self.recorded.rewind()
        self._origin = Origin(f"the process {self._schedule.name}")
        self._dispatcher.roster.origins.append(self._origin)
        self._has_begun = False
        self._hold_up: HoldUp | None = None
        self._dispatcher.starting.append(self._new_process())
        self._dispatcher.kick()

    @property
    def enabled(self) -> bool:
        """Whether the source creates arrivals. Set it to False to stop them."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        if bool(enabled) == self._enabled:
            return
        if enabled and self._has_begun and not (self.recorded or self._schedule.resumed):
            raise ParameterError(
                f"the source {self.label} counts its arrivals or has a first time, so a plain model"
                " cannot switch it on again in mid-run; feed it, or use the exact model"
            )
        self._enabled = bool(enabled)
        self._restart()

    def feed(self, frame: Any) -> None:
        """Replace the source's arrivals with the rows of a table.

        The table is a DataFrame, a dict of columns or a list of dicts. It has the column `time`,
        perhaps `priority`, and one for each parameter that the arrivals bring.
        """
        dispatcher, priority = self._dispatcher, self._schedule.priority
        only = None if callable(priority) else whole(priority)
        self.play(read_arrivals(frame, type(dispatcher.model), self.label, dispatcher.now, only))

    def play(self, recorded: RecordedArrivals) -> None:
        """Replace the source's arrivals with rows that have been checked already."""
        self.recorded = recorded
        self._restart()

    def _restart(self) -> None:
        if not self._has_begun:  # its process has yet to look
            return
        dispatcher = self._dispatcher
        if self._process.is_alive:
            if isinstance(self._process.target, HoldUp):
                self._hold_up = self._process.target
            self._process.cancel()
        if not self._enabled:
            return
        self._origin.has_ended = self._origin.is_limited = False
        if dispatcher.active is not None:
            dispatcher.collect()  # what the caller has started is not this source's
            self._new_process().step_in()
        else:
            dispatcher.starting.append(self._new_process())
            dispatcher.prime()

    def _new_process(self) -> Actor:
        self._process = process = Actor.create(self._dispatcher, self._flow(), None)
        process.is_source, process.origin = True, self._origin
        process.counter = self._schedule.counter
        return process

    def _flow(self) -> Process:
        schedule, is_resumed, self._has_begun = self._schedule, self._has_begun, True
        if not self._enabled:
            return
        if (hold_up := self._hold_up) is not None and not hold_up.triggered and not self.recorded:
            hold_up.actor = self._process
            yield hold_up
        if schedule.priority and not callable(schedule.priority):
            self._process.priority = schedule.priority
        if self.recorded is not None:
            yield from self._replay(self.recorded)
        else:
            yield from (is_resumed and schedule.resumed or schedule.arrivals)()

    def _replay(self, recorded: RecordedArrivals) -> Process:
        dispatcher, source, own = self._dispatcher, self._process, self._schedule.priority
        self._origin.is_limited = True
        recorded.skip_to(dispatcher.now)
        while (row := recorded.coming()) is not None:
            if row.priority is not None:
                source.priority = row.priority
            elif callable(own):
                source.priority = own()
            yield timeout_at(dispatcher.env, dispatcher.epoch + row.time)
            dispatcher.env.process(self._arrival(recorded.take(source.number)))
        self._on_end()

    def _arrival(self, row: Arrival) -> Process:
        if row.parameters:
            self._dispatcher.roster.caller().p.update(row.parameters)
        yield from performing(partial(self._schedule.method, **row.arguments))
