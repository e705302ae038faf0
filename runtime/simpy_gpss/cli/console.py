"""What all commands share: `--version`, and standard streams that are redirected, left or missing."""

from __future__ import annotations

import argparse
import errno
import io
import os
import sys
from typing import TYPE_CHECKING, NoReturn, TextIO

from ..core.build import FORMAT, build_in_use

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_READER_LEFT = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


class _Outlet(io.FileIO):
    """Drops what `head` no longer reads, so that the run still ends and writes its data files."""

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _READER_LEFT:
                raise
            return memoryview(data).nbytes


def prepare_streams() -> None:
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    sys.stdout = _prepared(sys.stdout, sys.__stdout__)
    sys.stderr = _prepared(sys.stderr, sys.__stderr__)


def _prepared(stream: TextIO | None, original: TextIO | None) -> TextIO:
    if stream is None:  # as under pythonw
        return _nowhere()
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    # A console that lacks a name's letters must not cost the user the report.
    stream.reconfigure(errors="backslashreplace")
    if stream is not original or stream.isatty():
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False)),
        encoding="utf-8",
        errors="backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
    )


def _nowhere() -> TextIO:
    return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")


def give_up_on(error: OSError) -> int:
    """Say what failed. Returns the exit status."""
    print(f"{error.filename or 'output'}: {error.strerror}", file=sys.stderr)
    if error.filename is None:
        sys.stdout = _nowhere()  # or the flush at exit fails again
    return 1


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import PackageNotFoundError, version  # too slow for every start

        try:
            print(f"gpss2simpy {version('gpss2simpy')} ({build_in_use()})")
        except PackageNotFoundError:
            print(f"a standalone copy of simpy_gpss, for format {FORMAT}")
        parser.exit()


def add_version_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--version",
        action=_ShowVersion,
        nargs=0,
        default=argparse.SUPPRESS,
        help="print the release, and whether its kernel is compiled",
    )
