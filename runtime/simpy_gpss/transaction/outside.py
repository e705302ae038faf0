"""Blocks that reach outside the model: data streams, procedures and the journal."""

from __future__ import annotations

from typing import Any

from ..core.arithmetic import Value, bounded
from ..scheduling.signals import REST, Signal
from .mover import Mover


class OutsideBlocks(Mover):
    __slots__ = ()

    def passes(self, *, at: int = 0) -> Signal:
        """Count an entry into a block whose action is the plain Python that follows."""
        self._enter(at)
        self._scheduler.passes.wake()
        return None

    def plus(self, value: Value, parameter: Any = None, *, at: int = 0) -> Signal:
        """PLUS: an expression evaluated for its effect, or into a parameter."""
        self._enter(at)
        if parameter is not None:
            self.p[self._key(parameter)] = bounded(value)
        return None

    def trace(self, on: bool = True, *, at: int = 0) -> Signal:
        """TRACE or UNTRACE: journal its further block entries, and those of its copies."""
        self._enter(at)
        self._traced = on
        self._scheduler.activity.journal_traced()
        return None

    def checkpoint(self, block: int) -> Signal:
        """Pause the run here if a STOP command asks for it."""
        stops = self._scheduler.activity.stops
        if stops.isdisjoint([(self.number, block), (self.number, 0), (0, block), (0, 0)]):
            return None
        self._next = (self.at, block)
        self._scheduler.ahead(self)
        self._scheduler.rest()
        return REST

    def open(self, file: Value, stream: float = 1, *, at: int = 0) -> bool:
        """OPEN. Like the other blocks on data streams, it is false on an error."""
        self._enter(at)
        return not self._scheduler.files.open(stream, file)

    def close(self, parameter: Any = None, stream: float = 1, *, at: int = 0) -> bool:
        """CLOSE: write the file, and store the stream's first error code."""
        self._enter(at)
        code = self._scheduler.files.close(stream)
        if parameter is not None:
            self.p[self._key(parameter)] = code
        return not code

    def read(self, parameter: Any, stream: float = 1, *, at: int = 0) -> bool:
        """READ. Also false at the end of the data."""
        self._enter(at)
        if (line := self._scheduler.files.next_line(stream)) is not None:
            self.p[self._key(parameter)] = line
        return line is not None

    def write(self, line: Value, stream: float = 1, *, insert: bool = True, at: int = 0) -> bool:
        """WRITE."""
        self._enter(at)
        return not self._scheduler.files.write(stream, line, insert)

    def seek(self, position: float, stream: float = 1, *, at: int = 0) -> Signal:
        """SEEK."""
        self._enter(at)
        self._scheduler.files.seek(stream, position)
        return None
