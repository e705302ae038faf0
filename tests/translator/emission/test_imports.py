from gpss2simpy.python.formatting import imports_for
from gpss2simpy.python.statements import Compound, Remark, Simple, render


def test_imports_are_grouped_and_sorted():
    body = [Simple("line: simpy.Resource = whole(math.pi)"), Simple("dialect = dialects.WORLD")]
    items = [
        Compound("class Order", [Simple("kind: Value")]),
        Compound("class Kind(IntEnum)", []),
        Compound("class Shop(plain.Model)", body),
    ]
    assert imports_for("\n".join(render(items))).split("\n") == [
        "import math",
        "from enum import IntEnum",
        "",
        "import simpy",
        "from simpy_gpss import Value, dialects, plain, whole",
    ]


def test_words_that_are_no_undefined_globals_import_nothing():
    body = [Simple('self.whole = f(plain, "math", number=1)', Remark(beside="simpy"))]
    items = [Compound("def setup(self, plain)", body), Compound("class IntEnum", [])]
    assert imports_for("\n".join(render([*items, Simple("IntEnum()")]))) == ""


def test_a_name_that_only_annotates_an_attribute_is_imported():
    assert imports_for("def setup(self):\n    self.desk: simpy.Resource = 1") == "import simpy"
