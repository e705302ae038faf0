"""`python -m benchmarks` runs them all; name some to run only those."""

import argparse
from importlib import import_module
from pathlib import Path

from simpy_gpss import dialects
from simpy_gpss.core.build import build_in_use

from .speed import MODELS

NAMES = (
    "speed",
    "plain",
    "release",
    "lookup",
    "memory",
    "visits",
    "waiting",
    "sharing",
    "overload",
    "startup",
    "install",
    "workers",
    "translation",
    "migration",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
add = parser.add_argument
add("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
add("--dialect", action="append", choices=dialects.BY_NAME, help="speed, overload: only this one")
add("--model", action="append", choices=MODELS, help="speed: only this one")
add("--no-others", action="store_true", help="speed: leave out the other simulators")
add("--samples", type=Path, metavar="FOLDER", help="release: GPSS World's folder Samples")
add("--deck", action="append", metavar="NAME", help="release: only this one, such as Foundry")
options = parser.parse_args()
if unknown := set(options.names) - set(NAMES):
    parser.error(f"no benchmark {', '.join(unknown)}; there are: {', '.join(NAMES)}")

chosen_dialects = options.dialect or list(dialects.BY_NAME)
arguments = {
    "speed": (options.model or list(MODELS), chosen_dialects, not options.no_others),
    "release": (options.samples, options.deck),
    "overload": (chosen_dialects,),
}
for name in options.names or NAMES:
    benchmark = import_module(f".{name}", __package__)
    print(f"{name} ({build_in_use()}): {benchmark.__doc__}", flush=True)
    for line in benchmark.measure(*arguments.get(name, ())):
        print(f"    {line}", flush=True)
