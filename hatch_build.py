"""Compiles, for a wheel, each module of the runtime that has a .pxd beside it.

The work is done on a copy, so that no extension is left to shadow source that is edited later.
"""

import os
import shutil
import subprocess
import sys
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
DIRECTIVES = (
    "language_level=3",
    "nonecheck=True",
    "overflowcheck=True",
    "binding=False",
    "embedsignature=True",
    "annotation_typing=False",
)
# Each operation must round as Python's does. These follow CFLAGS, and so override them. The linker
# gets them too: with fast maths it adds code that flushes tiny numbers to zero in the whole process.
GCC_FLAGS = (
    "-O2",
    "-g0",
    "-fwrapv",
    "-fno-fast-math",
    "-fno-unsafe-math-optimizations",
    "-ffp-contract=off",
)
MSVC_FLAGS = ("/O2", "/fp:strict")


class BuildModules(build_ext):
    """Takes each extension from Python source through C, several at a time."""

    def build_extensions(self) -> None:
        self.try_compiler()
        self.parallel = os.cpu_count()
        super().build_extensions()

    def try_compiler(self) -> None:
        """Fail at once without a compiler or Python's headers, before Cython has spent any time."""
        probe = Path(self.build_lib, "probe.c")
        probe.write_text("#include <Python.h>\n")
        self.compiler.compile([str(probe)], output_dir=self.build_temp)

    def build_extension(self, extension: Extension) -> None:
        extension.sources = [str(cythonize(extension.name, Path(self.build_lib)))]
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = list(MSVC_FLAGS)
        else:
            extension.extra_compile_args = extension.extra_link_args = list(GCC_FLAGS)
        super().build_extension(extension)


def cythonize(module: str, folder: Path) -> Path:
    source = Path(*module.split(".")).with_suffix(".py")
    command = [sys.executable, "-m", "cython", "-I.", "-X", ",".join(DIRECTIVES), str(source)]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if not line.startswith("warning:")]
        raise CompileError("\n".join([f"Cython cannot compile {module}", *errors]))
    return folder / source.with_suffix(".c")


def compile_modules(folder: Path) -> list[Path]:
    """Put each extension beside its source. Returns their paths."""
    sources = [pxd.with_suffix(".py") for pxd in folder.rglob("*.pxd")]
    # The largest first, so that no core is left to finish one alone.
    sources = sorted(filter(Path.exists, sources), key=lambda source: -source.stat().st_size)
    modules = [".".join(source.relative_to(folder).with_suffix("").parts) for source in sources]
    extensions = [Extension(module, []) for module in modules if module not in NOT_COMPILED]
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
