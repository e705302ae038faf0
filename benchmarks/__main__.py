"""`python -m benchmarks` runs them all; name some to run only those."""

import argparse
from importlib import import_module

NAMES = ("speed", "lookup", "memory", "waiting", "startup", "workers", "translation")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
names = parser.parse_args().names or NAMES
if unknown := set(names) - set(NAMES):
    parser.error(f"no benchmark {', '.join(unknown)}; there are: {', '.join(NAMES)}")
for name in names:
    benchmark = import_module(f".{name}", __package__)
    print(f"{name}: {benchmark.__doc__}", flush=True)
    for line in benchmark.measure():
        print(f"    {line}", flush=True)
