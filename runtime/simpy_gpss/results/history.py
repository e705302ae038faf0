"""How queues and blocks fill over time, in a recording of bounded size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..core.arithmetic import ratio
from ..kernel.counts import Counts
from ..kernel.entity import Occupied
from ..kernel.scheduler import Scheduler

MOST_INTERVALS, _FEWEST_INTERVALS = 1024, 32
_MOST_POINTS = 200_000  # of all lengths together


@dataclass(frozen=True)
class Recording:
    edges: list[float]
    """The clock times between which `lengths` are averaged."""
    lengths: dict[str, dict[str, list[float]]]
    """For `queues` and `chains`, by name, the mean length in each interval."""
    residents: dict[int, float]
    """The mean number of transactions in each block."""


class History:
    """`model.history`: call `start()` before the run. A RESET or CLEAR begins it anew.

    It notes the area under each length at equal steps, and doubles the step when it is full.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        counts: Counts,
        queues: Sequence[Occupied],
        chains: Sequence[Occupied],
    ) -> None:
        self._scheduler = scheduler
        self._counts = counts
        self._watched = {"queues": queues, "chains": chains}
        self._on = False

    def start(self) -> None:
        self._on = True
        self._counts.follow(self._moved)
        self.restart()

    def restart(self) -> None:
        if not self._on:
            return
        self._since = now = self._scheduler.look()
        self._step, self._edges, self._next_edge = 0.0, 1, now
        self._areas = {entity: [entity.area_at(now)] for entity in self._entities()}
        self._balances: dict[int, float] = defaultdict(float)
        for block in self._counts.blocks:
            self._balances[block.number] = -block.residents * now

    def _entities(self) -> list[Occupied]:
        return [*self._watched["queues"], *self._watched["chains"]]

    def _moved(self, left: int, entered: int) -> None:
        now = self._scheduler.now
        if now > self._next_edge:
            self._catch_up(now)
        self._balances[left] += now
        self._balances[entered] -= now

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
        edges = (since + index * self._step for index in range(self._edges, most))
        passed = []
        while (edge := next(edges, now)) < now:
            passed.append(edge)
        for entity in entities:
            if entity not in self._areas:
                self._areas[entity] = [0.0] * self._edges
            self._areas[entity] += map(entity.area_at, passed)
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
            areas = [*self._areas.get(entity, [0.0] * self._edges), entity.area_at(now)]
            steps = zip(pairwise(areas), pairwise(edges), strict=True)
            return [max(ratio(a1 - a0, t1 - t0), 0.0) for (a0, a1), (t0, t1) in steps]

        residents = {block.number: block.residents for block in self._counts.blocks[1:]}
        return Recording(
            edges,
            {
                kind: {str(e.name or e.number): lengths(e) for e in entities if e.used}
                for kind, entities in self._watched.items()
            },
            {
                at: max(ratio(self._balances[at] + residents[at] * now, now - self._since), 0.0)
                for at in residents
            },
        )
