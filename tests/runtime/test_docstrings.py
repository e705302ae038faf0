"""The manual's reference is made from these docstrings."""

import inspect
import re
from functools import cached_property

import pytest

import simpy_gpss as gpss
from simpy_gpss import plain, testing
from simpy_gpss.exact.history import History
from simpy_gpss.exact.trace import Trace
from simpy_gpss.kernel import source, transaction
from simpy_gpss.plain import sources
from simpy_gpss.randomness.distributions import Distributions
from simpy_gpss.results.visits import Visits


def is_ours(value):
    return str(getattr(value, "__module__", "")).startswith("simpy_gpss")


EXPORTED = {
    f"{package.__name__}.{name}": value
    for package in (gpss, plain, testing)
    for name in package.__all__
    if is_ours(value := getattr(package, name)) and callable(value)
}
CLASSES = [value for value in EXPORTED.values() if inspect.isclass(value)]
CLASSES += [source.Source, sources.Source, Trace, History, Visits]

# Every method of these is for users. The others have methods for the runtime too.
FACADES = [gpss.AnyModel, gpss.Model, plain.Model, transaction.Transaction, plain.Family]
FACADES += [gpss.Results, gpss.Experiment, gpss.WarmupAdvice, gpss.Stream, Distributions]
METHODS = {
    gpss.Transaction: "interrupt",
    gpss.Facility: "request release outage",
    gpss.Storage: "request release outage fits",
    gpss.Table: "record",
    gpss.Matrix: "fill cells",
    plain.Actor: "interrupt divert evaluate time_left",
    plain.Facility: "request release outage can_be_preempted close close_down",
    plain.Storage: "request release outage fits",
    plain.Pool: "request release get put",
    plain.Request: "cancel",
    plain.Queue: "waiting join depart",
    plain.Table: "record tabulate",
    plain.Matrix: "fill cells",
    plain.Chain: "link unlink claim",
    plain.Group: "add discard choose first remove alter",
    source.Source: "feed",
    sources.Source: "feed",
    Trace: "start stop to_frame",
    History: "start",
    Visits: "start",
}


def documented():
    yield from EXPORTED.items()
    for owner in CLASSES:
        yield owner.__qualname__, owner
        for name, member in inspect.getmembers_static(owner):
            home = next((base for base in owner.__mro__ if name in vars(base)), None)
            is_property = isinstance(member, property | cached_property)
            if is_property and name[0] != "_" and is_ours(home):
                yield f"{owner.__qualname__}.{name}", member
    own = {owner: [name for name in vars(owner) if name[0] != "_"] for owner in FACADES}
    for owner, names in (own | {k: names.split() for k, names in METHODS.items()}).items():
        for name in names:
            if inspect.isfunction(m := getattr(owner, name)) or inspect.ismethod(m):
                yield f"{owner.__qualname__}.{name}", m


def text_of(value):
    """A class must have its own: neither its base's, nor the signature that a dataclass gets."""
    text = value.__doc__ if inspect.isclass(value) else inspect.getdoc(value)
    # Cython puts the signature first in a compiled docstring.
    return inspect.cleandoc(re.sub(r"\A[\w.]+\(.*\n*", "", text or ""))


def is_sentence(text):
    first = text.partition("\n\n")[0]
    return len(first.split()) >= 4 and first.endswith(".") and not first.startswith("The same")


def is_plain(text):
    return not re.search(r"[*|`]|^ ", re.sub(r"`[^`]+`", "code", text), re.MULTILINE)


@pytest.mark.parametrize("rule", [is_sentence, is_plain])
def test_each_documented_name_has_a_docstring(rule):
    assert [name for name, value in documented() if not rule(text_of(value))] == []
