"""The section that follows a report of either layout after a warm-up."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.strings import printable
from .. import Results
from ..figures import flat_rows


def growth_lines(results: Results) -> Iterator[str]:
    if not any(
        "growth" in row for s in ("savevalues", "matrices") for row in results.rows.get(s, ())
    ):
        return
    yield from ("", "GROWTH SINCE THE WARM-UP")
    for _, name, row in flat_rows(results):
        if row.get("growth") is not None:
            yield f" {printable(name):<24} {row['growth']:14.3f}"
