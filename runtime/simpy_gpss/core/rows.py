"""The form in which figures leave a run."""

from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]
"""The figures of one entity, block or transaction, by name."""
