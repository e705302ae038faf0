"""Choosing figures by patterns."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import combinations

from ..core.errors import ParameterError
from ..results.figures import Key

_MOST_NAMED = 20


def dotted(key: Key) -> str:
    return ".".join(filter(None, key))


def matches(key: Key, pattern: str) -> bool:
    """A pattern gives one, two or all of section, name and figure, in that order."""
    parts = [part.lower() for part in key if part]
    spellings = (".".join(some) for size in (1, 2, 3) for some in combinations(parts, size))
    wanted = pattern.lower()
    return any(text == wanted or fnmatchcase(text, wanted) for text in spellings)


def matching(keys: Sequence[Key], pattern: str) -> list[Key]:
    """The figures that match, of which there must be one."""
    if found := [key for key in keys if matches(key, pattern)]:
        return found
    entities = (f"{key.section}.{key.name}".rstrip(".") for key in keys if key.section != "blocks")
    raise ParameterError(
        f"no figure matches {pattern!r}; there are figures of {listed(list(dict.fromkeys(entities)))}"
    )


def listed(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
