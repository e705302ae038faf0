"""Where a computed jump can lead. Each such block must start a method."""

from __future__ import annotations

from collections import defaultdict
from itertools import product

from simpy_gpss.core.arithmetic import whole

from ..checking.program import Instruction, Key, Program
from ..language.kinds import Kind
from ..language.snas import CLASSES
from ..language.verbs import Role
from ..syntax import nodes
from ..syntax.nodes import Expression

Values = frozenset[float] | None
"""None stands for any value."""
_MOST_COMBINATIONS = 10_000
_MOST_STEPS = 40
_ONLY_READS_PARAMETER = ("TRANSFER", "UNLINK", "INDEX", "SCAN", "REMOVE")


class Targets:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._known: dict[Expression, Values] = {}
        self._open: set[Expression] = set()
        self._stores: dict[tuple[str, Key | None], list[Expression | None]] = defaultdict(list)
        """What is stored in each parameter and savevalue; None where it is computed."""
        for instruction in (*program.all_blocks(), *program.all_commands()):
            self._note_stores(instruction)

    def blocks(self, node: Expression) -> list[int]:
        count = len(self.program.blocks)
        values = self._values(node)
        numbers = range(1, count + 1) if values is None else sorted(map(whole, values))
        return [number for number in numbers if 1 <= number <= count]

    def _key(self, node: Expression) -> Key | None:
        key = self.program.key(node)
        return None if isinstance(key, str) and self.program.is_user_variable(key) else key

    def _note_stores(self, instruction: Instruction) -> None:
        name, plain = instruction.name, not instruction.sign and "function" not in instruction
        if name in ("ASSIGN", "SAVEVALUE"):
            kind = "parameter" if name == "ASSIGN" else "savevalue"
            self._store(kind, instruction[kind], instruction["value"] if plain else None)
        elif instruction.keyword("mode") == "SBR":
            self._store("parameter", instruction["parameter"], nodes.Number(instruction.number))
        elif name in ("INITIAL", "LET", "BLET"):
            target = instruction.get("target")
            if isinstance(target, nodes.Sna) and target.of is not None:
                value = instruction.get("value") or nodes.Number(1)
                self._store(CLASSES[target.family].entity, target.of, value)
        elif name == "INDEX":
            self._store("parameter", nodes.Number(1), None)
        elif name not in _ONLY_READS_PARAMETER or name == "SCAN":
            for operand in instruction.verb.operands:
                if operand.role is Role.PARAMETER and operand.name in instruction:
                    self._store("parameter", instruction[operand.name], None)

    def _store(self, kind: str, where: Expression, value: Expression | None) -> None:
        self._stores[kind, self._key(where)].append(value)

    def _values(self, node: Expression | None) -> Values:
        if node is None or node in self._open or len(self._open) > _MOST_STEPS:
            return None
        if node not in self._known:
            self._open.add(node)
            self._known[node] = self._compute(node)
            self._open.discard(node)
        return self._known[node]

    def _compute(self, node: Expression) -> Values:
        match node:
            case nodes.Number(value):
                return frozenset([value])
            case nodes.Name(name) if name in self.program.labels:
                return frozenset([self.program.labels[name]])
            case nodes.Name(name) if not self.program.is_user_variable(name):
                return frozenset()
            case nodes.Group(inner):
                return self._values(inner)
            case nodes.Binary("+" | "-" | "*" as operator, left, right):
                firsts, seconds = self._values(left), self._values(right)
                if (
                    firsts is None
                    or seconds is None
                    or len(firsts) * len(seconds) > _MOST_COMBINATIONS
                ):
                    return None
                pairs = product(firsts, seconds)
                values = frozenset({"+": a + b, "-": a - b, "*": a * b}[operator] for a, b in pairs)
                return values if all(abs(value) < 1e15 for value in values) else None
            case nodes.Sna(family, of) if of is not None and family != "MP":
                return self._read(CLASSES[family].entity, self._key(of))
        return None

    def _read(self, kind: str, key: Key | None) -> Values:
        sources: list[Expression | None] = [None]
        if kind in ("parameter", "savevalue") and key is not None:
            # The 0 is a savevalue that was never set; with no store at all, the caller sets it.
            stored = self._stores[kind, key] + self._stores[kind, None]
            sources = [*stored, nodes.Number(0)] if stored else [None]
        elif kind in ("function", "variable") and key is not None:
            sources = []
            for definition in self.program.defining(kind, key):
                is_curve = definition.keyword("shape") == "C" or definition.verb.holds is Kind.TRUTH
                ys = [y for _, y in definition.points] or [definition["formula"]]
                sources += [None] if is_curve else ys
        found = [self._values(source) for source in sources]
        return None if None in found else frozenset().union(*found)  # type: ignore[arg-type]
