"""How this package behaves as the partial copy that `--standalone` writes beside a model."""

from __future__ import annotations

import hashlib
import json
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path

from .errors import NotInstalled

PACKAGE = "simpy_gpss"
LEDGER = "standalone.json"
"""Only a copy has it. Under `files` it holds the checksum of each file as it was written."""


def checksum(data: bytes) -> str:
    """A file's SHA-256 without regard to line endings, which version control may change."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def edited_files(copy: Path) -> list[str]:
    try:
        written = json.loads((copy / LEDGER).read_bytes())["files"].items()
    except (ValueError, LookupError, TypeError, AttributeError):
        return [LEDGER]
    present = ((name, then) for name, then in written if (copy / name).is_file())
    return [name for name, then in present if checksum((copy / name).read_bytes()) != then]


def stand_in() -> None:
    """A copy's `__init__` ends with this call.

    An untouched copy gives way to an installed runtime, so that it never hides the whole package
    from the tools or from an exact model, and a process never holds classes of both.
    """
    copy, installed = Path(__file__).parent.parent, _installed()
    if installed is None or installed.loader is None:
        sys.meta_path.append(_Absent("install gpss2simpy, which then takes its place"))
    elif edited_files(copy):
        advice = "it was edited, so the installed gpss2simpy does not take its place; move it away"
        sys.meta_path.append(_Absent(advice))
    else:
        for name in [name for name in sys.modules if name.startswith(f"{PACKAGE}.")]:
            del sys.modules[name]
        sys.modules[PACKAGE] = module = module_from_spec(installed)
        installed.loader.exec_module(module)


def _installed() -> ModuleSpec | None:
    for folder in sys.path:
        spec = PathFinder.find_spec(PACKAGE, [folder])
        if spec and spec.origin and not Path(spec.origin).with_name(LEDGER).exists():
            return spec
    return None


class _Absent:
    """The last of the finders, which is asked only for a module that does not exist."""

    def __init__(self, advice: str) -> None:
        self._advice = advice

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name.startswith(f"{PACKAGE}."):
            raise NotInstalled(f"{name} is not in the standalone copy of {PACKAGE}: {self._advice}")
