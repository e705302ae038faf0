"""A user's project: a model whose only delay comes from modules of the user's own."""

import importlib
import sys
from contextlib import contextmanager

from gpss2simpy import translate
from simpy_gpss import replicate
from support import cards

DECK = cards("GENERATE ,,,1 | ADVANCE 777 | TERMINATE 1 | START 1")
HELPER = """
import enum, functools
from dataclasses import dataclass

EXTRA = 1

class Size(enum.Enum):
    SMALL = 1

@dataclass
class Rates:
    scale = 1

    def extra(self):
        return EXTRA * self.scale * Size.SMALL.value

def extra():
    return EXTRA

@functools.cache
def cached():
    return EXTRA

def double():
    global DOUBLE
    DOUBLE = 2 * EXTRA
"""
FILES = {
    "helper.py": HELPER,
    "middle.py": "import helper\ndef extra():\n    return helper.EXTRA",
    "late.py": "def extra():\n    import helper\n    return helper.EXTRA",
    "shop/__init__.py": "",
    "shop/times.py": "def extra():\n    from . import more\n    return more.extra()",
    "shop/more.py": "from helper import extra",
    "loose/part.py": "from helper import extra",
}
WAYS = {
    "module": ("import helper", "helper.EXTRA"),
    "function": ("from helper import extra", "extra()"),
    "class": ("from helper import Rates", "Rates().extra()"),
    "cached function": ("from helper import cached", "cached.__wrapped__()"),
    "global that a run sets": ("import helper", "helper.double() or helper.DOUBLE / 2"),
    "helper of a helper": ("import middle", "middle.extra()"),
    "import in a function": ("import late", "late.extra()"),
    "import by name": ("import importlib", "importlib.import_module('middle').extra()"),
    "package": ("import shop.times", "shop.times.extra()"),
    "folder without __init__": ("import loose.part", "loose.part.extra()"),
}
"""How the model imports, and how it then reads `helper.EXTRA`."""


@contextmanager
def own_project(folder, imports, delay):
    source = translate(DECK, "world").replace("777", delay)
    model = source.replace("from simpy_gpss import", f"{imports}\nfrom simpy_gpss import", 1)
    for name, text in {**FILES, "own_model.py": model}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    sys.path.insert(0, str(folder))
    try:
        yield importlib.import_module("own_model").Deck
    finally:
        sys.path.remove(str(folder))
        own = {name.partition("/")[0].removesuffix(".py") for name in [*FILES, "own_model"]}
        for name in [name for name in sys.modules if name.partition(".")[0] in own]:
            del sys.modules[name]


def values(model, figure="time", n=2, **options):
    return list(replicate(model, n, **options).runs.query("figure == @figure").value)
