"""What a model's transactions reach outside the kernel: files, the journal and STOP commands."""

from __future__ import annotations

import sys
from collections.abc import Callable
from math import inf
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any

from ..bridge.alarm import Alarm
from ..io.data_streams import DataStreams
from ..io.files import Folders
from ..kernel.counts import Counts
from ..kernel.scheduler import Call, Scheduler
from .trace import record_of


def home_of(model_class: Any) -> Path | None:
    """Where its data files are."""
    script = getattr(sys.modules.get(model_class.__module__), "__file__", None)
    return model_class.folder or (Path(script).resolve().parent if script else None)


class Surroundings:
    def __init__(
        self,
        alarm: Alarm,
        scheduler: Scheduler,
        counts: Counts,
        model_class: Any,
        deck_files: list[str],
        journal: Callable[[str], object],
    ) -> None:
        self.alarm = alarm
        self.journal = journal
        self._scheduler = scheduler
        self._counts = counts
        self._allowed: list[str | PathLike[str]] = []
        self._stops: set[tuple[int, int]] = set()
        """The transaction and block of each STOP; 0 stands for any."""
        self._have_paused: set[tuple[int, int]] = set()
        decks = {PureWindowsPath(file).name.lower() for file in deck_files}
        self.files = DataStreams(lambda: Folders(home_of(model_class), self._allowed), decks)

    def allow(self, folder: str | PathLike[str]) -> None:
        self._allowed.append(folder)

    def journal_traced(self) -> None:
        self._counts.observe(self._journal_entry)

    def _journal_entry(self, xact: Any, at: int) -> None:
        if xact.is_traced:
            self.journal(str(record_of(self._scheduler, self._counts, xact, at)))

    def stop(self, transaction: int, block: int, on: bool) -> None:
        if on:
            self._stops.add((transaction, block))
        else:
            self._stops -= {
                stop
                for stop in self._stops
                if transaction in (0, stop[0]) and block in (0, stop[1])
            }
        self._counts.observe(self._pause_at_stop, on=bool(self._stops))

    def _is_stop(self, transaction: int, block: int) -> bool:
        asked = [(transaction, block), (transaction, 0), (0, block), (0, 0)]
        return not self._stops.isdisjoint(asked)

    def stops_before(self, transaction: int, block: int) -> bool:
        """Asked by the code before a block that a deck's STOP names."""
        if is_stop := self._is_stop(transaction, block):
            self._have_paused.add((transaction, block))
        return is_stop

    def _pause_at_stop(self, xact: Any, at: int) -> None:
        if (xact.number, at) in self._have_paused:
            self._have_paused.remove((xact.number, at))
        elif self._is_stop(xact.number, at):
            self.pause()

    def pause(self) -> None:
        """Let the run rest as soon as the active transaction yields."""
        finished = self.alarm.finished

        def rest() -> None:
            if self.alarm.finished is finished:  # else that run has ended by itself
                self._scheduler.rest()

        self._scheduler.ahead(Call(rest, inf))
