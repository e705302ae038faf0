"""The changes of blocks between runs that cannot be made rightly."""

from __future__ import annotations

from itertools import pairwise

from ..language.verbs import COMPUTED_MODES, REVISE
from ..problems import PastLimit, Problems
from ..syntax.nodes import Name
from .program import Instruction, Program
from .references import uses_of
from .successors import asked_blocks, falls_through

MAX_REVISIONS = 100
_HOLDING = ("SEIZE", "ENTER", "PREEMPT", "ASSEMBLE", "GATHER", "MATCH", "LINK", "EXECUTE")
_APART = "make each run a deck of its own"


def check_revisions(program: Program, problems: Problems) -> None:
    revisions = [command for command in program.commands if command.verb is REVISE]
    if not revisions:
        return
    if len(revisions) > MAX_REVISIONS:
        message = f"blocks are changed between runs more than the limit of {MAX_REVISIONS} times"
        problems.error(revisions[MAX_REVISIONS].line, message, kind=PastLimit)
        return
    cleared = _check_commands(program, problems)
    asked, borrowed = asked_blocks(program), _borrowed_blocks(program)
    for block in program.all_blocks():
        if not block.revision:
            continue
        if block.number in asked or block.number in borrowed or None in borrowed:
            cause = "a TRANSFER BOTH or ALL, an EXECUTE or a MATCH may refer to it"
        else:
            cause = _against_generate(block, program)
        if cause:
            problems.error(block.line, f"this block cannot change between runs: {cause}; {_APART}")
        elif block.revision not in cleared and (cause := _against_waiting(block, program)):
            problems.error(block.line, f"this change needs a CLEAR before START: {cause}")
    _check_labels(program, len(revisions), problems)
    _check_block_numbers(program, problems)


def _check_commands(program: Program, problems: Problems) -> set[int]:
    """Returns the revisions whose first run begins without transactions."""
    jumps = any(map(program.control_label, program.commands))
    cleared: set[int] = set()
    waiting: Instruction | None = None
    is_empty, depth = True, 0
    for command in program.commands:
        depth += command.verb.nesting
        if command.verb is REVISE:
            waiting = command
            if depth or jumps:
                cause = "a block cannot be replaced inside DO or IF, or among labelled commands"
                problems.error(command.line, f"{cause}; move it out, or {_APART}")
        elif command.verb.clears:
            is_empty |= not depth or _runs_next(command, program)
        elif command.verb.runs:
            if waiting and is_empty:
                cleared.add(waiting.revision)
            waiting, is_empty = None, False
    if waiting:
        cleared.add(waiting.revision)
        problems.error(waiting.line, "no START follows this block; move it up, or add one")
    return cleared


def _runs_next(clear: Instruction, program: Program) -> bool:
    """Whether a run follows in the same branch or loop."""
    later = program.commands_after(clear)
    turns = (c for c in later if c.verb.runs or c.verb.nesting or c.name in ("ELSE", "ELSEIF"))
    return next((command.verb.runs for command in turns), False)


def _borrowed_blocks(program: Program) -> set[int | None]:
    operands = {"EXECUTE": "target", "MATCH": "conjugate"}
    return {
        program.target(block.get(operands[block.name]), block)
        for block in program.all_blocks()
        if block.name in operands
    }


def _against_generate(block: Instruction, program: Program) -> str:
    generates = block.verb.creates
    if block.replaces:
        differs = generates != block.replaces.verb.creates
        return "a GENERATE can only take the place of another" * differs
    for number in range(block.number - 1, 0, -1) if generates else ():
        versions = program.blocks[number - 1].versions()
        if any(falls_through(old) for old in versions if old.revision < block.revision):
            return "it would cut a segment in two"
        if not versions[0].revision:
            break
    return ""


def _against_waiting(block: Instruction, program: Program) -> str:
    """No source says what becomes of the transactions that are committed to the old blocks."""
    if block.replaces and block.verb.creates:
        return "the old GENERATE has already scheduled its next arrival"
    for number in range(block.number, len(program.blocks) + 1):
        if old := program.blocks[number - 1].as_of(block.revision - 1):
            waits = old.verb.has_condition and "exit" not in old
            if waits or old.name in _HOLDING or old.keyword("mode") in ("BOTH", "ALL"):
                return f"transactions may be waiting at {old.name} on line {old.line.number}"
            break
    return ""


def _check_labels(program: Program, last: int, problems: Problems) -> None:
    """A block may lead only to a label that stands in the same run."""
    for latest in program.blocks:
        versions = latest.versions()
        ends = [*(later.revision for later in versions[1:]), last + 1]
        for block, end in zip(versions, ends, strict=True):
            for use in uses_of(block):
                label = use.node.name if use.role == "block" and isinstance(use.node, Name) else ""
                target = program.block(program.labels.get(label, 0))
                if target and target.revision:
                    standing = map(target.as_of, range(block.revision, end))
                    if not all(other and other.source.label == label for other in standing):
                        cause = f"in one of the runs, no block has the label {label}"
                        problems.error(use.line, f"{cause}; add it before that run", use.column)


def _check_block_numbers(program: Program, problems: Problems) -> None:
    """An insertion shifts the numbers of the later blocks, so the model must not depend on them."""
    firsts = (block.versions()[0] for block in program.blocks)
    inserted = next((a for a, b in pairwise(firsts) if a.revision > b.revision), None)
    if inserted is None:
        return
    for instruction in (*program.all_blocks(), *program.commands):
        if _counts_blocks(instruction, program):
            problems.error(
                inserted.line,
                "this block cannot be inserted between runs: it shifts the block numbers, "
                f"on which line {instruction.line.number} depends; {_APART}",
            )
            return


def _counts_blocks(instruction: Instruction, program: Program) -> bool:
    if instruction.verb.transfers and instruction.keyword("mode") in COMPUTED_MODES:
        return True
    for use in uses_of(instruction):
        is_label = isinstance(use.node, Name) and use.node.name in program.labels
        if use.role in (("number", "value", "term") if is_label else ("block",)):
            return True
    return False
