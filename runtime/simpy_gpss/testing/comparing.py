"""Running a model, and showing where it has left its stored figures."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module

from ..core import Row
from ..core.arithmetic import Value
from ..core.strings import printable
from ..model.base import AnyModel
from ..model.quiet import quiet_model, reports_of
from ..results import Results
from ..results.figures import is_same
from ..results.printed import printed_like, printed_rows
from .cases import Case, Origin, Rows, baseline_rows

_MOST_SHOWN = 40
_LAST_SHOWN = ("blocks", "current_events", "future_events", "parameters")


def differences(case: Case) -> str:
    """Run a case's model, and describe the rows that differ from the stored ones, if any."""
    return differences_from(case, reports_now(case))


def differences_from(case: Case, reports: list[Results]) -> str:
    is_real = case.origin is Origin.REAL_REPORT
    old = case.rows
    new = _as_printed(reports, old) if is_real else baseline_rows(reports)
    found = {key: figures for key in old | new if (figures := _differing(key, old, new, reports))}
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
    lines += ["", f"If the change is intended: python -m simpy_gpss.testing accept {case.module}"]
    return "\n".join(map(printable, lines))


def reports_now(case: Case) -> list[Results]:
    module, _, name = case.model.partition(":")
    return _run(getattr(import_module(module), name), case.start)


@lru_cache(maxsize=1)  # the cases of one run follow each other
def _run(model_class: type[AnyModel], start: int | None) -> list[Results]:
    model = quiet_model(model_class)
    return reports_of(model, model.run(start))


def _as_printed(reports: list[Results], old: Rows) -> Rows:
    """The run's figures that the real report has, as it would have printed them."""
    return {
        (number, *key): {
            figure: printed_like(text, figure, row[figure], results.dialect)
            for figure, text in old[number, *key].items()
            if figure in row
        }
        for number, results in enumerate(reports, start=1)
        for key, row in printed_rows(results).items()
        if (number, *key) in old
    }


def _differing(
    key: tuple[int, str, str], old: Rows, new: Rows, reports: list[Results]
) -> list[str]:
    """A figure that only the new row has is one that a later release has added."""
    if key not in old or key not in new:
        return list(old.get(key) or new.get(key) or ())
    then, now, clock = old[key], new[key], reports[key[0] - 1].clock
    return [name for name in then if name not in now or not is_same(name, then, now, clock)]


def _abreast(figures: list[str], old: Row, new: Row) -> Iterator[str]:
    table = [["", *figures]]
    for side, row in (("old", old), ("new", new)):
        table.append([side, *(_shown(row.get(figure, "none")) for figure in figures)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        yield "  " + "  ".join(map(str.rjust, cells, widths))


def _shown(value: Value) -> str:
    return f"{value:.11g}" if isinstance(value, float) else str(value)
