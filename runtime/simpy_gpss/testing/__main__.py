"""Accept the figures that a migrated project's models give now. Run it in the project's folder."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ..core.errors import SimulationError
from ..core.strings import printable
from ..io.files import write_whole
from .cases import FIGURES, Case, Origin, UnreadableFigures, baseline_rows, read_cases, text_of
from .comparing import differences, reports_now


def accept(path: Path) -> str:
    """Store new figures as a baseline, drop any real report that no longer holds, and say so."""
    old = read_cases(path)
    new: dict[tuple[int | None, str], Case] = {}
    dropped = []
    for case in old:
        if differences(case):
            dropped += [case.report] if case.origin is Origin.REAL_REPORT else []
            case = Case(case.model, Origin.BASELINE, case.start, baseline_rows(reports_now(case)))
        new[case.start, case.report] = case
    if (cases := list(new.values())) == old:
        return "unchanged"
    write_whole(path, text_of(cases).encode())
    return "new baseline" + (f"; no longer held to {', '.join(dropped)}" if dropped else "")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m simpy_gpss.testing", description=__doc__)
    parser.add_argument("command", choices=["accept"])
    parser.add_argument("modules", nargs="+", metavar="MODULE", help="its name within the package")
    paths = [
        FIGURES / f"{module.rpartition('.')[2]}.json" for module in parser.parse_args().modules
    ]
    for path in paths:
        if not path.is_file():
            parser.error(f"there is no {path}; name a module, in the project's folder")
    status = 0
    for path in paths:
        try:
            print(printable(f"{path.stem}: {accept(path)}"))
        except (SimulationError, UnreadableFigures, OSError) as error:
            print(printable(f"{path.stem}: not accepted: {error}"), file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
