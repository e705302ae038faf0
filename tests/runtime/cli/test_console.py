"""`gpss2simpy run` and `python model.py` as processes: their streams, signals and surroundings."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import cards

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and descriptors")
WRITER = cards(
    'GENERATE 1 | SEIZE Касса | RELEASE Касса | OPEN ("out.txt") | WRITE "x" | CLOSE'
    " | TERMINATE 1 | START 1 | START 1"
)


@pytest.fixture(params=["command", "script"])
def command(request, cli):
    def for_deck(deck):
        assert cli("translate", "deck.gps", "-o", "model.py", deck=deck).status == 0
        if request.param == "script":
            return [sys.executable, "model.py"]
        return [sys.executable, "-m", "gpss2simpy", "run", "deck.gps"]

    return for_deck


def test_redirected_output_is_utf8(command, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "КАССА".encode() in subprocess.check_output(command(WRITER))


def test_reader_that_leaves_costs_no_data_file(command):
    reading, writing = os.pipe()
    os.close(reading)
    status = subprocess.call([*command(WRITER), "--trace"], stdout=writing, stderr=writing)
    os.close(writing)
    assert (status, Path("out.txt").read_text()) == (0, "x\nx\n")


@posix
def test_without_standard_error(command):
    out = subprocess.check_output([*command(WRITER), "--trace"], preexec_fn=lambda: os.close(2))
    assert out.split()[:2] == [b"GPSS", b"World"]


@posix
def test_sigterm_prints_the_report(command):
    deck = cards("GENERATE 1 | TERMINATE 1 | START 1 | START 2000000000")
    with subprocess.Popen(command(deck), stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        process.terminate()
        rest = process.stdout.read()
    assert (process.returncode, first in rest) == (130, True)


@posix
def test_ctrl_c_during_start_up(command, monkeypatch):
    arguments = command(WRITER)
    Path("slow").mkdir()
    Path("slow/simpy.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\n")
    monkeypatch.setenv("PYTHONPATH", "slow", prepend=os.pathsep)
    done = subprocess.run(
        arguments,
        capture_output=True,
        check=False,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert done.stderr == b""
    assert done.returncode in (130, -signal.SIGINT)  # a shell shows both as 130


def test_ruff_variables_do_not_reach_the_formatter(cli, monkeypatch):
    Path("lint.txt").write_text("precious")
    monkeypatch.setenv("RUFF_OUTPUT_FILE", "lint.txt")
    monkeypatch.setenv("RUFF_OUTPUT_FORMAT", "nonsense")
    assert cli("run", "deck.gps", deck=WRITER).status == 0
    assert Path("lint.txt").read_text() == "precious"


def test_wildcards(cli):
    for name in ("lab[1]a.gps", "lab[1]b.gps"):
        Path(name).write_bytes(WRITER.encode())
    assert "2 of 2 decks convert" in cli("check", "lab[1]*.gps").out
    assert cli("run", "*a.gp?").status == 0
    assert "matches 2 files" in cli("run", "*.gps").err
    assert "cannot be read" in cli("run", "*.none").err
