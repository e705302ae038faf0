"""What every part shares: errors, limits, dialects, arithmetic and strings."""

from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]
"""The figures of one entity, block or transaction, by name."""
