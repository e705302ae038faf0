"""Accept the figures that a migrated project's models give now. Run it in the project's folder."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from ..core.errors import SimulationError
from ..core.standalone import checksum
from ..core.strings import printable
from ..io.files import write_whole
from .cases import (
    FIGURES,
    LEDGER,
    Case,
    Origin,
    UnreadableFigures,
    baseline_rows,
    read_cases,
    text_of,
)
from .comparing import differences, reports_now


def accept(path: Path) -> str:
    """Store new figures as a baseline, drop any real report that no longer holds, and say so."""
    old = read_cases(path)
    cases: list[Case] = []
    dropped = []
    for case in old:
        if differences(case):
            dropped += [case.report] if case.origin is Origin.REAL_REPORT else []
            case = Case(case.model, Origin.BASELINE, case.start, baseline_rows(reports_now(case)))
        if case.origin is Origin.BASELINE:  # one for each count, after its real reports
            cases = [c for c in cases if (c.origin, c.start) != (case.origin, case.start)]
        cases.append(case)
    if cases == old:
        return "unchanged"
    write_whole(path, text_of(cases).encode())
    return "new baseline" + (f"; no longer held to {', '.join(dropped)}" if dropped else "")


def _read_ledger() -> Any:
    return json.loads(Path(LEDGER).read_bytes()) if Path(LEDGER).is_file() else {}


def _accept_module(module: str) -> str:
    """Also tell `migrate` that the module is as intended, whatever has become of its deck."""
    path, ledger = FIGURES / f"{module}.json", _read_ledger()
    outcome = accept(path) if path.is_file() else "it has no figures"
    if record := ledger.get("decks", {}).get(module):
        if record["made_from"] != record["seen"]:
            outcome += "; the change to its deck is accepted"
        record["made_from"] = record["seen"]
        if path.is_file() and not outcome.startswith("unchanged"):
            ledger["files"][path.as_posix()] = checksum(path.read_bytes())
        write_whole(Path(LEDGER), f"{json.dumps(ledger, indent=1, sort_keys=True)}\n".encode())
    return outcome


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m simpy_gpss.testing", description=__doc__)
    parser.add_argument("command", choices=["accept"])
    parser.add_argument("modules", nargs="+", metavar="MODULE", help="its name within the package")
    modules = [name.rpartition(".")[2] for name in parser.parse_args(arguments).modules]
    try:
        known = _read_ledger().get("decks", {})
    except (ValueError, AttributeError):
        parser.error(f"{LEDGER} is damaged; restore it")
    for module in modules:
        if module not in known and not (path := FIGURES / f"{module}.json").is_file():
            parser.error(f"there is no {path}; name a module, in the project's folder")
    status = 0
    for module in modules:
        try:
            print(printable(f"{module}: {_accept_module(module)}"))
        except (SimulationError, UnreadableFigures, OSError, ImportError) as error:
            print(printable(f"{module}: not accepted: {error}"), file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
