"""A model is an ordinary Python class."""

from typing import Generic, TypeVar

from simpy_gpss import replicate
from support import MM1, model_class

Item = TypeVar("Item")


def test_model_with_a_generic_base_replicates():
    line = model_class(MM1)

    class Typed(line, Generic[Item]):
        pass

    assert replicate(Typed, 2, jobs=2).summary.equals(replicate(line, 2, jobs=1).summary)
