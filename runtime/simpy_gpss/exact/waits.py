"""Who waits for what, and who can never go on."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from ..core import Row
from ..kernel.conditions import reads_of
from ..kernel.mover import Population
from ..model.entities import Entities

_SHOWN = 6


class Waits:
    """Who waits for what, and who holds it, at one moment."""

    def __init__(self, population: Population, entities: Entities) -> None:
        self._live = population.all()
        self._blocks = population.counts.blocks
        self._wanted: dict[Any, list[Any]] = {}
        """By transaction, the entities of which one must change before it can go on."""
        self._holders: dict[Any, list[Any]] = defaultdict(list)
        for xact in self._live:
            if reads := reads_of(xact):
                self._wanted[xact] = reads
            for storage in xact.storages_held():
                self._holders[storage].append(xact)
        for facility in entities.facilities.all:
            if facility.owner is not None:
                self._holders[facility].append(facility.owner)
        resources: list[Any] = [*entities.facilities.all, *entities.storages.all]
        moving = (population.scheduler.current, population.scheduler.future)
        for resource in resources:
            for waiter in resource.waiting():
                if waiter.waits_in not in moving:  # a displaced one may be on its way elsewhere
                    self._wanted[waiter] = [resource]

    def rows(self) -> list[Row]:
        return [self._row(xact) for xact in self._live]

    def _row(self, xact: Any) -> Row:
        block = self._blocks[xact.at].row
        holders = (
            h for entity in self._wanted.get(xact, ()) for h in self._holders.get(entity, ())
        )
        holder = next((holder for holder in holders if holder.number), None)
        return {
            "number": xact.number,
            "block": xact.at,
            "verb": block.verb if block else "",
            "priority": xact.priority,
            "waits_for": xact.describe_wait(),
            "held_by": holder.number if holder else None,
        }

    def _stuck(self) -> dict[Any, None]:
        """Those for whom all that they wait on is held by others of them."""
        patient = (xact for xact in self._live if xact.deadline_timer is None)
        stuck = dict.fromkeys(xact for xact in patient if xact in self._wanted)
        waiters, held = defaultdict(list), defaultdict(list)
        for xact in stuck:
            for entity in self._wanted[xact]:
                waiters[entity].append(xact)
        for entity, holders in self._holders.items():
            for holder in holders:
                held[holder].append(entity)
        changing = [
            entity
            for entity in waiters
            if not self._holders.get(entity)
            or not entity.is_freed_by_holders_only()
            or any(holder not in stuck for holder in self._holders[entity])
        ]
        while changing:
            for xact in waiters.pop(changing.pop(), ()):
                if stuck.pop(xact, "gone") is None:
                    changing += held[xact]
        return stuck

    def circle(self) -> tuple[int, str] | None:
        """The deck line and a description of a circular wait, if there is one."""
        if not (stuck := self._stuck()):
            return None
        path: dict[Any, int] = {}
        xact = next(iter(stuck))
        while xact not in path:
            path[xact] = len(path)
            xact = self._holders[self._wanted[xact][0]][0]
        circle = list(path)[path[xact] :]
        lines = [
            f"  transaction {member.number} in {self._blocks[member.at]} waits for"
            f" {member.describe_wait()}"
            for member in circle[:_SHOWN]
        ]
        heading = f"deadlock: the run ends with a circular wait, which holds up {len(stuck):,}"
        block = self._blocks[xact.at].row
        text = "\n".join([f"{heading} transaction{'s' * (len(stuck) > 1)}", *lines])
        return block.line if block else 0, text
