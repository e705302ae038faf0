"""The option --version."""

import argparse
from typing import NoReturn

from ..core.build import build_in_use


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version  # too slow to import at every start

        print(f"gpss2simpy {version('gpss2simpy')} ({build_in_use()})")
        parser.exit()


def add_version_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--version",
        action=_ShowVersion,
        nargs=0,
        default=argparse.SUPPRESS,
        help="print the release, and whether its kernel is compiled",
    )
