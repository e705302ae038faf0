"""Reading a model's figures into `Results`."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from numbers import Real
from typing import Any

from ..core.arithmetic import Value, as_time
from ..core.rows import Row
from ..results import Results
from .layout import Layout
from .machinery import Machinery


def snapshot(machinery: Machinery) -> Results:
    """Taking it does not disturb the run."""
    with machinery.callers_code(), machinery.integrator.previewed():
        return _results(machinery)


def _results(machinery: Machinery) -> Results:
    scheduler, layout = machinery.scheduler, machinery.layout
    now = as_time(scheduler.look())
    labels = {b.label: layout.location(b.number) for b in layout.standing.values() if b.label}
    names = _name_values(machinery) | labels
    sections = {
        kind: [
            {"name": entity.name or entity.number, "number": entity.number, **entity.row()}
            for entity in registry.used()
        ]
        for kind, registry in machinery.entities.sections.items()
    }
    sections["streams"] = scheduler.streams.rows()
    sections["blocks"] = _block_rows(machinery)
    sections["names"] = [{"name": name, "value": names[name]} for name in sorted(names)]
    current = (xact for waiter in scheduler.current.in_order() for xact in waiter.stands_for())
    sections["current_events"] = _transaction_rows(((x, x.mark_time) for x in current), layout)
    delayed = (xact for waiter in scheduler.future.in_order() for xact in waiter.stands_for())
    future = ((xact, as_time(xact.line_key)) for xact in delayed)
    sections["future_events"] = _transaction_rows(future, layout)
    name, start = type(machinery.model).__name__, as_time(scheduler.reset_at)
    return Results(
        name,
        machinery.dialect,
        start,
        now,
        sections,
        machinery.history.recording(),
        visit_record=machinery.visits.record(),
    )


def _name_values(machinery: Machinery) -> dict[str, Value]:
    names = machinery.scheduler.names
    values: dict[str, Value] = {
        entity.name: None
        for registry in machinery.entities.sections.values()
        for entity in registry.all
        if entity.name
    }
    values |= names.numbers
    for name, initial in names.equated.items():
        # PLUS and INTEGRATE change the attribute that holds the name.
        held = (vars(machinery.model).get(word) for word in (name.lower(), f"{name.lower()}_"))
        values[name] = next((v for v in held if isinstance(v, int | float | str)), initial)
    return values


def _block_rows(machinery: Machinery) -> list[Row]:
    counts = machinery.counts.blocks
    return [
        {
            "number": machinery.layout.location(block.number),
            "label": block.label,
            "verb": block.verb,
            "line": None if block.python_line else block.line,
            "python_line": block.python_line or None,
            "entries": counts[block.number].entries,
            "current": counts[block.number].residents,
            "retry": counts[block.number].retrying(),
        }
        for block in (*machinery.layout.standing.values(), *machinery.own_blocks.rows)
    ]


def _shown(value: object) -> Value:
    """The owner may keep anything in a parameter."""
    if value is None or isinstance(value, int | float | str):
        return value
    return float(value) if isinstance(value, Real) else reprlib.repr(value)


def _transaction_rows(timed: Iterable[tuple[Any, float]], layout: Layout) -> list[Row]:
    return [
        {
            "number": xact.number,
            "priority": xact.priority,
            "time": time,
            "assembly_set": xact.assembly_set,
            "current": layout.location(xact.at),
            "next": layout.location(xact.bound_for),
            "parameters": {key: _shown(value) for key, value in xact.p.items()},
        }
        for xact, time in timed
    ]
