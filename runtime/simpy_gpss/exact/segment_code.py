"""What the code of a GENERATE's transactions can do. A worker has bytecode, but no source."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from itertools import takewhile
from types import CodeType, FunctionType


def reachable_code(model_class: type, segment: object) -> list[CodeType]:
    """The segment's code, and that of the model's own methods that it names, and so on."""
    found = [code] if (code := getattr(segment, "__code__", None)) else []
    for code in found:
        methods = (getattr(model_class, name, None) for name in code.co_names)
        for method in methods:
            is_own = isinstance(method, FunctionType) and not method.__module__.startswith(_RUNTIME)
            if is_own and (inner := method.__code__) not in found:  # type: ignore[union-attr]
                found.append(inner)
    return found


_RUNTIME = "simpy_gpss."


def calls(codes: list[CodeType], name: str) -> Iterator[list[dis.Instruction]]:
    """For each call of a method of this name, the loads of its arguments."""
    for code in codes:
        steps = list(dis.get_instructions(code))
        for index, step in enumerate(steps):
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval == name:
                arguments = takewhile(lambda s: "CALL" not in s.opname, steps[index + 1 :])
                yield [s for s in arguments if s.opname.startswith(("LOAD_", "KW_NAMES"))]


def termination_step(codes: list[CodeType]) -> float:
    """The most by which they lower the termination count; a computed amount is taken as 1."""
    most = 0
    for loads in calls(codes, "terminate"):
        has_keywords = loads and (loads[-1].opname == "KW_NAMES" or type(loads[-1].argval) is tuple)
        if operands := loads[:-2] if has_keywords else loads:  # without `at`
            most = max(most, operands[0].argval if type(operands[0].argval) is int else 1)
    return most
