"""Dominators and loops of the block graph, cut into methods at its heads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

from .graph import Vertex, successors

ROOT = 0


class Analysis:
    """Adds to `heads` each node that several methods share, or that nothing leads to.

    `tangled` gets the entries of loops with several ways in, which must become heads too.
    """

    def __init__(self, nodes: Mapping[int, Vertex], heads: set[int]) -> None:
        self.nodes = nodes
        self.heads = heads
        self.tangled: set[int] = set()
        self.order = self._reverse_postorder()
        self.rank = {node: rank for rank, node in enumerate(self.order)}
        self.forward: dict[int, list[int]] = defaultdict(list)
        """Predecessors, but for those that close a loop or jump to a head."""
        self.latches: dict[int, list[int]] = defaultdict(list)
        self.dominator = {ROOT: ROOT}
        self._depth = {ROOT: 0}
        self._skip = {ROOT: ROOT}
        self._find_dominators()
        self.size = dict.fromkeys(self.dominator, 1)
        for node in reversed(self.order):
            self.size[self.dominator[node]] += self.size[node]
        self.loop: dict[int, int] = {}
        """The header of the innermost loop around a node; a header has its own."""
        self.outer_loop: dict[int, int] = {}
        self._find_loops()

    def _reverse_postorder(self) -> list[int]:
        seen, finished = set(self.heads), []
        unreached = (node for node in self.nodes if node not in seen)
        for start in chain(sorted(self.heads), unreached):
            self.heads.add(start)
            seen.add(start)
            stack = [(start, self._ways_out(start))]
            while stack:
                ways = stack[-1][1]
                if not ways:
                    finished.append(stack.pop()[0])
                elif (successor := ways.pop()) not in seen:
                    seen.add(successor)
                    stack.append((successor, self._ways_out(successor)))
        return finished[::-1]

    def _ways_out(self, node: int) -> list[int]:
        return sorted(successors(self.nodes[node]))

    def _find_dominators(self) -> None:
        backward = []
        for node in self.order:
            parent = ROOT if node in self.heads else self._common_dominator(self.forward[node])
            if parent == ROOT:
                self.heads.add(node)
            self._attach(node, parent)
            for successor in successors(self.nodes[node]):
                if self.rank[successor] <= self.rank[node]:
                    backward.append((node, successor))
                else:
                    self.forward[successor].append(node)
        for node, successor in backward:
            if self._common_dominator([node, successor]) == successor:
                self.latches[successor].append(node)
            elif successor not in self.heads:
                self.tangled.add(successor)

    def _attach(self, node: int, parent: int) -> None:
        """Skew-binary skip pointers, which find a common ancestor in logarithmic time."""
        depth, skip = self._depth, self._skip
        self.dominator[node] = parent
        depth[node] = depth[parent] + 1
        far = skip[parent]
        even = depth[parent] - depth[far] == depth[far] - depth[skip[far]]
        skip[node] = skip[far] if even else parent

    def _common_dominator(self, nodes: Iterable[int]) -> int:
        depth, skip, parent = self._depth, self._skip, self.dominator
        common, *others = nodes
        for other in others:
            if depth[common] < depth[other]:
                common, other = other, common
            while depth[common] > depth[other]:
                common = skip[common] if depth[skip[common]] >= depth[other] else parent[common]
            while common != other:
                step = skip if skip[common] != skip[other] else parent
                common, other = step[common], step[other]
        return common

    def _find_loops(self) -> None:
        if self.tangled:
            return
        top: dict[int, int] = {}  # toward the outermost loop found so far

        def outermost(node: int) -> int:
            path = []
            while node in top:
                path.append(node)
                node = top[node]
            top.update(dict.fromkeys(path, node))
            return node

        for header in sorted(self.latches, key=self.rank.__getitem__, reverse=True):
            self.loop[header] = header
            stack = list(self.latches[header])
            while stack:
                if (node := outermost(stack.pop())) != header:
                    (self.outer_loop if node in self.latches else self.loop)[node] = header
                    top[node] = header
                    stack += self.forward[node]

    def loops_around(self, node: int, most: int) -> list[int]:
        """The headers of the loops around a node, innermost first."""
        headers: list[int] = []
        header = self.loop.get(node)
        while header is not None and len(headers) < most:
            headers.append(header)
            header = self.outer_loop.get(header)
        return headers
