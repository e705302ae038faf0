"""Running a model, and showing where it has left its stored figures."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from pkgutil import resolve_name

from ..core.arithmetic import Value
from ..core.rows import Row
from ..core.strings import printable
from .figures import is_as_printed, is_as_stored, rows_of
from .stored import Case, Origin, Rows

_MOST_SHOWN = 40
_LAST_SHOWN = ("blocks", "current_events", "future_events", "parameters")


def differences(case: Case) -> str:
    """Run the model. Returns the rows that differ, old against new, or nothing."""
    old, new = case.rows, rows_now(case)
    is_real = case.origin is Origin.REAL_REPORT
    found = {
        key: figures
        for key in (old if is_real else old | new)
        if (figures := _differing(old.get(key), new.get(key), is_real))
    }
    if not found:
        return ""
    source = f"the real report {case.report}" if is_real else "its baseline"
    lines = [f"{case.model} differs from {source} in {len(found)} rows:"]
    has_several = any(number > 1 for number, _, _ in (*old, *new))
    for key in sorted(found, key=lambda key: key[1] in _LAST_SHOWN)[:_MOST_SHOWN]:
        number, section, name = key
        title = f"{section} {name}".rstrip() + (f", in report {number}" if has_several else "")
        lines += ["", title, *_abreast(found[key], old.get(key, {}), new.get(key, {}))]
    if len(found) > _MOST_SHOWN:
        lines += ["", f"and {len(found) - _MOST_SHOWN} more rows"]
    module = case.model.partition(":")[0].rpartition(".")[2]
    lines += ["", f"If the change is intended: python -m simpy_gpss.testing accept {module}"]
    return "\n".join(map(printable, lines))


def rows_now(case: Case) -> Rows:
    return _run(resolve_name(case.model), case.start)


@lru_cache(maxsize=1)  # the cases of one run follow each other
def _run(model_class: type, start: int | None) -> Rows:
    model = model_class()
    model.rehearse()
    last = model.run(start)
    return rows_of(model.reports or [last])


def _differing(old: Row | None, new: Row | None, is_real: bool) -> list[str]:
    """A figure that only the new row has is one that a later release has added."""
    if old is None or new is None:
        return list(old or new or ())
    return [
        figure
        for figure, value in old.items()
        if figure not in new
        or not (
            is_as_printed(value, new[figure])
            if is_real
            else is_as_stored(figure, value, new[figure])
        )
    ]


def _abreast(figures: list[str], old: Row, new: Row) -> Iterator[str]:
    table = [["", *figures]]
    for side, row in (("old", old), ("new", new)):
        table.append([side, *(_shown(row.get(figure, "none")) for figure in figures)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        yield "  " + "  ".join(map(str.rjust, cells, widths))


def _shown(value: Value) -> str:
    return f"{value:.11g}" if isinstance(value, float) else str(value)
