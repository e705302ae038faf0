"""Where a model's code calls blocks: as its source states it, and as a run shows it."""

from __future__ import annotations

import ast
import inspect
import linecache
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from types import FunctionType
from typing import Any, NamedTuple, Protocol

from ..bridge.process import Transaction
from ..core.blocks import Block
from ..kernel.mover import Population

_NAMED_ALIKE = """
    adopt advance alter assemble assign buffer close count depart displace enter examine gate gather
    generate join leave link loop mark match open plus preempt queue read release remove scan seek
    seize select split tabulate terminate test trace transfer unlink write add subtract
"""
VERBS = {name: name.upper() for name in _NAMED_ALIKE.split()} | {
    **dict.fromkeys(("chance", "pick", "subroutine", "was_delayed"), "TRANSFER"),
    **dict.fromkeys(("transfer_both", "transfer_all"), "TRANSFER"),
    **dict.fromkeys(("set_switch", "reset_switch", "invert_switch"), "LOGIC"),
    **dict.fromkeys(("save_cell", "add_to_cell"), "MSAVEVALUE"),
    "save": "SAVEVALUE",
    "wait_until": "TEST",
    "set_priority": "PRIORITY",
    "remove_members": "REMOVE",
    "make_available": "AVAIL",
    "make_unavailable": "UNAVAIL",
    "cannot_execute": "EXECUTE",
    "passes": "PYTHON",
}
"""For each method that is a block, the verb that a block of the owner's shows."""
_MOST_INVENTED = 1_000_000

Site = tuple[str, int | None, int | None]
"""The file of a call, and the line and column at which it ends."""


class BlockCall(NamedTuple):
    site: Site
    line: int
    method: str
    at: int
    """0 without a constant `at=`."""
    is_sure: bool = True
    """Whether it is known to be a block, and not a method of the same name, such as `set.add`."""

    @property
    def file(self) -> str:
        return self.site[0]


class Stated(NamedTuple):
    """What a class's source says. It travels with the class, since a worker has no source."""

    calls: Sequence[BlockCall] = ()
    is_complete: bool = True
    """Whether the source of each method was to be had."""


def block_number(call: ast.Call) -> int:
    """Its constant `at=`, or 0."""
    for keyword in call.keywords:
        match keyword:
            case ast.keyword("at", ast.Constant(int(number))):
                return number
            case ast.keyword("at", ast.UnaryOp(ast.USub(), ast.Constant(int(number)))):
                return -number
    return 0


class _Function(NamedTuple):
    calls: list[BlockCall]
    names: set[str]
    """Of the functions that it calls."""


def _read(root: ast.AST, file: str) -> _Function:
    function = _Function([], set())
    for node in ast.walk(root):
        match node:
            case ast.Call(ast.Name(name)):
                function.names.add(name)
            case ast.Call(ast.Attribute(receiver, method)) if method in VERBS:
                at, owner = block_number(node), "self" if method == "generate" else "xact"
                is_named = getattr(receiver, "id", getattr(receiver, "attr", "")) == owner
                is_sure = bool(at) or (is_named and all(k.arg != "at" for k in node.keywords))
                site = (file, node.end_lineno, node.end_col_offset)
                function.calls.append(BlockCall(site, node.lineno, method, at, is_sure))
    return function


class FileCalls:
    """The calls in one file, by function."""

    def __init__(self, tree: ast.Module, file: str) -> None:
        self.functions: dict[tuple[str, int], _Function] = {}
        """By name and first line."""
        self._helpers: dict[str, _Function] = {}
        nodes: list[ast.AST] = [tree]
        for node in nodes:
            nodes += (n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr))
            if isinstance(node, ast.FunctionDef):
                self.functions[self.key(node)] = function = _read(node, file)
                if not node.col_offset:
                    self._helpers[node.name] = function

    @staticmethod
    def key(node: ast.FunctionDef) -> tuple[str, int]:
        return node.name, min([node.lineno, *(mark.lineno for mark in node.decorator_list)])

    def calls_of(self, keys: Iterable[tuple[str, int]]) -> set[BlockCall]:
        """The blocks in these functions, and in the file's helper functions that they call."""
        found, helpers = [self.functions[key] for key in keys], dict(self._helpers)
        for function in found:
            found += (helpers.pop(name) for name in function.names if name in helpers)
        return {call for function in found for call in function.calls if call.is_sure}


@lru_cache(maxsize=8)
def _parsed(text: str, file: str) -> FileCalls:
    try:
        return FileCalls(ast.parse(text), file)
    except SyntaxError:  # it has changed since it was loaded
        return _parsed("", file)


