"""Text reports in the vendors' layouts."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from .. import Results
from .listing import listing
from .world import world_report

LAYOUTS: dict[str, Callable[[Results], Iterator[str]]] = {"world": world_report, "listing": listing}
