"""Holding a model to stored figures, for the tests that `gpss2simpy migrate` writes."""

from .holding import differences
from .stored import Case, Origin, read_cases

__all__ = ["Case", "Origin", "differences", "read_cases"]