def _file_calls(file: str) -> FileCalls:
    linecache.checkcache(file)
    return _parsed("".join(linecache.getlines(file)), file)


def calls_in(file: str) -> Iterator[BlockCall]:
    """All that may be blocks; none if the source is not to be had."""
    return (call for function in _file_calls(file).functions.values() for call in function.calls)


def stated_by(model_class: type) -> Stated:
    """Without the methods that are overridden, and those of the runtime."""
    members = {k: member for base in model_class.__mro__[::-1] for k, member in vars(base).items()}
    keys: dict[FileCalls, list[tuple[str, int]]] = {}
    calls_of_file, is_complete = cache(_file_calls), True
    for name, member in members.items():
        function = inspect.unwrap(member) if isinstance(member, FunctionType) else None
        if isinstance(function, FunctionType) and not is_runtime(function.__globals__):
            code = function.__code__
            in_file, key = calls_of_file(code.co_filename), (code.co_name, code.co_firstlineno)
            if key in in_file.functions:
                keys.setdefault(in_file, []).append(key)
            is_complete &= key in in_file.functions and code.co_name == name
    calls = (call for in_file, found in keys.items() for call in in_file.calls_of(found))
    return Stated(in_order(calls), is_complete)


def in_order(calls: Iterable[BlockCall]) -> list[BlockCall]:
    return sorted(calls, key=lambda call: (call.line, call.site))


def is_runtime(module_globals: dict[str, object]) -> bool:
    return str(module_globals.get("__name__")).partition(".")[0] == "simpy_gpss"


class NumberCheck:
    """Refuses an `at=` that two calls have. EXECUTE and revisions repeat theirs."""

    def __init__(self, rows: Sequence[Block]) -> None:
        versions = Counter(row.number for row in rows)
        self._repeated = {r.number for r in rows if r.verb == "EXECUTE" or versions[r.number] > 1}
        self._firsts: dict[int, BlockCall] = {}

    def objection(self, call: BlockCall) -> str:
        first = self._firsts.setdefault(call.at, call)
        if not 0 <= call.at <= _MOST_INVENTED:
            return (
                f"{call.file}: line {call.line} has at={call.at}, but a block's number is from 1 to"
                f" {_MOST_INVENTED:,}; a new line needs none"
            )
        if not call.at or first.site == call.site or call.at in self._repeated:
            return ""
        second = f"line {call.line}" + f" of {call.file}" * (call.file != first.file)
        return (
            f"{first.file}: line {first.line} and {second} both have at={call.at}, so that block"
            " would count twice; remove `at=` from the new line, which makes it a block of its own"
        )


Hook = Callable[[Any, str, int], object]
"""Is given a transaction, a block's method and its `at`. A true result puts the block off."""


class Attendant(Protocol):
    """Hears of each call of a block, with or without a number, and changes nothing."""

    def before_call(self) -> None: ...

    def after_call(self, xact: Any, answer: object) -> None: ...


class Interceptor:
    """Hears of each call of a numbered block before it acts. Without a hook it costs nothing."""

    def __init__(self, population: Population) -> None:
        self._population = population
        self.hooks: list[Hook] = []
        self.attendant: Attendant | None = None

    def use(self, hook: Hook, on: bool = True) -> None:
        if (hook in self.hooks) != on:
            self.hooks = [other for other in self.hooks if other != hook] + [hook] * on
            self._choose_class()

    def attend(self, attendant: Attendant | None) -> None:
        if attendant is not self.attendant:
            self.attendant = attendant
            self._choose_class()

    def _choose_class(self) -> None:
        self._population.become(_Intercepted if self.hooks or self.attendant else Transaction)


def _intercepted(name: str) -> Callable[..., Any]:
    method = getattr(Transaction, name)

    def block(xact: Transaction, /, *operands: Any, **keywords: Any) -> Any:
        interceptor = xact._population.outside.interceptor
        if at := keywords.get("at"):
            for hook in interceptor.hooks:
                if hook(xact, name, at):
                    return xact.put_off(partial(block, xact, *operands, **keywords), at)
        if (attendant := interceptor.attendant) is None:
            return method(xact, *operands, **keywords)
        attendant.before_call()
        answer = method(xact, *operands, **keywords)
        attendant.after_call(xact, answer)
        return answer

    return block


_Intercepted = type(
    "Transaction",
    (Transaction,),
    {name: _intercepted(name) for name in VERBS.keys() - {"generate"}},
)
