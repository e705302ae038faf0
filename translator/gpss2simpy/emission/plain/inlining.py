"""A VARIABLE that would be a needless method becomes a constant, or stands where it is used."""

from __future__ import annotations

import re

from ...python.code import call
from ...python.statements import Def, Item, Remark, Simple, set_text, text_of
from .likeness import TOKEN, tokens_of, users_by_word


def inline_formulas(formulas: list[Def], setup: list[Item], others: list[Item]) -> None:
    """`formulas` are the methods of variables and procedures, and `others` all further code."""
    users = users_by_word([*setup, *formulas, *others])
    for method in [*formulas]:
        body, arguments = method.body, method.parameters
        if len(body) != 1 or not text_of(body[0]).startswith("return "):
            continue
        name, value = f"self.{method.name}", text_of(body[0]).removeprefix("return ")
        calling, uses = call(name, *arguments), users.get(name, [])
        if not uses or any(text_of(u).count(calling) != tokens_of([u]).count(name) for u in uses):
            continue
        if re.fullmatch(r"[\d.]+", value) and not arguments:
            setup.insert(0, Simple(f"{name} = {value}", method.remark))
            value = name
        elif len(uses) == 1 and _adds_nothing(method, value, text_of(uses[0]), calling):
            own = uses[0].remark
            beside = own.beside or method.remark.beside
            uses[0].remark = Remark(own.above, beside, own.origins + method.remark.origins)
            for word in TOKEN.findall(value):  # the formulas that it calls have a new user
                users[word] = [uses[0] if each is body[0] else each for each in users[word]]
        else:
            continue
        for use in uses:
            set_text(use, text_of(use).replace(calling, value))
        formulas.remove(method)


def _adds_nothing(method: Def, value: str, use: str, calling: str) -> bool:
    """Whether the one use stores it in a variable of the same name, or it only sums its arguments."""
    store = re.fullmatch(rf"([\w.]+)(?:: \w+)? [-+]?= {re.escape(calling)}", use)
    return store is not None and (store[1] == method.name or value == " + ".join(method.parameters))
