"""The parameters that recorded arrivals can bring, as arguments of a source's method."""

from __future__ import annotations

from simpy_gpss.model.recorded import PRIORITY

from ...checking.references import Use
from ...flow.unset import is_ever_set
from ...python.code import call, literal
from ...python.statements import Item
from ...syntax import nodes
from ..expressions import FLOW
from ..recorded import arrival_parameters, column
from .expressions import PlainExpressions

UNSET = "plain.UNSET"


class Arguments:
    def __init__(self, expressions: PlainExpressions) -> None:
        self._expressions, self._program = expressions, expressions.program
        self._unset = expressions.subjects.unset
        uses = [use for each in self._unset.values() for use in each]
        self._keys = {self._key(use) for use in uses} - {None}
        is_strict = not self._program.dialect.parameters_start_at_zero
        self._never_set = {
            self._key(use) for use in uses if is_strict and not is_ever_set(self._program, use)
        }
        self.taken: dict[int, set[str]] = {}
        """By a GENERATE's number, the variables that its method takes."""

    def _key(self, use: Use) -> str | None:
        """A parameter's `Variable.key`; None if a run or a parameter of the model decides it."""
        if (key := self._expressions.subjects.key(use.node)) is None:
            return None
        node = nodes.Number(key) if isinstance(key, int) else use.node
        return self._expressions.parameter(node, FLOW, use.family or "P")

    def among(self, variables: set[str]) -> set[str]:
        """Those of the variables that a recorded arrival may bring."""
        return {name for name in variables if self._expressions.variables[name].key in self._keys}

    def is_never_set(self, name: str) -> bool:
        """Whether reading it must stop a run that has no recorded arrivals."""
        return self._expressions.variables[name].key in self._never_set

    def default(self, name: str) -> str:
        return UNSET if self.is_never_set(name) else "0"

    def statement(self) -> list[Item]:
        """The class attribute `arrival_parameters`."""
        columns, variables = {}, self._expressions.variables
        for block in (block for block in self._program.blocks if block.verb.creates):
            names = {variables[name].key: name for name in self.taken.get(block.number, ())}
            columns[block] = [
                column(self._expressions, use, key, names.get(key or "", ""))
                for use in self._unset.get(block, ())
                if (key := self._key(use)) is not None or self._program.key(use.node) is None
            ]
            if not isinstance(block.get("priority"), nodes.Number | None):
                columns[block].append(call("RecordedColumn", literal(PRIORITY)))
        return arrival_parameters(columns)
