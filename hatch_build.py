"""Compiles, for a wheel, each module of the runtime that has a .pxd beside it.

The work is done on a copy, so that no extension is left to shadow source that is edited later.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError, CompileError

CHOICE = "GPSS2SIMPY_BUILD"
# Its .pxd holds C primitives, and its .py their twins for the uncompiled build.
NOT_COMPILED = ("simpy_gpss.core.native",)
# Cython's support code, compiled once. Most of each extension would be a copy of it.
SHARED = "simpy_gpss._cython_shared"
# Starting Cython costs as much as translating three modules, so more processes gain little.
MOST_CYTHON_PROCESSES = 4
DIRECTIVES = (
    "language_level=3",
    "nonecheck=True",
    "overflowcheck=True",
    "binding=False",
    "embedsignature=True",
    "annotation_typing=False",
    "emit_code_comments=False",
    "auto_pickle=False",  # but for `visit_log`, whose objects results hold
)
# Each operation must round as Python's does. These follow CFLAGS, and so override them. The linker
# gets them too: with fast maths it adds code that flushes tiny numbers to zero in the whole process.
GCC_FLAGS = (
    "-w",  # nobody can mend generated C, and looking for faults in it takes time
    "-g0",
    "-fwrapv",
    "-fno-fast-math",
    "-fno-unsafe-math-optimizations",
    "-ffp-contract=off",
)
# The few parts of GCC's -O2 that Cython's code gains from: as fast, and compiled in 0.6 of the time.
LEAN_OPTIMIZATION = (
    "-O1",
    "-falign-functions=16",
    "-fcaller-saves",
    "-finline-small-functions",
    "-fipa-cp",
    "-fipa-ra",
    "-fno-plt",
    "-foptimize-sibling-calls",
    "-fpeephole2",
    "-freorder-blocks-algorithm=stc",
    "-freorder-blocks-and-partition",
    "-freorder-functions",
    "-fstrict-aliasing",
)
MSVC_FLAGS = ("/O2", "/fp:strict")


class BuildModules(build_ext):
    """Takes each extension from Python source through C, several at a time."""

    def build_extensions(self) -> None:
        self.try_compiler()  # fails at once without a compiler or Python's headers
        self.compile_flags, self.link_flags = self.choose_flags()
        self.parallel = os.cpu_count() or 1
        modules = [extension.name for extension in self.extensions if extension.name != SHARED]
        cythonize(modules, Path(self.build_lib), min(self.parallel, MOST_CYTHON_PROCESSES))
        super().build_extensions()

    def try_compiler(self, *flags: str) -> None:
        probe = Path(self.build_lib, "probe.c")
        probe.write_text("#include <Python.h>\n")
        self.compiler.compile([str(probe)], output_dir=self.build_temp, extra_postargs=list(flags))

    def choose_flags(self) -> tuple[list[str], list[str]]:
        """For the compiler, and for the linker."""
        if self.compiler.compiler_type == "msvc":
            return [*MSVC_FLAGS], []
        try:
            self.try_compiler(*LEAN_OPTIMIZATION)
        except CompileError:  # Clang has no such options
            flags = ["-O2", *GCC_FLAGS]
        else:
            flags = [*LEAN_OPTIMIZATION, *GCC_FLAGS]
        return flags, flags

    def build_extension(self, extension: Extension) -> None:
        extension.sources = [str(Path(self.build_lib, file_of(extension.name, ".c")))]
        extension.extra_compile_args = self.compile_flags
        extension.extra_link_args = self.link_flags
        super().build_extension(extension)


def file_of(module: str, suffix: str) -> str:
    return os.path.join(*module.split(".")) + suffix


def cythonize(modules: list[str], folder: Path, processes: int) -> None:
    """Write a C file beside each module's source, and one for the shared module."""
    sources = [file_of(module, ".py") for module in modules]
    options = ["-I.", "-X", ",".join(DIRECTIVES), "--shared", SHARED]
    calls = [[*options, *sources[first::processes]] for first in range(processes)]
    calls.append(["generate-shared", file_of(SHARED, ".c"), "--module-name", SHARED])
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda arguments: run_cython(arguments, folder), calls))


def run_cython(arguments: list[str], folder: Path) -> None:
    command = [sys.executable, "-m", "cython", *arguments]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if not line.startswith("warning:")]
        raise CompileError("\n".join(["Cython cannot compile simpy_gpss:", *errors]))


def compile_modules(folder: Path) -> list[Path]:
    """Put each extension beside its source. Returns their paths."""
    sources = [pxd.with_suffix(".py") for pxd in folder.rglob("*.pxd")]
    # The largest first, so that no core is left to finish one alone.
    sources = sorted(filter(Path.exists, sources), key=lambda source: -source.stat().st_size)
    modules = [".".join(source.relative_to(folder).with_suffix("").parts) for source in sources]
    extensions = [
        Extension(module, []) for module in (SHARED, *modules) if module not in NOT_COMPILED
    ]
    command = BuildModules(Distribution({"ext_modules": extensions}))
    command.build_lib, command.build_temp = str(folder), str(folder / "objects")
    command.ensure_finalized()
    command.run()
    return [Path(output) for output in command.get_outputs()]


class CompilingHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory(prefix="gpss")
        choice = os.environ.get(CHOICE, "")
        if choice not in ("", "compiled", "uncompiled"):
            self.app.abort(f"{CHOICE} is {choice!r}; it may be 'compiled' or 'uncompiled'")
        if version == "editable" and choice == "compiled":
            self.app.abort(f"{CHOICE} is 'compiled', but an editable install is never compiled")
        if version == "editable" or choice == "uncompiled":
            return

        folder = Path(self.scratch.name).resolve()
        only_source = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd", "*.c")
        shutil.copytree(Path(self.root, "runtime"), folder, ignore=only_source, dirs_exist_ok=True)
        try:
            extensions = compile_modules(folder)
        except (BaseError, CCompilerError, OSError) as error:
            if choice == "compiled":
                self.app.abort(f"{error}\n{CHOICE} is 'compiled', and compiling failed")
            self.app.display_warning(
                f"{error}\ngpss2simpy is built UNCOMPILED: it gives the same figures, more slowly. "
                "To compile it, install a C compiler and Python's headers, then install it again."
            )
            return
        for extension in extensions:
            build_data["force_include"][str(extension)] = extension.relative_to(folder).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
