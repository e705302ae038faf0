"""How queues and blocks fill over time, in a recording of bounded size."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

from ..core.arithmetic import ratio
from ..entities.base import Occupied
from ..kernel.counts import RESUMED, Counts
from ..kernel.mover import Mover
from ..kernel.scheduler import Scheduler
from ..model.entities import Entities
from ..results import Recording

MOST_INTERVALS, _FEWEST_INTERVALS = 1024, 32
_MOST_POINTS = 200_000  # of all lengths together
_ROUNDING = 1e-9
_DELAYING = ("ADVANCE", "EXECUTE")


class History:
    """The recorder of lengths over time, as `model.history` gives it. RESET and CLEAR restart it.

    It notes the area under each length at equal steps, and doubles the step when it is full.
    """

    def __init__(self, scheduler: Scheduler, counts: Counts, entities: Entities) -> None:
        self._scheduler = scheduler
        self._counts = counts
        self._watched = {"queues": entities.queues.all, "chains": entities.chains.all}
        self._on = False
        self._waits: dict[Mover, tuple[int, int]] = {}
        """For each that is refused or preempted, its block and the cause."""

    def start(self) -> None:
        """Record the lengths of queues and user chains from now on, for `Results.plot_queue`."""
        self._on = True
        self._counts.follow(self._moved, self._waited)
        self.restart()

    def restart(self) -> None:
        if not self._on:
            return
        self._since = now = self._scheduler.look()
        self._step, self._edges, self._next_edge = 0.0, 1, now
        self._areas = {entity: [entity.occupancy.area_at(now)] for entity in self._entities()}
        self._maxima: dict[Occupied, list[int]] = {entity: [0] for entity in self._areas}
        """One for each edge: that of the interval which begins there."""
        for entity in self._areas:
            entity.occupancy.restart_peak()
        self._wait_balances: dict[tuple[int, int], float] = defaultdict(float)
        for wait in self._waits.values():
            self._wait_balances[wait] -= now
        self._balances: dict[int, float] = defaultdict(float)
        for block in self._counts.blocks:
            self._balances[block.number] = -block.residents * now
        self._visitors: dict[int, int] = {}
        """For each block, the number of the first transaction to enter or leave it."""
        self._shared = {block.number for block in self._counts.blocks if block.residents > 1}

    def _entities(self) -> list[Occupied]:
        return [*self._watched["queues"], *self._watched["chains"]]

    def _moved(self, xact: Mover, left: int, entered: int) -> None:
        now = self._scheduler.now
        if now > self._next_edge:
            self._catch_up(now)
        self._balances[left] += now
        self._balances[entered] -= now
        for at in (left, entered):
            if self._visitors.setdefault(at, xact.number) != xact.number:
                self._shared.add(at)
        if xact in self._waits:
            self._end_wait(xact)

    def _waited(self, xact: Mover, cause: int) -> None:
        if xact in self._waits:
            self._end_wait(xact)
        if cause != RESUMED:
            self._waits[xact] = wait = (xact.at, cause)
            self._wait_balances[wait] -= self._scheduler.now

    def _end_wait(self, xact: Mover) -> None:
        self._wait_balances[self._waits.pop(xact)] += self._scheduler.now

    def _catch_up(self, now: float) -> None:
        """Note the edges before `now`. No length has changed since the last move."""
        since = self._since
        entities = self._entities()
        most = min(max(_MOST_POINTS // (len(entities) + 1), _FEWEST_INTERVALS), MOST_INTERVALS)
        self._step = self._step or (now - since) / most
        while now > since + most * self._step:
            self._step *= 2
            self._edges = (self._edges + 1) // 2
            for areas in self._areas.values():
                del areas[1::2]
            for maxima in self._maxima.values():
                maxima[:] = (max(maxima[i : i + 2]) for i in range(0, len(maxima), 2))
        edges = (since + index * self._step for index in range(self._edges, most))
        passed = []
        while (edge := next(edges, now)) < now:
            passed.append(edge)
        for entity in entities:
            if entity not in self._areas:
                self._areas[entity] = [0.0] * self._edges
                self._maxima[entity] = [0] * self._edges
            self._areas[entity] += map(entity.occupancy.area_at, passed)
            maxima = self._maxima[entity]
            maxima[-1] = max(maxima[-1], entity.occupancy.peak)
            entity.occupancy.restart_peak()
            maxima += [entity.occupancy.peak] * len(passed)
        self._edges += len(passed)
        self._next_edge = since + self._edges * self._step

    def recording(self) -> Recording | None:
        if not self._on:
            return None
        now = self._scheduler.look()
        if now > self._next_edge:
            self._catch_up(now)
        edges = [self._since + index * self._step for index in range(self._edges)] + [now]

        def lengths(entity: Occupied) -> list[float]:
            areas = [*self._areas.get(entity, [0.0] * self._edges), entity.occupancy.area_at(now)]
            steps = zip(pairwise(areas), pairwise(edges), strict=True)
            return [max(ratio(a1 - a0, t1 - t0), 0.0) for (a0, a1), (t0, t1) in steps]

        def maxima(entity: Occupied) -> list[int]:
            *closed, last = self._maxima.get(entity, [0] * self._edges)
            return [*closed, max(last, entity.occupancy.peak)]

        used = {
            kind: {str(entity.name or entity.number): entity for entity in entities if entity.used}
            for kind, entities in self._watched.items()
        }
        residents = {
            block.number: self._mean(self._balances[block.number] + block.residents * now, now)
            for block in self._counts.blocks[1:]
        }
        return Recording(
            edges,
            {kind: {name: lengths(e) for name, e in used[kind].items()} for kind in used},
            {kind: {name: maxima(e) for name, e in used[kind].items()} for kind in used},
            residents,
            self._waiting(residents, now),
            frozenset(residents.keys() - self._shared),
        )

    def _mean(self, area: float, now: float) -> float:
        return max(ratio(area, now - self._since), 0.0)

    def _waiting(self, residents: dict[int, float], now: float) -> dict[int, dict[int, float]]:
        areas = self._wait_balances.copy()
        for wait in self._waits.values():
            areas[wait] += now
        waiting: dict[int, dict[int, float]] = {at: {} for at in residents}
        for (at, cause), area in areas.items():
            if at:
                waiting[at][cause] = self._mean(area, now)
        for at, causes in waiting.items():
            block = self._counts.blocks[at].row
            rest = residents[at] - sum(causes.values())
            if block and block.verb not in _DELAYING and rest > _ROUNDING:
                causes[at] = causes.get(at, 0.0) + rest
        return waiting
