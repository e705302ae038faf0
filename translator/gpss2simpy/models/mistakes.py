"""The slips of an edit that show in the text: a lost `yield` or `return`, a pasted `at=`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from simpy_gpss import Block
from simpy_gpss.core.formats import FORMAT
from simpy_gpss.exact.block_calls import repeated_blocks

from ..problems import Line, Problem
from .naming import PythonName
from .source import Source, method_name, read_source

WAITING = frozenset(
    "advance assemble buffer checkpoint enter gather match preempt seize transfer_all "  # noqa: SIM905
    "transfer_both wait_until".split()
)
CHANGING = frozenset(
    "add add_to_cell depart displace invert_switch join leave make_available "  # noqa: SIM905
    "make_unavailable queue release remove remove_members reset_switch save save_cell "
    "set_priority set_switch subtract tabulate unlink".split()
)
ENDING = frozenset(("cannot_execute", "link", "subroutine", "terminate"))
_PLAIN_WAITING = ("request", "link", "assemble", "gather")
_PLAIN_STEPS = {"work", "try_work"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class Findings(NamedTuple):
    dialect: str
    blocks: int
    problems: list[Problem]


def check_python(name: PythonName) -> Findings:
    """Nothing of the file is run. Raises DeckError if it is no Python."""
    source, code = read_source(name.path)
    classes = [node for node in ast.walk(source.tree) if isinstance(node, ast.ClassDef)]
    chosen = [node for node in classes if name.class_name in ("", node.name)]
    if not any(node.bases for node in chosen):
        message = f"this file defines no model class {name.class_name}".rstrip()
        return Findings("", 0, [Problem(Line(str(name.path), 0), message)])
    problems = [*_lost_words(source), *(p for node in chosen for p in _repeats(source, node, code))]
    dialect = getattr(_setting(source.tree, "dialect"), "attr", "").lower()
    blocks = len({row.number for node in chosen for row in _table(node)})
    return Findings(dialect, blocks, sorted(problems, key=lambda problem: problem.line.number))


def _setting(root: ast.AST, name: str) -> ast.expr | None:
    for owner in ast.walk(root):
        for statement in owner.body if isinstance(owner, ast.ClassDef) else ():
            match statement:
                case ast.Assign([ast.Name(word)], value) if word == name:
                    return value
    return None


def _table(model: ast.AST) -> Iterator[Block]:
    for row in getattr(_setting(model, "blocks"), "elts", ()):
        match row:
            case ast.Call(args=[ast.Constant(int(number)), ast.Constant(str(verb)), *_]):
                revisions = (k.value for k in row.keywords if k.arg == "revision")
                yield Block(number, verb, 0, revision=getattr(next(revisions, 0), "value", 0))


def _repeats(source: Source, model: ast.ClassDef, code: CodeType) -> Iterator[Problem]:
    first_line = min([model.lineno, *(node.lineno for node in model.decorator_list)])
    bodies = [c for c in _nested(code) if (c.co_name, c.co_firstlineno) == (model.name, first_line)]
    rows = list(_table(model) if _setting(model, "blocks") else _table(source.tree))
    for message in repeated_blocks(bodies, rows):
        yield source.problem(0, message.removeprefix(f"{source.file}: "))


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _lost_words(source: Source) -> Iterator[Problem]:
    is_first_format = getattr(_setting(source.tree, "runtime_format"), "value", FORMAT) == 1
    functions = [node for node in ast.walk(source.tree) if isinstance(node, ast.FunctionDef)]
    plain = {f.name for f in functions if not any(map(_is_yield, _own_nodes(f)))}
    generators = {function.name for function in functions} - plain
    is_plain = _is_plain(source.tree)
    tolerated = []
    for function in functions:
        transactions = {"xact", *_transaction_arguments(function)}
        for request in _unawaited_requests(function) if is_plain else ():
            message = "this request is never yielded: the process would not wait for its turn"
            yield source.problem(request.lineno, message)
        for call in _dropped_calls(function):
            assert isinstance(call.func, ast.Attribute)
            name, owner = call.func.attr, ast.unparse(call.func.value)
            is_block = owner.removeprefix("self.") in transactions
            if is_block and name in ENDING:
                cause = "`return` is missing before {}: the method would go on without it"
            elif (is_block and _waits(call)) or (name, owner[-3:]) == ("timeout", "env"):
                cause = "`yield` is missing before {}: the transaction would not wait"
            elif is_block and _changes(call) and is_first_format:
                tolerated.append(call.lineno)
                continue
            elif is_block and _changes(call):
                cause = "`yield` is missing before {}: a waiting transaction could miss the change"
            elif is_plain and (name in _PLAIN_WAITING or (owner, name) == ("self", "timeout")):
                cause = "`yield` is missing before {}: the process would not wait"
            elif owner == "self" and name in generators | (_PLAIN_STEPS if is_plain else set()):
                cause = "`yield from` is missing before {}: its body would not run"
            else:
                continue
            yield source.problem(call.lineno, cause.format(f"{owner}.{name}()"))
    if tolerated:
        message = (
            f"format 1 has no `yield` on {len(tolerated)} lines like this one; add it where an "
            "edit makes a transaction wait for the change"
        )
        yield source.problem(min(tolerated), message, fatal=False)


def _is_plain(tree: ast.Module) -> bool:
    bases = (base for node in ast.walk(tree) for base in getattr(node, "bases", ()))
    return any(ast.unparse(base).endswith("plain.Model") for base in bases)


def _unawaited_requests(function: ast.FunctionDef) -> Iterator[ast.expr]:
    """Those of `with` statements that do not mention them again."""
    for node in _own_nodes(function):
        for item in node.items if isinstance(node, ast.With) else ():
            call, name = item.context_expr, getattr(item.optional_vars, "id", None)
            if isinstance(call, ast.Call) and method_name(call) == "request":
                names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
                if not any(each.id == name and isinstance(each.ctx, ast.Load) for each in names):
                    yield call


def _waits(call: ast.Call) -> bool:
    buffers = any(k.arg == "buffer" and getattr(k.value, "value", True) for k in call.keywords)
    return method_name(call) in WAITING or buffers


def _changes(call: ast.Call) -> bool:
    """A parameter is the transaction's own, so nobody waits for a change of it."""
    if method_name(call) not in ("add", "subtract"):
        return method_name(call) in CHANGING
    match call.args:
        case [ast.Attribute() | ast.Call(ast.Attribute(attr="savevalue")), *_]:
            return True
    return False


