"""Recorded arrivals: a table that takes the place of a GENERATE's own, checked once for both kinds."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import isfinite
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

from ..core.arithmetic import Value
from ..core.errors import ParameterError

S = TypeVar("S")
PRIORITY = "PR"
"""In a plain model's `arrival_parameters`: its Python is right for an arrival of any priority."""
ANY_NUMBERED = "P*"
"""In `arrival_parameters`: the deck computes the number of a parameter that it reads."""


class RecordedColumn(NamedTuple):
    """A parameter that a GENERATE's arrivals may read before it is set, so that `feed` can give it."""

    name: str
    """The parameter's name in the deck, such as "ITEMS" or "P2"."""
    holds: type = float
    """The column's type: `int` for whole numbers, `float` for any number, `str` for text too."""
    key: str | int | None = None
    """The key among the transaction's parameters, if that is not the name or the number."""
    argument: str = ""
    """In a plain model, the keyword under which the arrival's method takes the value."""


class Arrival(NamedTuple):
    time: float
    priority: int | None
    """None for the GENERATE's own."""
    parameters: dict[str | int, Value]
    arguments: dict[str, Value]


class RecordedArrivals:
    """The rows, and how far a run has come in them."""

    def __init__(self, rows: Sequence[Arrival]) -> None:
        self.rows = rows
        self.rewind()

    def rewind(self) -> None:
        self._position, self.has_ended_run = 0, False
        self.numbers: set[int] = set()
        """Those of the transactions that have arrived."""

    def skip_to(self, now: float) -> None:
        """Leave out the rows that went by while the source was off."""
        while (row := self.coming()) is not None and row.time < now:
            self._position += 1

    def coming(self) -> Arrival | None:
        return self.rows[self._position] if self._position < len(self.rows) else None

    def take(self, number: int) -> Arrival:
        """The coming row arrives, as the transaction with this number."""
        self.numbers.add(number)
        self._position += 1
        return self.rows[self._position - 1]


class Sources(dict[str, S]):
    """A model's GENERATEs by label, in any letter case."""

    def __missing__(self, key: str) -> S:
        if str(key).upper() not in self:
            raise KeyError(f"no GENERATE {key}; the model has: {', '.join(self)}")
        return self[key.upper()]


def read_arrivals(
    frame: Any, model_class: Any, label: str, now: float, only_priority: float | None = None
) -> RecordedArrivals:
    """Check a table for the GENERATE `label`. Raises ParameterError.

    `only_priority` is a plain source's own, the only one for which its file is known to be right.
    """
    table = _Table(frame, label)
    stated = {each.name: each for each in model_class.arrival_parameters.get(label, ())}
    times = _times(table, now, int if model_class.dialect.whole_numbers else float)
    priorities = _priorities(table, None if PRIORITY in stated else only_priority)
    rows = [Arrival(time, level, {}, {}) for time, level in zip(times, priorities, strict=True)]
    given: dict[object, Hashable] = {}
    for heading in table.columns:
        if _name(heading) in ("TIME", "PRIORITY"):
            continue
        if model_class.runtime_format < 3:
            raise table.error(
                f"this file does not say whether the model reads the column {heading!r}, since an"
                " earlier release wrote it; translate the deck again"
            )
        column = _column(table, heading, stated)
        if (other := given.setdefault(key := _key(column), heading)) != heading:
            raise table.error(f"the columns {other!r} and {heading!r} are one parameter; drop one")
        for row, value in zip(rows, table.values(heading, column.holds), strict=True):
            if column.argument:
                row.arguments[column.argument] = value
            else:
                row.parameters[key] = value
    return RecordedArrivals(rows)


