"""The last touches to a generated file: layout, and the checksum that tells edits."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
from collections import defaultdict

from ruff import find_ruff_bin

_SEAL = "# Written by gpss2simpy. While this checksum holds, it may be overwritten: "
_STYLE_RULES = (
    "B006,B008,B015,B018,B020,B023,C416,F841,FURB136,PLR0124,PLR0133,PLR1704,PLR1711,PLR1716,"
    "PLR1730,PLW0127,PLW0177,RET501,RUF012,RUF034,RUF046,RUF059,SIM102,SIM103,SIM113,SIM114,"
    "SIM117,SIM201,SIM202,SIM208,SIM210,SIM211,SIM220,SIM221,SIM222,SIM223"
)
"""The rules that following a deck can offend. ruff's own choice changes between its releases."""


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
