"""Replications on a real Dask cluster on loopback."""

import importlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from own_project import HELPER, WAYS, own_project, values
from pandas.testing import assert_frame_equal

from gpss2simpy import translate
from simpy_gpss import replicate
from support import MM1, cards, model_class


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def local_runs(model, n):
    with ThreadPoolExecutor(1) as executor:
        return replicate(model, n, executor=executor).runs


def test_command_line(cli, client):
    arguments = ("replicate", "deck.gps", "-n", 4, "--seed", 8, "--format", "csv")
    remote = cli(*arguments, "--scheduler", client.scheduler.address, deck=cards(MM1))
    assert (remote.status, remote.out) == (0, cli(*arguments).out)


def test_workers_need_only_the_runtime(client, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text(translate(cards(MM1)))
    monkeypatch.syspath_prepend(tmp_path)
    model = importlib.import_module("only_here").Deck
    (tmp_path / "only_here.py").unlink()
    assert_frame_equal(
        replicate(model, 4, executor=client.get_executor()).runs, local_runs(model, 4)
    )
    loaded = client.run(lambda: {"only_here", "gpss2simpy", "lark"} & set(sys.modules))
    assert not any(loaded.values())


def test_worker_dies_in_mid_run(client, tmp_path):
    mark, line = str(tmp_path / "died"), model_class(MM1)

    class Mortal(line):
        def to_line(self, xact):
            if xact.number == 50 and not Path(mark).exists():
                Path(mark).touch()
                os._exit(1)
            return line.to_line(self, xact)

    experiment = replicate(Mortal, 6, executor=client.get_executor())
    assert Path(mark).exists()
    assert not experiment.failures
    assert_frame_equal(experiment.runs, local_runs(line, 6))


@pytest.mark.parametrize("way", ["module", "import in a function", "package"])
def test_edited_helper_reaches_workers_that_have_the_old_one(client, tmp_path, way):
    def import_from(folder):
        sys.path.insert(0, folder)
        importlib.import_module("helper")

    with own_project(tmp_path, *WAYS[way]) as model:
        client.run(import_from, str(tmp_path))
        assert values(model, executor=client.get_executor()) == [1, 1]
        (tmp_path / "helper.py").write_text(HELPER.replace("EXTRA = 1", "EXTRA = 100"))
        importlib.reload(sys.modules["helper"])
        assert values(model, executor=client.get_executor()) == [100, 100]
