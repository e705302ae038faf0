"""A VARIABLE that would be a needless method becomes a constant, or stands where it is used."""

from __future__ import annotations

import re

from ...python.code import Item, Remark, Simple, bodies, set_text, text_of
from .likeness import TOKEN, tokens_of, users_by_word


def inline_formulas(formulas: list[Item], setup: list[Item], others: list[Item]) -> None:
    """`formulas` are the methods of variables and procedures, and `others` all further code."""
    users = users_by_word([*setup, *formulas, *others])
    for method in [*formulas]:
        heading = re.fullmatch(r"def (\w+)\(self(.*)\) -> \w+", text_of(method))
        body = [item for each in bodies(method) for item in each]
        if not heading or len(body) != 1 or not text_of(body[0]).startswith("return "):
            continue
        name, value = f"self.{heading[1]}", text_of(body[0]).removeprefix("return ")
        arguments = re.findall(r"(\w+): ", heading[2])
        calling, uses = f"{name}({', '.join(arguments)})", users.get(name, [])
        if not uses or any(text_of(u).count(calling) != tokens_of([u]).count(name) for u in uses):
            continue
        if re.fullmatch(r"[\d.]+", value) and not arguments:
            setup.insert(0, Simple(f"{name} = {value}", method.remark))
            value = name
        elif len(uses) == 1 and _adds_nothing(
            heading[1], arguments, value, text_of(uses[0]), calling
        ):
            own = uses[0].remark
            beside = own.beside or method.remark.beside
            uses[0].remark = Remark(own.above, beside, own.origins + method.remark.origins)
            for word in TOKEN.findall(value):  # the formulas that it calls have a new user
                users[word] = [uses[0] if each is body[0] else each for each in users[word]]
        else:
            continue
        for use in uses:
            set_text(use, text_of(use).replace(calling, value))
        formulas[:] = [each for each in formulas if each is not method]


def _adds_nothing(name: str, arguments: list[str], value: str, use: str, calling: str) -> bool:
    """Whether the one use stores it in a variable of the same name, or it only sums its arguments."""
    store = re.fullmatch(rf"([\w.]+)(?:: \w+)? [-+]?= {re.escape(calling)}", use)
    return store is not None and (store[1] == name or value == " + ".join(arguments))
