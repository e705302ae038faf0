# cython: auto_pickle=True
"""Following each stay at an entity from its request to its end, for both kinds of model."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from math import nan
from operator import attrgetter
from typing import Any


class Visit:
    """One stay at an entity. It holds only numbers, so the garbage collector can skip it."""

    __slots__ = (
        "counts",
        "ended",
        "ended_step",
        "number",
        "requested",
        "site",
        "started",
        "started_step",
        "step",
        "units",
    )

    number: int
    site: int
    """Its entity's place in `VisitLog.entities`."""
    requested: float
    started: float
    ended: float
    step: int
    started_step: int
    ended_step: int
    """The log's steps at those three times, from which an earlier state can be read back."""
    units: int
    """Those that it still holds."""
    counts: bool
    """False once a RESET or CLEAR has come after its request."""


class _Site:
    """The visits that have started at one entity, and have not ended."""

    def __init__(self, index: int) -> None:
        self.index = index
        self._first: dict[object, Visit] = {}
        self._later: dict[object, deque[Visit]] = {}
        """Of a visitor who is there several times."""
        self._by_age: list[tuple[int, object, Visit]] = []
        """The oldest last. It is filled only when it is needed, and may list ended visits."""

    def add(self, key: object, visit: Visit) -> None:
        if self._first.setdefault(key, visit) is not visit:
            self._later.setdefault(key, deque()).append(visit)

    def first_of(self, key: object) -> Visit | None:
        return self._first.get(key)

    def drop_first_of(self, key: object) -> None:
        if self._later and key in self._later:
            self._first[key] = self._later[key].popleft()
            if not self._later[key]:
                del self._later[key]
        else:
            del self._first[key]

    def stays(self) -> list[tuple[object, Visit]]:
        later = [(key, visit) for key, visits in self._later.items() for visit in visits]
        return [*self._first.items(), *later]

    def longest_there(self) -> object:
        while self._by_age and not self._by_age[-1][2].units:
            self._by_age.pop()
        if not self._by_age:
            aged = [(visit.started_step, key, visit) for key, visit in self.stays()]
            self._by_age = sorted(aged, reverse=True)
        return self._by_age[-1][1]

    def forget_transactions(self) -> None:
        stays = self.stays()
        self._first, self._later, self._by_age = {}, {}, []
        for key, visit in stays:
            if not visit.number:
                self.add(key, visit)


class VisitLog:
    """The visits of one run. A visitor has its transaction's number, or 0 if it is none."""

    def __init__(
        self,
        read_values: Callable[[Any], tuple[Any, ...]] | None,
        on_end: Callable[[Visit], object] | None,
    ) -> None:
        self._read_values = read_values
        self._on_end = on_end
        """Takes the ended visits, which then are not kept."""
        self._sites: dict[object, _Site] = {}
        self._asking: dict[object, Visit] = {}
        self.entities: list[Any] = []
        self.visits: list[Visit] = []
        self.values: dict[int, tuple[Any, ...]] = {}
        """The chosen parameters, by a visit's `step`."""
        self.step = 0

    def _site(self, entity: object) -> _Site:
        site = self._sites.get(entity)
        if site is None:
            site = self._sites[entity] = _Site(len(self.entities))
            self.entities.append(entity)
        return site

    def _open(self, site: _Site, visitor: object, number: int, now: float) -> Visit:
        visit = Visit.__new__(Visit)
        self.step += 1
        visit.step, visit.number, visit.site, visit.requested = self.step, number, site.index, now
        visit.started = visit.ended = nan
        visit.started_step = visit.ended_step = visit.units = 0
        visit.counts = True
        if self._read_values is not None:
            self.values[visit.step] = self._read_values(visitor)
        if self._on_end is None:
            self.visits.append(visit)
        return visit

    def _close(self, visit: Visit, now: float) -> None:
        self.step += 1
        visit.ended, visit.ended_step = now, self.step
        if self._on_end is not None and visit.counts:
            self._on_end(visit)
            self.values.pop(visit.step, None)

    def ask(self, entity: object, visitor: object, number: int, units: int, now: float) -> None:
        """Open the visit of a visitor who has been refused, unless it is open already."""
        if units and visitor not in self._asking:
            self._asking[visitor] = self._open(self._site(entity), visitor, number, now)

    def give_up(self, visitor: object, now: float) -> None:
        """End a visitor's wait without a stay, if it was waiting."""
        visit = self._asking.pop(visitor, None)
        if visit is not None:
            self._close(visit, now)

    def begin(self, entity: object, visitor: object, number: int, units: int, now: float) -> None:
        if not units:
            return
        site = self._site(entity)
        visit = self._asking.pop(visitor, None) if self._asking else None
        if visit is None:
            visit = self._open(site, visitor, number, now)
        self.step += 1
        visit.started, visit.started_step, visit.units = now, self.step, units
        site.add(number or visitor, visit)

    def end(
        self, entity: object, visitor: object, number: int, parent: int, units: int, now: float
    ) -> None:
        """The units are the visitor's own, else its parent's, else of whoever is there longest."""
        site = self._site(entity)
        while units:
            key = number or visitor
            visit = site.first_of(key)
            if visit is None:
                key = parent if site.first_of(parent) is not None else site.longest_there()
                visit = site.first_of(key)
            assert visit is not None
            leaving = min(units, visit.units)
            visit.units -= leaving
            units -= leaving
            if not visit.units:
                site.drop_first_of(key)
                self._close(visit, now)

    def unfinished(self) -> list[Visit]:
        """Those that count, in the order of their requests."""
        found = list(self._asking.values())
        for site in self._sites.values():
            found += [stay[1] for stay in site.stays()]
        return sorted([each for each in found if each.counts], key=attrgetter("step"))

    def restart(self, since: float) -> None:
        """Only unfinished visits that were requested from this time on still count."""
        values, self.values, self.visits = self.values, {}, []
        for visit in self.unfinished():
            visit.counts = visit.requested >= since
            if visit.counts and self._on_end is None:
                self.visits.append(visit)
            if visit.counts and values:
                self.values[visit.step] = values[visit.step]

    def forget_transactions(self) -> None:
        self._asking = {who: visit for who, visit in self._asking.items() if not visit.number}
        for site in self._sites.values():
            site.forget_transactions()
