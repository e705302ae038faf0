"""Which place each block takes, where a later line can be inserted or can replace an earlier one.

The changes between two runs are one revision. A place has one number in all revisions.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from ..language.verbs import REVISE
from ..problems import Problems
from ..reading.statement import out_of_order
from .program import Instruction, Program


class Arrangement:
    def __init__(self, program: Program, problems: Problems) -> None:
        self._program = program
        self._problems = problems
        self._by_line = program.dialect.blocks_replaced_by == "line number"
        self._by_label = program.dialect.blocks_replaced_by == "label"
        self._numbers_ascend = True
        self._places: dict[Hashable, Instruction] = {}
        self._numbered: dict[float | None, Instruction] = {}
        self._revision = 0
        self._has_run = self._is_revising = self._follows_replacement = False

    def arrange(self, instructions: list[Instruction]) -> None:
        """Fill in the program's blocks, labels and commands."""
        self._numbers_ascend = not out_of_order(i.source for i in instructions if i.verb.is_block)
        for instruction in instructions:
            if instruction.verb.is_block:
                self._add_block(instruction)
            else:
                self._add_command(instruction)
        self._number_blocks()

    def _add_command(self, command: Instruction) -> None:
        self._program.commands.append(command)
        self._follows_replacement = False
        if command.verb.runs and self._places:
            self._has_run, self._is_revising = True, False
        if self._by_line and (block := self._numbered.get(command.source.line_number)):
            self._refuse(command, f"this would delete the block on {_line(block)}; renumber it")

    def _add_block(self, block: Instruction) -> None:
        place = self._place(block)
        earlier = self._places.get(place)
        if self._has_run and (earlier or self._by_line):
            block.revision = self._open_revision(block)
        if earlier and earlier.revision == block.revision:
            message = f"this replaces the block on {_line(earlier)}, which never runs"
            self._problems.note(block.line, message)
            block.replaces = earlier.replaces
        else:
            block.replaces = earlier
        if not earlier and not self._by_line:
            self._check_addition(block)
        self._follows_replacement = earlier is not None
        self._places[place] = block
        if block.source.line_number is not None:
            self._numbered[block.source.line_number] = block

    def _place(self, block: Instruction) -> Hashable:
        source = block.source
        if self._by_line:
            if source.numbered:
                return source.line_number
            if self._has_run or not self._numbers_ascend:
                self._refuse(block, "this block needs a line number to give it its place")
        elif self._by_label and source.label:
            return source.label if self._has_run or source.label not in self._places else block
        return block

    def _check_addition(self, block: Instruction) -> None:
        if self._follows_replacement:
            cause = "this block follows a replaced one, so its place is unclear"
            self._refuse(block, f"{cause}; give it the label of the block that it replaces")
        elif self._has_run and (earlier := self._numbered.get(block.source.line_number)):
            self._refuse(
                block,
                f"{_line(earlier)} has the same line number, but {self._program.dialect.title} "
                "would add this block, not replace that one; use --dialect pc, or renumber it",
            )

    def _open_revision(self, block: Instruction) -> int:
        if not self._is_revising:
            self._is_revising = True
            self._revision += 1
            source = replace(block.source, label="", comment="", above=[], fields=[])
            commands = self._program.commands
            # A CLEAR may schedule the first arrivals, which must be those of the new blocks.
            index = len(commands) - (commands[-1].verb.clears)
            commands.insert(index, Instruction(source, REVISE, revision=self._revision))
        return self._revision

    def _number_blocks(self) -> None:
        program = self._program
        program.blocks = list(self._places.values())
        if self._by_line and not self._numbers_ascend:
            program.blocks.sort(key=lambda block: block.source.line_number or 0)
        for number, latest in enumerate(program.blocks, start=1):
            for block in latest.versions():
                block.number = number
                if label := block.source.label:
                    self._label(label, block)

    def _label(self, label: str, block: Instruction) -> None:
        number = self._program.labels.setdefault(label, block.number)
        if number != block.number:
            versions = self._program.blocks[number - 1].versions()
            first = next(other for other in versions if other.source.label == label)
            self._refuse(
                block, f"the label {label} is already on {_line(first)}; rename one of them"
            )

    def _refuse(self, instruction: Instruction, message: str) -> None:
        self._problems.error(instruction.line, message)


def _line(block: Instruction) -> str:
    line = block.line
    return f"line {line.number}" + f" of {line.file}" * bool(line.within)
