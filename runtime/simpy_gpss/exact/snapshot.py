"""The sections of the results that only a model with blocks has."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..core import Row
from ..core.arithmetic import Value, as_time
from ..core.registry import Names
from ..kernel.counts import BlockCount
from ..kernel.mover import Population
from ..model.entities import Entities
from ..results.figures import as_figure
from .layout import Layout
from .own_blocks import OwnBlocks


def block_sections(
    layout: Layout, own: OwnBlocks, population: Population, entities: Entities
) -> dict[str, list[Row]]:
    scheduler = population.scheduler
    labels = {b.label: layout.location(b.number) for b in layout.standing.values() if b.label}
    names = _name_values(layout.model, scheduler.names, entities) | labels
    current = (xact for waiter in scheduler.current.in_order() for xact in waiter.stands_for())
    delayed = (xact for waiter in scheduler.future.in_order() for xact in waiter.stands_for())
    return {
        "blocks": _block_rows(population.counts.blocks, layout, own),
        "names": [{"name": name, "value": names[name]} for name in sorted(names)],
        "current_events": _transaction_rows(((x, x.mark_time) for x in current), layout),
        "future_events": _transaction_rows(((x, as_time(x.line_key)) for x in delayed), layout),
    }


def _name_values(model: object, names: Names, entities: Entities) -> dict[str, Value]:
    values: dict[str, Value] = {entity.name: None for entity in entities.all() if entity.name}
    values |= names.numbers
    for name, initial in names.equated.items():
        # PLUS and INTEGRATE change the attribute that holds the name.
        held = (vars(model).get(word) for word in (name.lower(), f"{name.lower()}_"))
        values[name] = next((v for v in held if isinstance(v, int | float | str)), initial)
    return values


def _block_rows(counts: list[BlockCount], layout: Layout, own: OwnBlocks) -> list[Row]:
    return [
        {
            "number": layout.location(block.number),
            "label": block.label,
            "verb": block.verb,
            "line": None if block.python_line else block.line,
            "python_line": block.python_line or None,
            "entries": counts[block.number].entries,
            "current": counts[block.number].residents,
            "retry": counts[block.number].retrying(),
        }
        | ({"name": own.names[block.number]} if block.number in own.names else {})
        for block in (*layout.standing.values(), *own.rows)
    ]


def _transaction_rows(timed: Iterable[tuple[Any, float]], layout: Layout) -> list[Row]:
    return [
        {
            "number": xact.number,
            "priority": xact.priority,
            "time": time,
            "assembly_set": xact.assembly_set,
            "current": layout.location(xact.at),
            "next": layout.location(xact.bound_for),
            "parameters": {key: as_figure(value) for key, value in xact.p.items()},
        }
        for xact, time in timed
    ]
