import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from gpss2simpy.cli import perform

os.environ["MPLBACKEND"] = "Agg"  # so that no plot opens a window
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Call the command in a scratch folder; `deck=` is first saved there as deck.gps."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, deck=None):
        if deck is not None:
            Path("deck.gps").write_bytes(deck if isinstance(deck, bytes) else deck.encode())
        try:
            status = perform([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture(params=[False, True], ids=["exact", "plain"])
def plain(request):
    """Runs a test for both kinds of model."""
    return request.param