def _transaction_arguments(function: ast.FunctionDef) -> Iterator[str]:
    for argument in function.args.args:
        if argument.annotation and "Transaction" in ast.unparse(argument.annotation):
            yield argument.arg


def _is_yield(node: ast.AST) -> bool:
    return isinstance(node, ast.Yield | ast.YieldFrom)


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """Without those of the functions inside it."""
    stack = list(ast.iter_child_nodes(function))
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, _FUNCTIONS):
            stack += ast.iter_child_nodes(node)


def _dropped_calls(function: ast.FunctionDef) -> Iterator[ast.Call]:
    """The calls of methods whose results cannot reach the scheduler."""
    nodes = list(_own_nodes(function))
    handed_on = {
        inner.id
        for node in nodes
        if _is_yield(node) or isinstance(node, ast.Return)
        for inner in ast.walk(node)
        if isinstance(inner, ast.Name)
    }
    for node in nodes:
        match node:
            case ast.Expr(ast.Call() as call) if method_name(call):
                yield call
            case ast.Expr(ast.Yield(ast.Call() as call)) if method_name(call) in ENDING:
                yield call
            case (
                ast.If(ast.Call() as call)
                | ast.While(ast.Call() as call)
                | ast.UnaryOp(ast.Not(), ast.Call() as call)
            ) if method_name(call) in WAITING:
                yield call
            case ast.Assign([ast.Name(target)], ast.Call() as call):
                if method_name(call) in WAITING and target not in handed_on:
                    yield call
