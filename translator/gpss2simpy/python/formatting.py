"""The last touches to a generated file: its imports, its layout, and the checksum that tells edits."""

from __future__ import annotations

import ast
import hashlib
import json
import os
import re
import subprocess
from collections import defaultdict
from symtable import symtable

from ruff import find_ruff_bin

from .identifiers import IMPORTABLE

_SEAL = "# Written by gpss2simpy. While this checksum holds, it may be overwritten: "
_STYLE_RULES = (
    "B006,B008,B015,B018,B020,B023,C416,F841,FURB136,PLR0124,PLR0133,PLR1704,PLR1711,PLR1716,"
    "PLR1730,PLW0127,PLW0177,RET501,RUF012,RUF034,RUF046,RUF059,SIM102,SIM103,SIM113,SIM114,"
    "SIM117,SIM201,SIM202,SIM208,SIM210,SIM211,SIM220,SIM221,SIM222,SIM223"
)
"""The rules that following a deck can offend. ruff's own choice changes between its releases."""
_STANDARD = {"math": "import math", "IntEnum": "from enum import IntEnum"}
_TYPING = ("ClassVar", "NamedTuple")
_RUNTIME = {*IMPORTABLE, "plain"} - _STANDARD.keys()
_KNOWN = {*_STANDARD, *_TYPING, "simpy", *_RUNTIME}


def imports_for(code: str) -> str:
    """The import statements for a file's top-level statements, sorted as ruff sorts them."""
    used = _undefined_names(code)
    standard = [statement for name, statement in _STANDARD.items() if name in used]
    if types := [name for name in _TYPING if name in used]:
        standard.append(f"from typing import {', '.join(types)}")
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


def _ruff(text: str, *arguments: str) -> str:
    command = [find_ruff_bin(), *arguments, "--isolated", "--no-cache", "--quiet", "-"]
    # --isolated ignores ruff's files but not its variables, and RUFF_OUTPUT_FILE overwrites a file.
    env = {name: value for name, value in os.environ.items() if not name.startswith("RUFF_")}
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False, env=env)
    if done.returncode:
        raise SyntaxError(f"ruff cannot read the generated code: {done.stderr.decode()}")
    return done.stdout.decode()


def finish(text: str) -> str:
    text = _excuse_style(_ruff(text, "format"))
    return f"{text}\n{_SEAL}{_checksum(text)}\n"


def _excuse_style(text: str) -> str:
    """Mark the lines where following the deck, such as its way to find a minimum, offends a style rule."""
    options = "--exit-zero", "--output-format=json", f"--select={_STYLE_RULES}"
    findings = json.loads(_ruff(text, "check", *options) or "[]")
    codes: dict[int, set[str]] = defaultdict(set)
    for finding in findings:
        codes[finding["noqa_row"] - 1].add(finding["code"])
    if not codes:
        return text
    lines = text.split("\n")
    for index, found in codes.items():
        lines[index] += f"  # noqa: {', '.join(sorted(found))}"
    return _ruff("\n".join(lines), "format")


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def is_untouched(text: str) -> bool:
    """Whether this is a generated file just as it was written, line endings aside."""
    sealed = re.fullmatch(
        rf"(.*\n)\n{re.escape(_SEAL)}(\w+)\n", text.replace("\r\n", "\n"), re.DOTALL
    )
    return sealed is not None and _checksum(sealed[1]) == sealed[2]
