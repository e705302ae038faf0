"""The user's own modules travel with the work."""

import importlib
import os
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from own_project import WAYS, own_project, values

from simpy_gpss import ParameterError, replicate


@pytest.fixture(scope="module")
def reused():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        yield executor


@pytest.mark.parametrize("way", WAYS)
def test_each_call_has_the_callers_value(way, reused, tmp_path):
    with own_project(tmp_path, *WAYS[way]) as model:
        helper = importlib.import_module("helper")
        for helper.EXTRA in (1, 100, 1):
            assert values(model, executor=reused) == values(model, jobs=1) == [helper.EXTRA] * 2


def test_own_pool_and_a_measure(tmp_path):
    with own_project(tmp_path, *WAYS["import in a function"]) as model:
        helper = importlib.import_module("helper")
        helper.EXTRA = 100

        def measure(results):
            return {"sum": results.clock + helper.extra()}

        assert values(model, "value", n=5, measure=measure, jobs=2) == [200] * 5


def test_class_keeps_nothing_of_an_earlier_call(reused, tmp_path):
    with own_project(tmp_path, "", "getattr(self, 'extra', 1)") as model:
        model.extra = 100
        assert values(model, executor=reused) == [100, 100]
        del model.extra
        assert values(model, executor=reused) == [1, 1]


def test_import_that_fails_costs_the_run_and_names_the_module(reused, tmp_path):
    with own_project(tmp_path, *WAYS["import in a function"]) as model:
        (tmp_path / "helper.py").write_text("1 / 0")
        with pytest.warns(RuntimeWarning, match="2 of 2 runs.*helper: ZeroDivisionError"):
            replicate(model, 2, executor=reused)


def test_optional_import_may_fail(reused, tmp_path):
    with own_project(tmp_path, *WAYS["package"]) as model:
        (tmp_path / "shop" / "more.py").write_text(
            "def extra():\n try:\n  from . import absent\n except ImportError:\n  return 5"
        )
        assert values(model, executor=reused) == [5, 5]


def test_value_that_cannot_travel_is_refused(reused, tmp_path):
    with own_project(tmp_path, *WAYS["module"]) as model:
        sys.modules["helper"].LOCK = threading.Lock()
        with pytest.raises(ParameterError, match="helper holds.*lock.*jobs=1"):
            replicate(model, 2, executor=reused)
        assert values(model, jobs=1) == [1, 1]


@pytest.mark.parametrize(
    "imports",
    [
        "from random import random",
        "from numpy.random import random",
        "from random import Random\nrandom = Random().random",
        "from numpy.random import default_rng\nrandom = default_rng().random",
    ],
)
def test_workers_do_not_repeat_a_generators_draws(imports, reused, tmp_path):
    with own_project(tmp_path, imports, "random()") as model:
        assert len({*values(model, executor=reused), *values(model, executor=reused)}) == 4


def test_one_job_runs_in_this_process(tmp_path):
    with own_project(tmp_path, "import os", "os.getpid()") as model:
        assert values(model, jobs=1) == [os.getpid()] * 2
