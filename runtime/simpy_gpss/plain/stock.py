"""SimPy's own resources in a plain model, which a CLEAR has to empty as it does ours."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any
from weakref import WeakKeyDictionary

import simpy
from simpy.resources.base import Get, Put


class StockResources:
    """Each that a process of the model has waited for, with what it held before that."""

    def __init__(self) -> None:
        self._first: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()

    def notice(self, events: list[Any]) -> None:
        """A process waits for these events, some of which may have been granted already."""
        for event in events:
            if isinstance(event, Put | Get) and event.resource not in self._first:
                own = [each for each in events if getattr(each, "resource", None) is event.resource]
                granted = [each for each in own if each.triggered]
                self._first[event.resource] = _content_before(event.resource, granted)

    def clear(self, ended: Collection[object], spared: Collection[object]) -> None:
        """Take the ended processes out, put the first contents back, and serve who still waits."""
        for resource, content in self._first.items():
            for line in (resource.put_queue, resource.get_queue, getattr(resource, "users", [])):
                line[:] = [request for request in line if request.proc not in ended]
            if isinstance(resource, simpy.Container) and resource not in spared:
                resource._level = content
            elif isinstance(resource, simpy.Store) and resource not in spared:
                is_heap = isinstance(resource, simpy.PriorityStore)
                resource.items[:] = sorted(content) if is_heap else content
            resource._trigger_put(None)
            resource._trigger_get(None)


def _content_before(resource: object, granted: list[Any]) -> Any:
    if isinstance(resource, simpy.Container):
        taken = (each.amount * (1 if isinstance(each, Get) else -1) for each in granted)
        return resource.level + sum(taken)
    if isinstance(resource, simpy.Store):
        items = [each.value for each in granted if isinstance(each, Get)] + resource.items
        for put in (each for each in reversed(granted) if not isinstance(each, Get)):
            del items[max(at for at, item in enumerate(items) if item is put.item)]
        return items
    return None
