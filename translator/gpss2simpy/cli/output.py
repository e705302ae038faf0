"""What the subcommands print and write: messages, tables and files."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from simpy_gpss.core.strings import printable
from simpy_gpss.io.files import write_whole

from ..models.source import python_name
from ..pipeline import Checked
from ..reading.documents import file_and_number

if TYPE_CHECKING:
    from ..verifying.plain import PlainFile

_WIDEST = 40  # one long string must not widen every row


class CommandError(Exception):
    """Ends the command with a message and exit status 1."""


def say(message: object) -> None:
    print(message, file=sys.stderr)


def say_of(file: object, message: object) -> None:
    """Say one line about a file."""
    say(printable(f"{file}: {message}"))


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'in a clone of gpss2simpy, run: pip install ".[{extra}]"'
        raise CommandError(f"{feature} needs the package {error.name}; {advice}") from None


def guard_output(
    output: Path, arguments: argparse.Namespace, is_own: Callable[[str], bool]
) -> None:
    """Refuse to overwrite the deck, and without --force anything that gpss2simpy did not write."""
    python = python_name(arguments.deck)
    source = python.path if python else file_and_number(arguments.deck)[0]
    if output.exists() and output.samefile(source):
        raise CommandError(
            f"{output}: this is the {'model' if python else 'deck'} itself; choose another name"
        )
    guarded = output.is_file() and not arguments.force
    if guarded and not is_own(output.read_text(encoding="utf-8", errors="replace")):
        cause = "it was edited, or gpss2simpy did not write it"
        raise CommandError(f"{output}: not overwritten, because {cause}; --force overwrites it")


def write_text(text: str, output: Path | None, show: Callable[[str], None]) -> None:
    """Write a file's text as UTF-8, whatever the locale is. A terminal gets it through `show`."""
    if output is not None:
        write_whole(output, text.encode())
    elif sys.stdout.isatty():
        show(text)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())


def plain_aloud(checked: Checked, start: int | None) -> PlainFile:
    from ..verifying.plain import checked_plain  # only --plain pays for importing it

    written = checked_plain(checked, start)
    say_of(checked.program.deck.file, written.verdict)
    return written


def pass_on_notes(checked: Checked, tell_of_start: bool = False) -> None:
    for warning in checked.warnings(tell_of_start):
        say(warning)


def aligned(rows: Sequence[Sequence[object]], names: int) -> Iterator[str]:
    """The first `names` columns go to the left, and the others to the right."""
    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = zip(row, widths, strict=True)
        yield "  ".join(
            text.ljust(width) if index < names else text.rjust(width)
            for index, (text, width) in enumerate(cells)
        ).rstrip()


def figure(value: float) -> str:
    """Three decimals, as in a report, and more for a value that would vanish in them."""
    if math.isnan(value):
        return ""
    return f"{value:.3f}" if abs(value) >= 0.001 or abs(value) < 1e-12 else f"{value:.1e}"
