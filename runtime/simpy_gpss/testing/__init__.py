"""Holding a model to stored figures, for the tests that `gpss2simpy migrate` writes."""

from .cases import Case, Origin, read_cases
from .comparing import differences

__all__ = ["Case", "Origin", "differences", "read_cases"]
