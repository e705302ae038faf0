"""Figures that someone has typed from a screenshot or a printout, held against a run."""

from __future__ import annotations

from collections.abc import Sequence

from simpy_gpss import ParameterError, Results
from simpy_gpss.experiments.outcome import listed
from simpy_gpss.results.figures import Key, measures
from simpy_gpss.results.printed import printed_like, printed_rows

from .comparison import Comparison, Pair, PairedRow


def compare_typed(typed: Sequence[tuple[str, str]], results: Results, report: int) -> Comparison:
    """Compare named figures with a run's. Raises ParameterError unless each name has one."""
    rows = printed_rows(results)
    measured = list(measures(results))
    others = [Key(*key, figure) for key, row in rows.items() for figure in row]
    paired = []
    for pattern, text in typed:
        section, name, figure = _only_match(pattern, measured, others)
        shown = printed_like(text, figure, rows[section, name][figure], results.dialect)
        paired.append(PairedRow(section, name, [Pair(figure, text, shown, shown == text)], name))
    return Comparison(paired, [], report, [])


def _only_match(pattern: str, measured: list[Key], others: list[Key]) -> Key:
    """Among the figures of `--only`, and failing that among all that a report prints."""
    for keys in (measured, others):
        found = [key for key in keys if key.matches(pattern)]
        if len(found) == 1:
            return found[0]
        if found:
            choice = listed([key.dotted for key in found])
            raise ParameterError(f"{pattern!r} matches {len(found)} figures; name one of {choice}")
    entity = pattern.rpartition(".")[0]
    names = [key.dotted for key in measured if entity and key.matches(entity)] or [
        Key(key.section, key.name, "").dotted for key in measured if key.section != "blocks"
    ]
    raise ParameterError(
        f"no figure matches {pattern!r}; the run has {listed(list(dict.fromkeys(names)))}"
    )
