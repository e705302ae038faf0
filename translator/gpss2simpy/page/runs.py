"""The figures of each START, of which the page shows one at a time."""

from __future__ import annotations

from simpy_gpss import Results

MOST_RUNS = 12


class Runs:
    """It keeps the first few and the last, since a loop may hold a START."""

    def __init__(self) -> None:
        self.kept: dict[int, Results] = {}
        self.count = 0

    def add(self, results: Results) -> None:
        if self.count >= MOST_RUNS:
            del self.kept[self.count]
        self.count += 1
        self.kept[self.count] = results

    def end_with(self, results: Results) -> None:
        """The final figures take the place of the last START's, unless the model has moved on."""
        last = self.kept.get(self.count)
        if last and (last.start_time, last.clock) == (results.start_time, results.clock):
            self.kept[self.count] = results
        else:
            self.add(results)
