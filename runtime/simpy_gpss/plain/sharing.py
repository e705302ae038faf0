"""A plain model's side of `resources=`."""

from __future__ import annotations

from typing import Any

from ..model.sharing import Share


class PlainShare(Share):
    """Its holders are requests."""

    def process_of(self, holder: Any) -> Any:
        return holder.proc

    def priority_of(self, holder: Any) -> float:
        return holder.standing  # type: ignore[no-any-return]