class _Table:
    """A DataFrame, a mapping of columns, or rows that are mappings. It needs no pandas."""

    def __init__(self, frame: Any, label: str) -> None:
        self._label = label
        pairs = [(heading, self._listed(heading, values)) for heading, values in self._pairs(frame)]
        self.columns: dict[Hashable, list[Any]] = dict(pairs)
        self.headings = {_name(heading): heading for heading in self.columns}
        if len(self.headings) < len(pairs):
            raise self.error(
                f"two columns have one name, among {[name for name, _ in pairs]}; drop or rename"
                " one"
            )
        lengths = {len(values) for _, values in pairs}
        if len(lengths) > 1:
            raise self.error("the columns differ in length; give each a value for every row")
        if not any(lengths):
            raise self.error("the table has no rows; to have no arrivals, set `enabled = False`")
        self._rows = [*frame.index] if hasattr(frame, "columns") else range(max(lengths))

    def _pairs(self, frame: Any) -> Iterable[tuple[Hashable, Any]]:
        if isinstance(frame, Mapping) or (hasattr(frame, "columns") and hasattr(frame, "items")):
            return [*frame.items()]
        rows = [*frame] if isinstance(frame, Iterable) else [frame]
        if not all(isinstance(row, Mapping) for row in rows):
            raise self.error("give a DataFrame, a dict of columns or a list of dicts")
        headings = dict.fromkeys(heading for row in rows for heading in row)
        return [(heading, [row.get(heading) for row in rows]) for heading in headings]

    def _listed(self, heading: Hashable, values: Any) -> list[Any]:
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise self.error(f"the column {heading!r} must be a list, with a value for each row")
        return [*values]

    def error(self, message: str, index: int | None = None) -> ParameterError:
        row = "" if index is None else f", row {self._rows[index]}"
        return ParameterError(f"arrivals for {self._label}{row}: {message}")

    def values(self, heading: Hashable, holds: type) -> list[Any]:
        """A column's values, as Python's own numbers and strings."""
        return [self._value(heading, holds, index) for index in range(len(self._rows))]

    def _value(self, heading: Hashable, holds: type, index: int) -> Value:
        value = self.columns[heading][index]
        if isinstance(value, str) and holds is str:
            return str(value)
        sort = getattr(getattr(value, "dtype", None), "kind", "")  # to numpy a duration is an int
        if sort == "b" or (isinstance(value, Real) and sort != "m"):
            number = int(value) if isinstance(value, Integral) else float(value)
            if isfinite(number) and not number % 1:
                return int(number) if abs(number) < 2**53 else float(number)
            if isfinite(number) and holds is not int:
                return number
        raise self.error(f"{heading} {_fault(value, sort)}", index)


def _fault(value: Any, sort: str) -> str:
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>")):
        return "is missing; fill it in, or drop the row"
    if sort in ("m", "M") or hasattr(value, "isoformat") or hasattr(value, "total_seconds"):
        example = "(frame.time - opening) / pandas.Timedelta(minutes=1)"
        return f"is {value}; give a number in the deck's unit of time, such as {example}"
    if isinstance(value, Real) and isfinite(value):
        return f"is {value}, but the deck keeps it as a whole number; round it"
    return f"is {value!r}, but the deck needs a finite number"


def _name(heading: Hashable) -> str:
    name = str(heading).strip().upper()
    return f"P{int(name)}" if name.isdecimal() else name


def _key(column: RecordedColumn) -> str | int:
    if column.key is not None:
        return column.key
    is_numbered = column.name[:1] == "P" and column.name[1:].isdecimal()
    return int(column.name[1:]) if is_numbered else column.name


def _times(table: _Table, now: float, holds: type) -> list[float]:
    if (heading := table.headings.get("TIME")) is None:
        raise table.error(f"the table needs a column 'time', and has {[*table.columns]}")
    times = table.values(heading, holds)
    for index, time in enumerate(times):
        if time < 0:
            raise table.error(f"time is {time}, but the clock starts at 0; shift the times", index)
        if index and time < times[index - 1]:
            raise table.error(f"time {time} follows {times[index - 1]}; sort the rows", index)
        if time < now:
            raise table.error(
                f"time {time} has passed, since the clock is at {now:g}; drop the row, or feed the"
                " table before the run",
                index,
            )
    return times


def _priorities(table: _Table, only: float | None) -> Sequence[int | None]:
    if (heading := table.headings.get("PRIORITY")) is None:
        return [None] * len(table.columns[table.headings["TIME"]])
    priorities = table.values(heading, int)
    for index, priority in enumerate(priorities):
        if only is not None and priority != only:
            raise table.error(
                f"priority is {priority}, but this plain model keeps GPSS's order only for"
                f" {only:g}; write the GENERATE's priority as an EQU name and translate the deck"
                " again, or use the exact model",
                index,
            )
    return priorities


def _column(
    table: _Table, heading: Hashable, stated: Mapping[str, RecordedColumn]
) -> RecordedColumn:
    columns = {name: each for name, each in stated.items() if name not in (PRIORITY, ANY_NUMBERED)}
    name = _name(heading)
    if (column := columns.get(name) or columns.get(name.removeprefix("P$"))) is not None:
        return column
    key = _key(RecordedColumn(name))
    if (column := next((each for each in columns.values() if _key(each) == key), None)) is not None:
        return column
    if ANY_NUMBERED in stated and isinstance(key, int) and key > 0:
        return stated[ANY_NUMBERED]._replace(name=name)
    raise table.error(
        f"the column {heading!r} would have no effect, since the model never reads that parameter"
        f" or assigns it first; drop it. Its `arrival_parameters` are: {', '.join(columns) or 'none'}"
    )
