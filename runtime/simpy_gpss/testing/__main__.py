"""Accept the figures that a migrated project's models give now. Run it in the project's folder."""

from __future__ import annotations

import argparse
import sys

from ..core.errors import SimulationError
from ..core.strings import printable
from .accepting import FIGURES, accept
from .stored import UnreadableFigures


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
