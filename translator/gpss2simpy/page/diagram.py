"""The block diagram: one column in the deck's order, and jumps beside it."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import NamedTuple

from simpy_gpss import Results
from simpy_gpss.core import Row
from simpy_gpss.core.strings import printable

from ..checking.program import Instruction, Program
from ..checking.successors import falls_through, jumps_of
from ..problems import Line
from ..syntax.nodes import Sna

PITCH, HEIGHT, GAP = 34, 22, 16
_LANES, _LANE_WIDTH = 14, 8


class DiagramBlock(NamedTuple):
    """A block before it has a place on the page."""

    at: int
    """The block's number in the recording."""
    label: str
    caption: str
    row: Row
    falls_through: bool
    link: str
    entity: str
    """The block's first operand."""


class Box(NamedTuple):
    block: DiagramBlock
    top: int
    mean: float
    bar: float
    """The block's mean content as a share of the fullest block's."""

    @property
    def label(self) -> str:
        return _shortened(self.block.label, 12)

    @property
    def caption(self) -> str:
        return _shortened(self.block.caption, 30)


class JumpArrow(NamedTuple):
    start: int
    end: int
    reach: int


class Diagram(NamedTuple):
    boxes: list[Box]
    jumps: list[JumpArrow]
    height: int
    margin: int
    """The room for the jumps."""


def _as_run(program: Program, results: Results) -> Program:
    """A run that is cut short may not have come to the deck's last changes of blocks."""
    ran = [(row["verb"], row["line"]) for row in results.rows["blocks"]]
    return next(
        revision
        for revision in program.as_reported()
        if [(block.name, block.source.line.number) for block in revision.blocks] == ran
    )


def draw(program: Program, results: Results, ids: dict[Line, str]) -> Diagram:
    places = {b.source: b.number for b in program.all_blocks()}
    program = _as_run(program, results)
    steps = []
    for block, row in zip(program.blocks, results.rows["blocks"], strict=True):
        at, following = places[block.source], program.block(block.number + 1)
        goes_on = following is not None and following.name != "GENERATE" and _goes_on(block)
        link = ids.get(block.source.line, "")
        label, entity = block.source.label, "".join(f.text for f in block.source.fields[:1])
        steps.append(DiagramBlock(at, label, _caption(block), row, goes_on, link, entity))
    jumps = {
        (block.number - 1, target - 1)
        for block in program.blocks
        for target in (*jumps_of(block, program), *_function_targets(block, program))
        if target and program.block(target) and (target != block.number + 1 or not _goes_on(block))
    }
    return lay_out(steps, jumps, results)


def _goes_on(block: Instruction) -> bool:
    is_computed = block.verb.transfers and block.keyword("mode") in ("FN", "P")
    return falls_through(block) and not is_computed


def _function_targets(block: Instruction, program: Program) -> list[int]:
    """The blocks among the values of the function in `TRANSFER FN,Way` or `TRANSFER ,FN$Way`."""
    if not block.verb.transfers:
        return []
    ways = (block.get("b"), block.get("c"))
    named = [
        block.get("function"),
        *(w.of for w in ways if isinstance(w, Sna) and w.family == "FN"),
    ]
    offset = program.constant(block["offset"]) if "offset" in block else 0
    return [
        target + int(offset)
        for name in named
        if name is not None and offset is not None and (key := program.key(name)) is not None
        for function in program.defining("function", key)
        for _, value in function.points
        if (target := program.target(value, block)) is not None
    ]


def lay_out(steps: list[DiagramBlock], ways: set[tuple[int, int]], results: Results) -> Diagram:
    """`ways` are the jumps, as indices of steps."""
    assert results.history is not None
    means = results.history.residents
    fullest = max([*means.values(), 1.0])
    boxes: list[Box] = []
    top = -GAP
    for step in steps:
        mean = means.get(step.at, 0)
        top += GAP * (step.row["verb"] == "GENERATE" or not boxes)
        boxes.append(Box(step, top, mean, mean / fullest))
        top += PITCH
    jumps = _in_lanes({(boxes[start].top, boxes[end].top) for start, end in ways})
    margin = max((jump.reach for jump in jumps), default=0) + 4
    return Diagram(boxes, jumps, max(top, 0), margin)


def _caption(block: Instruction) -> str:
    source = block.source
    operands = ",".join(field.text for field in source.fields)
    return " ".join(filter(None, (block.name, source.operator, operands)))


def _shortened(text: str, length: int) -> str:
    return printable(text if len(text) <= length else f"{text[: length - 1]}…")


def _in_lanes(spans: set[tuple[int, int]]) -> list[JumpArrow]:
    """Jumps that overlap run in different lanes, as long as there are lanes."""
    free, jumps = list(range(_LANES)), []
    taken: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: (min(span), max(span))):
        while taken and taken[0][0] < min(start, end):
            heappush(free, heappop(taken)[1])
        lane = heappop(free) if free else heappop(taken)[1]
        heappush(taken, (max(start, end), lane))
        jumps.append(
            JumpArrow(start + HEIGHT * 3 // 4, end + HEIGHT // 4, (lane + 2) * _LANE_WIDTH)
        )
    return jumps
