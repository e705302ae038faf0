"""The slips of an edit that show in the text: a lost word, a pasted `at=`, a misplaced function."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from simpy_gpss import Block
from simpy_gpss.core.build import FORMAT
from simpy_gpss.exact.block_calls import VERBS, FileCalls, NumberCheck, in_order

from ..problems import Line, Problem
from .source import PythonName, PythonSource, method_name, read_source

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
_TAKE_FUNCTIONS = {
    "wait_until": (0,),
    "transfer_both": (0, 1),
    **dict.fromkeys(("transfer", "subroutine", "generate"), (0,)),
    **dict.fromkeys(("split", "unlink", "displace"), (1,)),
}
"""By block, the places of the operands that are functions."""
_FUNCTION_KEYWORDS = frozenset(
    "to where least most route descending unless_idle victim_to owner_to "  # noqa: SIM905
    "preempted_to waiting_to".split()
)
_STATES = ("value", "free", "busy", "full", "empty", "available", "content", "remaining")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def check_python(name: PythonName) -> tuple[str, int, list[Problem]]:
    """The dialect, the number of blocks and the problems.

    Nothing of the file is run. Raises DeckError if it is no Python.
    """
    source, _ = read_source(name.path)
    classes = [node for node in ast.walk(source.tree) if isinstance(node, ast.ClassDef)]
    chosen = [node for node in classes if name.class_name in ("", node.name)]
    if not any(node.bases for node in chosen):
        message = (
            f"this file defines no model class {name.class_name}".rstrip()
            + "; give a translated model"
        )
        return "", 0, [Problem(Line(str(name.path), 0), message)]
    problems = [*_lost_words(source), *_Mixups(source).problems(), *_repeats(source, chosen)]
    dialect = getattr(_setting(source.tree, "dialect"), "attr", "").lower()
    blocks = len({row.number for node in chosen for row in _table(node)})
    return dialect, blocks, sorted(problems, key=lambda problem: problem.line.number)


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


def _repeats(source: PythonSource, models: list[ast.ClassDef]) -> Iterator[Problem]:
    in_file = FileCalls(source.tree, source.file)
    for model in models:
        check = NumberCheck(list(_table(model if _setting(model, "blocks") else source.tree)))
        methods = (in_file.key(node) for node in model.body if isinstance(node, ast.FunctionDef))
        for call in in_order(in_file.calls_of(methods)):
            if objection := check.objection(call):
                yield source.problem(0, objection.removeprefix(f"{source.file}: "))


class _Mixups:
    """A function or a generator where a value is due, and the other way round."""

    def __init__(self, source: PythonSource) -> None:
        self._source = source
        nodes = list(ast.walk(source.tree))
        self._functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        attributes = {
            n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
        }
        attributes |= {function.name for function in self._functions if function.decorator_list}
        self._methods = {function.name for function in self._functions} - attributes
        self._generators = self._methods - {f.name for f in self._functions if not _yields(f)}

    def problems(self) -> Iterator[Problem]:
        for function in self._functions:
            transactions = _transactions(function)
            is_flow = _yields(function) and any(a.arg in transactions for a in function.args.args)
            for node in _own_nodes(function):
                for cause in self._causes(node, transactions, is_flow):
                    yield self._source.problem(getattr(node, "lineno", 0), cause)

    def _causes(self, node: ast.AST, transactions: set[str], is_flow: bool) -> Iterator[str]:
        def block(part: ast.AST) -> str:
            if not isinstance(part, ast.Call) or not isinstance(part.func, ast.Attribute):
                return ""
            owner, name = ast.unparse(part.func.value), part.func.attr
            is_source = (owner, name) == ("self", "generate")
            is_called = owner.removeprefix("self.") in transactions and name in VERBS
            return name if is_source or is_called else ""

        match node:
            case ast.Yield(ast.expr() as value) if self._is_function(value):
                yield f"`{ast.unparse(value)}` is yielded; to go on in a method, `return` it"
            case ast.Yield(ast.Attribute(ast.Name(owner), name)) if owner in transactions:
                yield (
                    f"`{owner}.{name}` is yielded, which is no call of a block; "
                    "call it, or remove the `yield`"
                )
            case ast.Yield(ast.Call(args=[_, *_]) as call) if block(call) == "transfer":
                yield "a transfer to a method is yielded; `return` it"
            case ast.Yield(ast.expr() as value) if self._is_generator(value):
                yield f"`{ast.unparse(value)}` is yielded; `yield from` runs it"
            case ast.Yield(ast.Compare() as value) if is_flow:
                yield f"a comparison is yielded; write `xact.wait_until(lambda: {ast.unparse(value)})`"
            case ast.Return(ast.expr() as value) if is_flow and self._is_generator(value):
                yield f"`{ast.unparse(value)}` is returned; to go on in a method, return it uncalled"
            case ast.Return(ast.expr() as value) if block(value) in WAITING:
                yield f"`{block(value)}` is returned, but can wait; `yield` it"
            case ast.BinOp(left, ast.BitOr() | ast.BitAnd(), right) if (
                block(left) in WAITING or block(right) in WAITING
            ):
                yield "a block cannot be combined with `|` or `&`; to give up, pass it within="
            case ast.Call(args=operands, keywords=keywords) if name := block(node):
                for place, operand in enumerate(operands):
                    yield from self._misfit(name, operand, place in _TAKE_FUNCTIONS.get(name, ()))
                for keyword in keywords:
                    if keyword.arg in _FUNCTION_KEYWORDS:
                        yield from self._misfit(name, keyword.value, True)

    def _misfit(self, block: str, operand: ast.expr, is_function_due: bool) -> Iterator[str]:
        text = ast.unparse(operand)
        is_lazy = self._is_function(operand) or self._is_generator(operand)
        if is_function_due and (_is_value(operand) or self._is_generator(operand)):
            yield (
                f"`{block}` needs a function here, not the value of `{text}`; "
                "pass a `lambda`, or a method uncalled"
            )
        elif is_function_due and isinstance(operand, ast.Lambda):
            if block in WAITING and self._is_function(operand.body):
                yield f"`{text}` gives a function, which would always count as true; call it"
        elif not is_function_due and block != "generate" and is_lazy:
            yield (
                f"`{block}` needs a value here, and `{text}` is a function or a generator; "
                "pass its result"
            )

    def _is_function(self, node: ast.expr) -> bool:
        match node:
            case ast.Attribute(ast.Name("self"), name):
                return name in self._methods
        return isinstance(node, ast.Lambda)

    def _is_generator(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(ast.Name("self"), name)):
                return name in self._generators
        return isinstance(node, ast.GeneratorExp)


def _is_value(node: ast.expr) -> bool:
    match node:
        case ast.Attribute(ast.Attribute() | ast.Call(), name):
            return name in _STATES
        case ast.BoolOp(values=values):
            return any(map(_is_value, values))
        case ast.Constant(value):
            return value is not None
    return isinstance(node, ast.Compare | ast.UnaryOp | ast.BinOp)


def _lost_words(source: PythonSource) -> Iterator[Problem]:
    is_first_format = getattr(_setting(source.tree, "runtime_format"), "value", FORMAT) == 1
    functions = [node for node in ast.walk(source.tree) if isinstance(node, ast.FunctionDef)]
    plain = {f.name for f in functions if not _yields(f)}
    generators = {function.name for function in functions} - plain
    bases = (base for node in ast.walk(source.tree) for base in getattr(node, "bases", ()))
    is_plain = any(ast.unparse(base).endswith("plain.Model") for base in bases)
    tolerated = []
    for function in functions:
        transactions = _transactions(function)
        for request in _unawaited_requests(function) if is_plain else ():
            message = (
                "this request is never yielded: the process would not wait for its turn; "
                "`yield` it inside the `with`"
            )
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


def _unawaited_requests(function: ast.FunctionDef) -> Iterator[ast.expr]:
    """The requests of `with` statements that do not mention them again."""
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


def _transactions(function: ast.FunctionDef) -> set[str]:
    """The names that stand for a transaction in it."""
    annotated = {a.arg: ast.unparse(a.annotation) for a in function.args.args if a.annotation}
    return {"xact", *(name for name, kind in annotated.items() if "Transaction" in kind)}


def _is_yield(node: ast.AST) -> bool:
    return isinstance(node, ast.Yield | ast.YieldFrom)


def _yields(function: ast.FunctionDef) -> bool:
    return any(map(_is_yield, _own_nodes(function)))


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """A function's nodes, without those of the functions inside it."""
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
