"""A record of each stay in a queue, facility, storage or user chain."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import inf, nan
from typing import TYPE_CHECKING, Any, Protocol, TextIO

from ..core.arithmetic import Value
from ..core.errors import ParameterError, needed_for
from ..core.visit_log import Visit, VisitLog
from .export import row_writer
from .figures import as_figure

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("transaction", "kind", "name", "requested", "started", "ended")
_TYPES = {"transaction": int, "requested": float, "started": float, "ended": float}

Parameter = str | int


class Visited(Protocol):
    """What a kind of model does for the recording."""

    def has_moved(self) -> bool: ...
    def report_to(self, log: VisitLog) -> None: ...
    def read(self, visitor: Any, parameters: Sequence[Parameter]) -> Iterable[object]:
        """None stands for one that is not set."""


@dataclass(frozen=True, eq=False)
class VisitRecord:
    """The visits as they stood at one step. It shares them with the log, which goes on."""

    columns: Sequence[str]
    labels: list[tuple[str, Value]]
    visits: list[Visit]
    values: dict[int, tuple[Value, ...]]
    count: int
    step: int

    def frame(self) -> pd.DataFrame:
        with needed_for("a DataFrame", "pandas"):
            import pandas as pd

        rows = [
            _row(visit, self.labels[visit.site], self.values, self.step)
            for visit in islice(self.visits, self.count)
        ]
        return pd.DataFrame(rows, columns=list(self.columns)).astype(_TYPES)


def _row(
    visit: Visit, label: tuple[str, Value], values: dict[int, tuple[Value, ...]], step: int
) -> tuple[Value, ...]:
    started = visit.started if visit.started_step <= step else nan
    ended = visit.ended if visit.ended_step <= step else nan
    return visit.number, *label, visit.requested, started, ended, *values.get(visit.step, ())


def _label(entity: Any) -> tuple[str, Value]:
    return entity.kind.removeprefix("user "), entity.name or entity.number


def _column(parameter: Parameter) -> str:
    if isinstance(parameter, str) and parameter:
        return f"p_{parameter}" if parameter in COLUMNS else parameter
    if isinstance(parameter, int) and parameter > 0:
        return f"p{parameter}"
    raise ParameterError(f"a parameter is a name or a number from 1, not {parameter!r}")


def _cells(
    read: Callable[..., Iterable[object]], parameters: Sequence[Parameter], visitor: object
) -> tuple[Value, ...]:
    return tuple(nan if each is None else as_figure(each) for each in read(visitor, parameters))


class Visits:
    """The recorder of each stay at an entity, as `model.visits` gives it."""

    def __init__(self, model: Visited) -> None:
        self._model = model
        self._log: VisitLog | None = None
        self._parameters: dict[str, Parameter] = {}
        self._file: TextIO | None = None
        """It takes the visits as CSV, in place of memory."""
        self._is_file_stale = False
        """It keeps the rows from before a RESET or CLEAR until there is something newer."""

    def start(self, parameters: Iterable[Parameter] = ()) -> None:
        """Record each stay for `results.visits`, with these parameters of its transaction."""
        if self._model.has_moved():
            raise ParameterError(
                "call visits.start() before the run; a warm-up or reset() leaves out its beginning"
            )
        chosen = [parameters] if isinstance(parameters, str | int) else parameters
        self._parameters |= {_column(parameter): parameter for parameter in chosen}
        read = partial(_cells, self._model.read, [*self._parameters.values()])
        on_end = None if self._file is None else self._write
        self._log = VisitLog(read if self._parameters else None, on_end)
        self._is_file_stale = True
        self._model.report_to(self._log)

    def stream(self, file: TextIO, parameters: Iterable[Parameter]) -> None:
        """Start, and write each visit to the file as it ends. `finish` adds the unfinished ones."""
        self._file, self._write_row = file, row_writer(file)
        self.start(parameters)
        self._renew_file()

    def _renew_file(self) -> None:
        if self._file is not None and self._is_file_stale:
            self._is_file_stale = False
            self._file.seek(0)
            self._file.truncate()
            self._write_row([*COLUMNS, *self._parameters])

    def _write(self, visit: Visit) -> None:
        log = self._log
        assert log is not None
        self._renew_file()
        self._write_row(_row(visit, _label(log.entities[visit.site]), log.values, log.step))

    def finish(self) -> None:
        """Write the unfinished visits to the file."""
        if self._log is not None and self._file is not None and not self._is_file_stale:
            for visit in self._log.unfinished():
                self._write(visit)

    def restart(self, since: float = inf) -> None:
        """RESET or CLEAR: visits that were requested before this time no longer count."""
        if self._log is not None:
            self.finish()
            self._is_file_stale = True
            self._log.restart(since)

    def forget_transactions(self) -> None:
        if self._log is not None:
            self._log.forget_transactions()

    def record(self) -> VisitRecord | None:
        """Return the visits so far, for results that are taken now."""
        self._renew_file()
        if (log := self._log) is None or self._file is not None:
            return None
        columns, labels = [*COLUMNS, *self._parameters], [*map(_label, log.entities)]
        return VisitRecord(columns, labels, log.visits, log.values, len(log.visits), log.step)
