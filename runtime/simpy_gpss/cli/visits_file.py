"""`--visits`: a CSV file that gets each visit as it ends."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import ParameterError
from ..results.visits import COLUMNS, Parameter, Visits

_HEADER = ",".join(COLUMNS).encode()


def _check_replaceable(path: Path) -> None:
    """Refuse to replace any file but one of earlier visits: never a deck, a model or their data."""
    if not path.exists():
        return
    if not path.is_file():
        raise ParameterError(f"--visits needs an ordinary file, which {path} is not")
    with path.open("rb") as file:
        if file.read(len(_HEADER)) not in (b"", _HEADER):
            raise ParameterError(
                f"{path}: not overwritten, because it is not a file of visits; choose another name"
            )


@contextmanager
def writing_visits(visits: Visits, path: Path, parameters: Sequence[Parameter]) -> Iterator[None]:
    """A run that is refused, or fails, leaves an earlier file as it was."""
    _check_replaceable(path)
    is_new = not path.exists()
    path.open("a").close()  # so that a file that cannot be written is refused before the run
    target = path.resolve()
    if is_new:
        target.unlink()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    keeps = False
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            visits.stream(file, parameters)
            heading = file.tell()
            try:
                yield
            except BaseException as error:
                visits.finish()
                keeps = file.tell() > heading and (is_new or isinstance(error, KeyboardInterrupt))
                raise
            visits.finish()
        keeps = True
    finally:
        if keeps:
            draft.replace(target)
        draft.unlink(missing_ok=True)
