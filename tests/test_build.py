"""Which build the tests are running on, and that the product says so."""

import os
import sys
from importlib import import_module
from importlib.machinery import ExtensionFileLoader
from importlib.metadata import version
from pathlib import Path

import pytest

import simpy_gpss
from simpy_gpss.core.build import build_in_use

PACKAGE = Path(simpy_gpss.__file__).parent
WANTED = os.environ.get("GPSS2SIMPY_BUILD")


@pytest.mark.skipif(not WANTED, reason="GPSS2SIMPY_BUILD names no build")
def test_the_build_is_the_one_asked_for():
    assert build_in_use() == WANTED


def test_all_modules_with_declarations_are_compiled_or_none():
    sources = [pxd.with_suffix(".py") for pxd in PACKAGE.rglob("*.pxd")]
    names = {
        ".".join(source.relative_to(PACKAGE.parent).with_suffix("").parts)
        for source in sources
        if source.exists()
    } - {"simpy_gpss.core.native"}
    compiled = {isinstance(import_module(name).__loader__, ExtensionFileLoader) for name in names}
    assert compiled == {build_in_use() == "compiled"}


def test_importing_does_not_make_the_process_flush_tiny_numbers_to_zero():
    assert sys.float_info.min / 4 * 4 == sys.float_info.min


def test_version_names_the_release_and_the_build(cli):
    assert cli("--version") == (0, f"gpss2simpy {version('gpss2simpy')} ({build_in_use()})\n", "")
