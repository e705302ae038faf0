"""A plain model's part in recording visits. Its processes stand for transactions."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import simpy

from ..core.visit_log import VisitLog
from ..results.visits import Parameter


class Ticket(float):
    """A place in a queue that tells whose it is, since another process may depart with it."""

    number: int


class Guestbook:
    """Tells the log of the visits in one environment, and numbers the processes."""

    def __init__(self, log: VisitLog, env: simpy.Environment, origin: float) -> None:
        self.log, self._env, self._origin = log, env, origin
        self._numbers: WeakKeyDictionary[simpy.Process, int] = WeakKeyDictionary()
        self._last_number = 0

    @property
    def _now(self) -> float:
        return self._env.now - self._origin

    def _number(self, process: simpy.Process | None) -> int:
        if process is None:
            return 0
        if process not in self._numbers:
            self._numbers[process] = self._last_number = self._last_number + 1
        return self._numbers[process]

    def ask(self, entity: object, request: Any) -> None:
        self.log.ask(entity, request, self._number(request.proc), request.amount, self._now)

    def give_up(self, request: Any) -> None:
        self.log.give_up(request, self._now)

    def grant(self, entity: object, request: Any) -> None:
        self.log.begin(entity, request, self._number(request.proc), request.amount, self._now)

    def release(self, entity: object, request: Any) -> None:
        self.log.end(entity, request, self._number(request.proc), 0, request.amount, self._now)

    def join(self, entity: object, units: int) -> Ticket:
        ticket = Ticket(self._env.now)
        ticket.number = self._number(self._env.active_process)
        self.log.begin(entity, None, ticket.number, units, self._now)
        return ticket

    def leave(self, entity: object, units: int, place: object = None) -> None:
        process = self._env.active_process
        own = 0 if process is None else self._numbers.get(process, 0)
        number = place.number if isinstance(place, Ticket) else own
        self.log.end(entity, None, number, own, units, self._now)


class VisitedProcesses:
    def __init__(
        self, has_moved: Callable[[], bool], report_to: Callable[[VisitLog], None]
    ) -> None:
        self.has_moved, self.report_to = has_moved, report_to

    def read(self, visitor: object, parameters: Sequence[Parameter]) -> list[object]:
        """A visit opens while its process runs, so its variables are on the stack."""
        scopes = list(_running_generators())
        return [_look_up(parameter, scopes) for parameter in parameters]


def _running_generators() -> Iterator[Mapping[str, object]]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_code.co_flags & inspect.CO_GENERATOR:
            yield frame.f_locals


def _look_up(parameter: Parameter, scopes: list[Mapping[str, object]]) -> object:
    name = parameter if isinstance(parameter, str) else f"p{parameter}"
    spellings = (name, name.lower(), f"{name.lower()}_")
    return next((scope[each] for scope in scopes for each in spellings if each in scope), None)
