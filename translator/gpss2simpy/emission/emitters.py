"""A table of emitters by verb, which a decorator fills."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

E = TypeVar("E")


class Emitters(dict[str, E]):
    def emits(self, *verbs: str) -> Callable[[E], E]:
        def register(emitter: E) -> E:
            self.update(dict.fromkeys(verbs, emitter))
            return emitter

        return register
