"""Text reports in the vendors' layouts."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.strings import printable
from .. import Results
from ..figures import flat_rows
from .listing import listing
from .world import world_report


def report_lines(results: Results) -> Iterator[str]:
    """After a warm-up, either layout ends with the growth of each stored value."""
    yield from (listing if results.dialect.layout == "listing" else world_report)(results)
    if any("growth" in row for s in ("savevalues", "matrices") for row in results.rows.get(s, ())):
        yield from ("", "GROWTH SINCE THE WARM-UP")
        for _, name, row in flat_rows(results):
            if row.get("growth") is not None:
                yield f" {printable(name):<24} {row['growth']:14.3f}"
