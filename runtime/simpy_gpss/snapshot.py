"""Reading a model's figures into `Results`."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from .core.arithmetic import Value
from .core.rows import Row
from .results import Results

if TYPE_CHECKING:
    from .embedding import Embedded
    from .transaction.mover import Mover

Location = Callable[[int], int]


def snapshot(model: Embedded) -> Results:
    scheduler = model._scheduler
    now = scheduler.sync()
    location = _locations(model)
    labels = {b.label: location(b.number) for b in model._standing.values() if b.label}
    names = _name_values(model) | labels
    sections = {
        kind: [
            {"name": entity.name or entity.number, "number": entity.number, **entity._row()}
            for entity in registry.used()
        ]
        for kind, registry in model._registries().items()
    }
    sections["streams"] = scheduler.streams.rows()
    sections["blocks"] = _block_rows(model, location)
    sections["names"] = [{"name": name, "value": names[name]} for name in sorted(names)]
    current = ((xact, xact.mark_time) for xact in scheduler.current)
    sections["current_events"] = _transaction_rows(current, location)
    future = ((xact, time) for time, _, xact in scheduler.future.tickets())
    sections["future_events"] = _transaction_rows(future, location)
    name, recording = type(model).__name__, model._history._recording()
    return Results(name, model.dialect, scheduler.reset_at, now, sections, recording)


def _locations(model: Embedded) -> Location:
    """A report does not count the blocks that a later revision inserts."""
    missing = sorted(model._activity.blocks.keys() - model._standing.keys())
    return lambda number: number - bisect_left(missing, number)


def _name_values(model: Embedded) -> dict[str, Value]:
    names = model._scheduler.names
    values: dict[str, Value] = {
        entity.name: None
        for registry in model._registries().values()
        for entity in registry.all
        if entity.name
    }
    values |= names.numbers
    for name, initial in names.equated.items():
        # PLUS and INTEGRATE change the attribute that holds the name.
        held = (vars(model).get(spelling) for spelling in (name.lower(), f"{name.lower()}_"))
        values[name] = next((v for v in held if isinstance(v, int | float | str)), initial)
    return values


def _block_rows(model: Embedded, location: Location) -> list[Row]:
    activity = model._activity
    residents = activity.count_residents()
    retries = Counter({at: len(block.waiters) for at, block in activity.awaitables.items()})
    return [
        {
            "number": location(block.number),
            "label": block.label,
            "verb": block.verb,
            "line": block.line,
            "entries": activity.entries[block.number],
            "current": residents[block.number],
            "retry": retries[block.number],
        }
        for block in model._standing.values()
    ]


def _transaction_rows(timed: Iterable[tuple[Mover, float]], location: Location) -> list[Row]:
    return [
        {
            "number": xact.number,
            "priority": xact.priority,
            "time": time,
            "assembly_set": xact.assembly_set,
            "current": location(xact.at),
            "next": location(xact._bound_for()),
            "parameters": dict(xact.p),
        }
        for xact, time in timed
    ]
