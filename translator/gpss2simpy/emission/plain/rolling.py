"""Like tests in a row become one loop over a table."""

from __future__ import annotations

import re
from collections.abc import Hashable
from itertools import groupby

from ...python.code import Compound, If, Item, Remark, bodies, descend
from .expressions import PlainExpressions
from .likeness import MOST_ARGUMENTS, Likeness, text_of

_LEAST_ROWS = 4
_ACTING = re.compile(r"yield|lambda|return|break|continue|self\.\w+\(|^\w+(: \w+)? [-+]?= ")


def roll_up(methods: list[Item], expressions: PlainExpressions) -> None:
    """The table is read before the loop, so only tests that neither wait nor call are taken."""
    likeness, program = Likeness(expressions), expressions.program
    fixed = program.definitions["name"].keys() - program.changing.keys() - expressions.unread.keys()
    for name in sorted(map(str, fixed)):
        likeness.kinds[f"self.{expressions.identifiers.user_variable(name)}"] = "setting"

    def shape(item: Item) -> Hashable:
        acts = any(_ACTING.search(text_of(each)) for each in descend([item]))
        return likeness.shape([item]) if isinstance(item, If) and not acts else id(item)

    for items in [body for item in descend(methods) for body in bodies(item)]:
        items[:] = [
            each for _, like in groupby(items, shape) for each in _rolled([*like], likeness)
        ]


def _rolled(like: list[Item], likeness: Likeness) -> list[Item]:
    copies = [[item] for item in like]
    if len(like) < _LEAST_ROWS or not 0 < len(likeness.differences(copies)) <= MOST_ARGUMENTS:
        return like
    body, variables, values, remarks = likeness.generalized(copies, set())
    rows = (f"({', '.join(row)})" if len(row) > 1 else row[0] for row in values)
    remark = Remark(remarks[0].above, "", [line for each in remarks for line in each.origins])
    return [Compound(f"for {', '.join(variables)} in ({', '.join(rows)},)", body, remark)]
