"""Recovering choices, loops and methods from jumps.

A method is the dominator tree under its head. Where Python cannot say a jump with `break`,
`continue` or the end of a branch, the jump's target becomes a head and the work is repeated.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from .analysis import Analysis
from .graph import Break, Choice, Continue, GoTo, Part, Perform, Repeat, Vertex

MAX_DEPTH = 6
MAX_ROUNDS = 12


@dataclass(frozen=True)
class Context:
    follow: int | None = None
    """The node that is reached by running off the end."""
    header: int | None = None
    exit: int | None = None
    depth: int = 0


def structure(
    nodes: Mapping[int, Vertex],
    entries: set[int],
    loops_start_methods: bool = True,
    orderly_depth: int = 2,
) -> dict[int, list[Part]]:
    """The body of each method, by its first node.

    Down to `orderly_depth`, branches keep the deck's order; below it, the shorter one is nested.
    """
    heads = set(entries)
    for round_number in range(len(nodes) + 2):
        analysis = Analysis(nodes, heads)
        wanted = analysis.tangled or _awkward_loops(analysis, loops_start_methods)
        if round_number == MAX_ROUNDS:
            wanted |= {n for n in nodes if len(analysis.forward[n]) > 1}
            wanted |= set(analysis.latches)
        if wanted <= heads:
            builder = _Builder(analysis, orderly_depth)
            bodies = builder.build()
            if not (wanted := builder.wanted):
                return bodies
        heads |= wanted
    raise AssertionError("each round adds a head")


def _awkward_loops(analysis: Analysis, outermost: bool) -> set[int]:
    """Outermost loops, which a caller may want to enter, and loops that nest too deep."""

    def is_counted(latch: int) -> bool:
        return analysis.nodes[latch].is_counted()

    return {
        header
        for header, latches in analysis.latches.items()
        if (outermost and header not in analysis.outer_loop and not all(map(is_counted, latches)))
        or len(analysis.loops_around(header, MAX_DEPTH)) == MAX_DEPTH
    }


class _Builder:
    def __init__(self, analysis: Analysis, orderly_depth: int) -> None:
        self.analysis = analysis
        self._orderly_depth = orderly_depth
        self.wanted: set[int] = set()
        self.unbuilt = sorted(analysis.heads, reverse=True)
        self.joins: dict[int, list[int]] = defaultdict(list)
        """By node, the joins that follow its branches."""
        self.exits: dict[int, list[int]] = defaultdict(list)
        """By loop header, the nodes that follow the loop."""
        self._open_loops: set[int] = set()
        self._broken_loops: set[int] = set()
        self._place_nodes()
        self.placed = {n for group in (self.joins, self.exits) for ns in group.values() for n in ns}

    def _place_nodes(self) -> None:
        analysis = self.analysis
        lone_exits: dict[int, list[int]] = defaultdict(list)
        for node in analysis.order:
            if node in analysis.heads:
                continue
            parent = analysis.dominator[node]
            inside = analysis.loops_around(node, MAX_DEPTH)
            left = [h for h in analysis.loops_around(parent, MAX_DEPTH) if h not in inside]
            if len(analysis.forward[node]) > 1:
                (self.exits[left[-1]] if left else self.joins[parent]).append(node)
            elif len(left) == 1:
                lone_exits[left[0]].append(node)
        for header, candidates in lone_exits.items():
            if header not in self.exits:
                self.exits[header] = [max(candidates, key=lambda n: (analysis.size[n], -n))]

    def build(self) -> dict[int, list[Part]]:
        bodies: dict[int, list[Part]] = {}
        while self.unbuilt:
            head = self.unbuilt.pop()
            bodies[head] = []
            self._sequence([head], Context(), bodies[head])
        return dict(sorted(bodies.items()))

    def _sequence(self, starts: list[int], context: Context, out: list[Part]) -> bool:
        """Emit subtrees one after another. True if control can run off the end."""
        upcoming = starts[::-1]
        falls = True
        while upcoming:
            node = upcoming.pop()
            is_loop = node in self.analysis.latches and node != context.header
            upcoming += reversed(self.exits[node] if is_loop else self.joins[node])
            here = replace(context, follow=upcoming[-1]) if upcoming else context
            if is_loop:
                falls = self._loop(node, here, out)
                continue
            target, falls = self._node(node, here, out)
            if self._is_inline(target):
                upcoming.append(target)  # type: ignore[arg-type]
            elif target is not None:
                falls = self._jump(target, here, out)
        return falls

    def _is_inline(self, target: object) -> bool:
        """Whether a node's code goes where its only jump is."""
        return (
            isinstance(target, int)
            and target not in self.analysis.heads
            and target not in self.placed
            and target not in self.wanted
            and target not in self._open_loops
        )

    def _loop(self, header: int, context: Context, out: list[Part]) -> bool:
        body: list[Part] = []
        self._open_loops.add(header)
        inner = Context(header, header, context.follow, context.depth + 1)
        self._sequence([header], inner, body)
        out.append(Repeat(body))
        return header in self._broken_loops

    def _jump(self, target: object, context: Context, out: list[Part]) -> bool:
        if not isinstance(target, int):
            out.append(GoTo(target))
        elif target == context.follow:
            return True
        elif target == context.header:
            out.append(Continue())
        elif target == context.exit and context.header is not None:
            self._broken_loops.add(context.header)
            out.append(Break())
        else:
            if target not in self.analysis.heads:
                self.wanted.add(target)
            out.append(GoTo(target))
        return False

    def _node(self, number: int, context: Context, out: list[Part]) -> tuple[object, bool]:
        """Emit one node. Returns where its code goes on, or else whether it runs off the end."""
        targets = self.analysis.nodes[number].targets()
        if len(targets) == 2:
            return self._branch(number, context, out)
        out.append(Perform(number))
        return next(iter(targets), None), False

    def _branch(self, number: int, context: Context, out: list[Part]) -> tuple[object, bool]:
        first, second = self.analysis.nodes[number].targets()
        is_negated = self._nesting_cost(second, context) < self._nesting_cost(first, context)
        if is_negated:
            first, second = second, first
        then, falls = self._arm(first, context)
        if not falls:
            out.append(Choice(number, is_negated, then))
            return second, False
        otherwise, _ = self._arm(second, context)
        if not then:
            is_negated, then, otherwise = not is_negated, otherwise, []
        out.append(Choice(number, is_negated, then, otherwise))
        return None, True

    def _nesting_cost(self, target: object, context: Context) -> tuple[int, int]:
        """The arm for which this is lower goes inside the `if`."""
        if target == context.follow:
            return (2, 0)
        if not isinstance(target, int) or not self._is_inline(target):
            return (0, 0)
        return (1, target if context.depth < self._orderly_depth else self.analysis.size[target])

    def _arm(self, target: object, context: Context) -> tuple[list[Part], bool]:
        out: list[Part] = []
        if isinstance(target, int) and self._is_inline(target):
            if context.depth < MAX_DEPTH:
                return out, self._sequence([target], replace(context, depth=context.depth + 1), out)
            self.wanted.add(target)
            self.unbuilt.append(target)  # look into it in this round, to need fewer rounds
        return out, self._jump(target, context, out)
