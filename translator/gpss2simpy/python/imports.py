"""The imports that a generated file needs."""

from __future__ import annotations

import ast
from symtable import symtable

from .identifiers import IMPORTABLE

_STANDARD = {
    "math": "import math",
    "dataclass": "from dataclasses import dataclass",
    "IntEnum": "from enum import IntEnum",
}
_RUNTIME = {*IMPORTABLE, "plain"} - _STANDARD.keys()
_KNOWN = {*_STANDARD, "simpy", *_RUNTIME}


def imports_for(code: str) -> str:
    """The import statements for a file's top-level statements, sorted as ruff sorts them."""
    used = _undefined_names(code)
    standard = [statement for name, statement in _STANDARD.items() if name in used]
    others = ["import simpy"] if "simpy" in used else []
    if names := sorted(used & _RUNTIME, key=lambda name: (name.islower(), name.lower())):
        others.append(f"from simpy_gpss import {', '.join(names)}")
    return "\n\n".join("\n".join(section) for section in (standard, others) if section)


def _undefined_names(code: str) -> set[str]:
    """The importable globals that Python's compiler finds used and not defined."""
    module = symtable(code, "<generated>", "exec")
    # Since Python 3.14 the symbol table lacks some annotations, such as that of `self.desk: T`.
    annotations = (n.annotation for n in ast.walk(ast.parse(code)) if isinstance(n, ast.AnnAssign))
    used = {n.id for each in annotations for n in ast.walk(each) if isinstance(n, ast.Name)}
    scopes = [module]
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        unseen = _KNOWN.intersection(scope.get_identifiers()) - used
        used.update(name for name in unseen if scope.lookup(name).is_global())
    return used - {symbol.get_name() for symbol in module.get_symbols() if symbol.is_assigned()}
