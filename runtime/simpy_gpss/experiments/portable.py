"""Sending a model to workers together with the user's own modules, as the caller has them now."""

from __future__ import annotations

import io
import marshal
import pickle
import random
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import _lru_cache_wrapper, cache, lru_cache
from importlib import import_module, util
from operator import attrgetter
from pathlib import Path
from pkgutil import iter_modules
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any
from uuid import UUID, uuid4

import cloudpickle
import numpy as np

from ..core.errors import ParameterError
from ..model.base import AnyModel

_NEVER_SENT = {"simpy_gpss", "gpss2simpy", "simpy", "__main__", "__mp_main__"}
_OF_THE_LOADER = ("__builtins__", "__loader__", "__spec__")
_IMPORTING = threading.RLock()  # sys.modules and cloudpickle's registry belong to all threads


class ModuleWanted(BaseException):
    """A run imports an own module that was not sent. It passes the user's `except Exception`."""


class Portable:
    """A model class and a measure. Pickled, they take along the own modules that they refer to."""

    def __init__(self, model: type[AnyModel], measure: Callable[..., Any] | None) -> None:
        self.model, self.measure = model, measure
        self.reads_visits = False
        """Learned by each worker from its first run."""
        self.packages: set[str] = set()
        """In a worker's copy, the top-level names of the own modules."""
        self.modules: dict[str, Any] = {}
        """The modules that are sent whole. None stands for one that does not exist."""
        self._sent: set[str] = set()

    def add(self, wanted: str) -> None:
        """Send a module that a run has asked for, too."""
        if wanted not in self._sent:
            exists = wanted in sys.modules or util.find_spec(wanted)
            self.modules[wanted] = import_module(wanted) if exists else None
            self.pack()

    def pack(self) -> None:
        """Pickle the present state."""
        packages, pickled = _own_packages(self.model), io.BytesIO()
        try:
            with _IMPORTING, ExitStack() as stack:
                for name in packages - cloudpickle.list_registry_pickle_by_value():
                    if getattr(module := sys.modules.get(name), "__name__", "") == name:
                        cloudpickle.register_pickle_by_value(module)
                        stack.callback(cloudpickle.unregister_pickle_by_value, module)
                # `modules` comes last, since pickling the others adds to it.
                parts = self.model, self.measure, [*self.modules.values()], packages, self.modules
                _Pickler(pickled, packages, self.modules).dump(parts)
        except (TypeError, pickle.PicklingError) as error:
            holders = ", ".join([self.model.__name__, "measure", *self.modules])
            raise ParameterError(
                f"one of {holders} holds a value that cannot be sent to workers ({error}); "
                "create it inside a function, or use jobs=1"
            ) from error
        self.packed, self._sent = (uuid4(), pickled.getvalue()), set(self.modules)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, self.packed

    @contextmanager
    def importable(self) -> Iterator[None]:
        """On a worker, let `import` find the caller's own modules, and never the worker's."""
        if not self.packages:
            yield
            return

        def find_spec(name: str, *_: object) -> None:
            is_missing = _top(name) in self.packages and name not in self.modules
            if is_missing and threading.get_ident() == thread:
                raise ModuleWanted(name)

        finder, thread = SimpleNamespace(find_spec=find_spec), threading.get_ident()
        with _IMPORTING:
            hidden = {n: sys.modules.pop(n) for n in [*sys.modules] if _top(n) in self.packages}
            sys.modules.update(self.modules)
            sys.meta_path.insert(0, finder)
            try:
                yield
            finally:
                sys.meta_path.remove(finder)
                for name in self.modules:
                    sys.modules.pop(name, None)
                sys.modules.update(hidden)


@lru_cache(maxsize=4)
def _unpack(experiment: UUID, pickled: bytes) -> Portable:
    model, measure, _, packages, modules = pickle.loads(pickled)
    code = Portable(model, measure)
    code.packages, code.modules = packages, modules
    code.packed = experiment, pickled  # a Dask scheduler sends it on
    return code


def _top(name: str) -> str:
    return name.partition(".")[0]


def _own_packages(model: type[AnyModel]) -> set[str]:
    """The top-level names of the model's packages, and of all Python code that is not installed."""

    @cache
    def is_own(folder: Path) -> bool:
        return not (
            folder.is_relative_to(sysconfig.get_path("stdlib"))
            or {"site-packages", "dist-packages"} & set(folder.parts)
            or any(folder.glob("*.dist-info"))
        )

    def is_in_own_folder(name: str) -> bool:
        if name not in sys.modules and (spec := util.find_spec(name)):
            file, path = spec.origin, spec.submodule_search_locations
        else:
            held = getattr(sys.modules.get(name), "__dict__", {})
            file, path = held.get("__file__"), held.get("__path__")
        places = path or [str(file)] * str(file).endswith(".py")
        return any(is_own(Path(place).parent) for place in places)

    names = {each.name for each in iter_modules([f for f in sys.path if is_own(Path(f))])}
    homes = {_top(base.__module__) for base in model.__mro__ if issubclass(base, AnyModel)}
    return {*filter(is_in_own_folder, names.union(map(_top, [*sys.modules]))), *homes} - _NEVER_SENT


class _Call:
    """It is unpickled as the result of a call."""

    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self._reduced = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """It adds to `whole` each own module that it meets. Others get only what their code uses."""

    def __init__(self, file: io.BytesIO, packages: set[str], whole: dict[str, Any]) -> None:
        super().__init__(file)
        self._whole, self._blanks = whole, {}
        for name, module in [*sys.modules.items()]:
            file_name = getattr(module, "__file__", None) if _top(name) in packages else ""
            if module and (file_name is None or file_name.endswith(".py")):
                self._blanks[id(module)] = blank = _Call(_blank_module, module.__name__, file_name)
                # A module and its functions must go on sharing their globals.
                self.globals_ref[id(vars(module))] = _Call(vars, blank)

    def reducer_override(self, value: Any) -> Any:
        if blank := self._blanks.get(id(value)):
            self._whole[value.__name__] = value
            state = {n: held for n, held in vars(value).items() if n not in _OF_THE_LOADER}
            if "__path__" in state:
                state["__path__"] = [*value.__path__]
            return _same, (blank,), state
        if isinstance(value, CodeType):  # cloudpickle drops the file name, which errors point to
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, _lru_cache_wrapper):  # which would be imported by its name
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, random.Random | np.random.RandomState | np.random.Generator):
            return _own_generator(value)
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented and len(reduced) > 2:
            # Without its tracking id, a class is not merged with that of an earlier experiment.
            make, (*arguments, _, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced


def _blank_module(name: str, file: str | None) -> ModuleType:
    spec = util.spec_from_file_location(name, file) if file else None
    return util.module_from_spec(spec) if spec else ModuleType(name)


def _same(value: object) -> object:
    return value


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def _own_generator(generator: object) -> tuple[Any, ...]:
    """A copy would give each worker the same draws, and so runs that are not independent."""
    for module in (random, np.random):
        if generator is module.uniform.__self__:
            return attrgetter("uniform.__self__"), (module,)
    is_new_kind = isinstance(generator, np.random.Generator)
    return np.random.default_rng if is_new_kind else type(generator), ()
