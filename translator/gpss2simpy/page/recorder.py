"""A stretch of a run for the page's replay: for each block entry, what has changed.

The state is a flat table, whose keys begin with their section: `clock`, `run`, `block 7`,
`chain future`, `entity queue LINE`, `xact 12`. A step's state is taken when the block's call has
returned, which is where STEP would pause. The recorder only looks, and schedules nothing.
"""

from __future__ import annotations

import base64
import json
import reprlib
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from simpy_gpss.core.errors import Stop
from simpy_gpss.core.strings import printable
from simpy_gpss.exact.engine import KernelEngine
from simpy_gpss.kernel.signals import END

from .whereabouts import Waiting, Whereabouts

_HEAD = 8  # transactions that are named of a chain or a block
_MOST_ENTITIES = 100  # of one kind
_MOST_PARAMETERS = 40
_MOST_REMARKS = 3  # after one entry
_LONGEST_TEXT = 100
_LEAST_ROOM, _ROOM_PER_STEP = 1_000_000, 200  # bytes, packed


class Replay(NamedTuple):
    packed: str
    """A line of JSON for each step, deflated, in base 64."""
    steps: int
    start: float
    ending: str
    """Why it is shorter than the run, if it is."""


class _Step(NamedTuple):
    transaction: int
    at: int
    sentences: list[str]
    changes: dict[str, object]


def _text(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return _text(f'"{value[:_LONGEST_TEXT]}"' if isinstance(value, str) else reprlib.repr(value))


def _facility(facility: Any) -> str:
    owner = facility.owner
    text = "free" if owner is None else f"held by {owner.number or 'a SimPy process'}"
    if facility.interrupted:
        victims = (str(victim.number) for victim, _ in facility.interrupted[: -_HEAD - 1 : -1])
        text += f"; {len(facility.interrupted)} preempted: {' '.join(victims)}"
    return text if facility.is_available else f"{text}; unavailable"


def _storage(storage: Any) -> str:
    text = f"{storage.occupancy.content} of {storage.capacity} in use"
    return text if storage.is_available else f"{text}; unavailable"


def _stored(read: Callable[[], object]) -> str:
    """The value of a savevalue or a cell, which stops a run if it is read before it has one."""
    try:
        return _shown(read())
    except Stop:
        return "UNSPECIFIED"


def _matrix(matrix: Any) -> str:
    """A matrix's first cells, row by row."""
    rows, columns = (*matrix.shape, 1, 1)[:2]

    def cell(row: int, column: int) -> str:
        return _stored(lambda: matrix[(row, column)[: len(matrix.shape)]])

    shown = (
        " ".join(cell(row + 1, column + 1) for column in range(min(columns, _HEAD)))
        for row in range(min(rows, _HEAD))
    )
    is_cut = max(rows, columns) > _HEAD or len(matrix.shape) > 2
    return " / ".join(shown) + is_cut * f" … of {' by '.join(map(str, matrix.shape))}"


_STATES: dict[str, Callable[[Any], str]] = {
    "facilities": _facility,
    "storages": _storage,
    "queues": lambda queue: str(queue.occupancy.content),
    "chains": lambda chain: str(chain.occupancy.content),
    "savevalues": lambda savevalue: _stored(lambda: savevalue.value),
    "switches": lambda switch: "set" if switch.value else "reset",
    "tables": lambda table: f"count {_shown(table.count)}, mean {table.mean:.6g}",
    "groups": lambda group: f"size {group.size}",
    "numeric_groups": lambda group: f"size {group.size}",
    "matrices": _matrix,
}
_WRITING_CELLS = ("MSAVEVALUE", "PLUS", "EXECUTE", "PYTHON")


class Recorder:
    """Records a replay, if made before the run. `run_number` tells which START is under way."""

    def __init__(
        self, engine: KernelEngine, start: float, steps: int, run_number: Callable[[], int]
    ) -> None:
        self._engine, self._start, self._most, self._run_number = engine, start, steps, run_number
        self._room = max(_LEAST_ROOM, _ROOM_PER_STEP * steps)
        self._packer, self._packed = zlib.compressobj(), bytearray()
        self._steps, self._ending = 0, ""
        self._state: dict[str, object] = {}
        self._changes: dict[str, object] = {}
        self._entries: list[tuple[Any, int]] = []
        """The block entries whose effects are not yet complete."""
        self._last: _Step | None = None
        """Held back, since a refusal may follow it."""
        self._suspects: list[Any] = []
        self._known: dict[Any, None] = {}
        self._owners: dict[Any, Any] = {}
        self._wipes = -1
        self._is_in_call = False
        self._mover: object = None
        self._where: Whereabouts
        if steps and self._awaits_start():
            engine.scheduler.audit_each_instant(self._awaits_start)

    def _awaits_start(self) -> bool:
        if self._engine.now < self._start:
            return True
        self._listen(True)
        return False

    def _listen(self, on: bool) -> None:
        self._engine.counts.observe(self._on_entry, on)
        self._engine.interceptor.attend(self if on else None)

    # What it hears of the run

    def _on_entry(self, xact: Any, at: int) -> None:
        active = self._engine.scheduler.active
        if not self._is_in_call and active is not self._mover:
            self._take_steps()
        self._mover = active
        if not self._ending:
            self._entries.append((xact, at))

    def before_call(self) -> None:
        """A transaction that was let in after a wait has entered its block without a call."""
        self._take_steps()
        self._is_in_call = True

    def after_call(self, xact: Any, answer: object) -> None:
        self._is_in_call = False
        if self._entries:
            self._take_steps(xact if answer is END else None)
        elif self._last is not None and not self._ending:
            self._suspects.append(xact)
            if self._is_held_up(xact) and len(self._last.sentences) <= _MOST_REMARKS:
                refusal = f"transaction {xact.number} is refused by {self._block(xact.bound_for)}"
                if self._engine.now != self._state["clock"]:
                    refusal = f"at {self._engine.now:.10g} {refusal}"
                wait = _text(xact.describe_wait())
                self._last.sentences.append(f"Then {refusal} and waits for {wait}.")

    def recording(self) -> Replay:
        """Finish the recording and return it. Call this once, after the run."""
        self._take_steps()
        self._listen(False)
        self._write(None)
        packed = base64.b64encode(self._packed + self._packer.flush()).decode()
        return Replay(packed, self._steps, self._start, self._ending)

    # Steps

    def _take_steps(self, ending: object = None) -> None:
        """Entries that one call has caused, as when a RELEASE lets another in, share a state."""
        if not self._entries:
            return
        entries, self._entries = self._entries, []
        room = self._most - self._steps if len(self._packed) < self._room else 0
        if room:
            was_acting = self._engine.scheduler.set_acting(False)
            try:
                self._record(entries[:room], [xact for xact, _ in entries], ending)
            finally:
                self._engine.scheduler.set_acting(was_acting)
        if len(entries) > room:
            is_full = self._steps < self._most
            self._ending = "the page has no room for more" if is_full else "the run goes on"
            self._listen(False)

    def _record(self, entries: list[tuple[Any, int]], movers: list[Any], ending: object) -> None:
        engine, self._changes = self._engine, {}
        is_fresh = self._wipes != engine.wipes
        opening = self._start_anew() if is_fresh else []
        verbs = {self._where.verb(at) for _, at in entries}
        self._set("clock", engine.now)
        self._set("run", self._run_number())
        victims = self._note_entities(is_fresh or not verbs.isdisjoint(_WRITING_CELLS))
        altered = self._known if "ALTER" in verbs else ()
        self._where.update([*movers, *self._suspects, *victims, *altered], ending)
        self._suspects = []
        self._note_transactions(xact for xact, _ in entries)
        remarks = [f"Transaction {victim.number} is preempted." for victim in victims]
        for xact, at in entries:
            sentences = [*opening, self._sentence(xact, at), *remarks[:_MOST_REMARKS]]
            self._write(_Step(xact.number, at, sentences, self._changes))
            self._steps += 1
            opening, remarks, self._changes = [], [], {}

    def _start_anew(self) -> list[str]:
        """Forget the state, at the first step and after a RESET or CLEAR."""
        engine, is_first = self._engine, self._wipes < 0
        self._wipes, self._where = engine.wipes, Whereabouts(engine)
        self._suspects, self._owners = [], {}
        self._known = {xact: None for xact in self._known if not xact.has_ended}
        for key in [key for key in self._state if not key.startswith("entity")]:
            self._set(key, None)
        return [] if is_first else [f"A {'RESET' if engine.reset_at else 'CLEAR'} has passed."]

    def _write(self, step: _Step | None) -> None:
        if (last := self._last) is not None:
            fields = [last.transaction, last.at, " ".join(last.sentences), last.changes]
            self._packed += self._packer.compress(f"{json.dumps(fields)}\n".encode())
        self._last = step

    def _set(self, key: str, value: object) -> None:
        if self._state.get(key) != value:
            self._changes[key] = self._state[key] = value
            if value is None:
                del self._state[key]

    # Words

    def _block(self, at: int) -> str:
        return f"block {self._engine.layout.location(at)} ({self._where.verb(at) or 'Python'})"

    def _is_held_up(self, xact: Any) -> bool:
        scheduler = self._engine.scheduler
        is_free = xact.waits_in in (None, scheduler.current, scheduler.future)
        return not is_free and not xact.has_ended

    def _sentence(self, xact: Any, at: int) -> str:
        outcome = ""
        if self._where.has_ended(xact):
            outcome = " and leaves the model"
        elif xact.waits_in is self._engine.scheduler.future:
            outcome = f" and stays until {xact.line_key:.10g}"
        elif self._is_held_up(xact):
            outcome = f" and waits for {_text(xact.describe_wait())}"
        moves = "enters" if xact is self._mover else "is let into"
        return f"Transaction {xact.number} {moves} {self._block(at)}{outcome}."

    # The state

    def _entities(self, section: str) -> Iterator[Any]:
        first = islice(self._engine.entities.sections[section].all, _MOST_ENTITIES)
        return (entity for entity in first if entity.used)

    def _note_entities(self, with_matrices: bool) -> list[Any]:
        """Note the entities' states, and return the transactions that have just been preempted."""
        for section, state_of in _STATES.items():
            if section == "matrices" and not with_matrices:
                continue
            for entity in self._entities(section):
                self._set(f"entity {_text(str(entity))}", state_of(entity))
            if (more := len(self._engine.entities.sections[section].all) - _MOST_ENTITIES) > 0:
                self._set(f"entity further {section.replace('_', ' ')}", f"{more} are left out")
        victims = []
        for facility in self._entities("facilities"):
            before, self._owners[facility] = self._owners.get(facility), facility.owner
            if before is not facility.owner:
                self._suspects += (before, facility.owner)
                if facility.interrupted and facility.interrupted[-1][0] is before:
                    victims.append(before)
        return victims

    def _note_transactions(self, movers: Iterable[Any]) -> None:
        where, named = self._where, [*movers]
        for at in where.changed_blocks:
            numbers = where.residents[at]
            self._set(f"block {at}", [len(numbers), numbers[:_HEAD]] if numbers else None)
            named += map(self._engine.population.find, numbers[:_HEAD])
        for waiting in [*where.waits.values()]:
            head = [ticket[-1] for ticket in waiting.transactions[:_HEAD]]
            self._note_chain(waiting, head)
            named += head if waiting in where.changed else ()
            if not waiting.tickets and waiting not in (where.current, where.future):
                del where.waits[waiting.key]
        for chain in self._entities("chains"):
            named += (head := [*islice(chain, _HEAD)])
            listed = [_text(str(chain)), chain.occupancy.content, [x.number for x in head]]
            self._set(f"chain {listed[0]}", listed if head else None)
        for xact in named:
            if xact not in self._known:
                self._known[xact] = where.touched[xact] = None
        for xact in where.touched:
            if xact in self._known:
                self._note_transaction(xact)
        where.touched, where.changed, where.changed_blocks = {}, set(), set()

    def _note_chain(self, waiting: Waiting, head: list[Any]) -> None:
        title = ""
        if waiting in (self._where.current, self._where.future):
            title = f"{waiting.name} events"
        elif head and not self._where.is_linked(head[0]):  # a user chain knows its own order
            place = "" if waiting.line else f"in {self._block(head[0].at)}, "
            title = f"{place}for {_text(head[0].describe_wait())}"
        listed = [title, len(waiting.transactions), [xact.number for xact in head]]
        self._set(f"chain {waiting.name}", listed if title else None)

    def _note_transaction(self, xact: Any) -> None:
        if self._where.has_ended(xact):
            del self._known[xact]
            self._set(f"xact {xact.number}", None)
            return
        parameters = islice(xact.p.items(), _MOST_PARAMETERS)
        filed = self._where.filed.get(xact)
        facts = {
            "at": xact.at,
            "priority": xact.priority,
            "chain": filed.waiting.name if filed else "",
            "linked": _text(xact.describe_wait()) if self._where.is_linked(xact) else "",
            "due": xact.line_key if xact.waits_in is self._engine.scheduler.future else None,
            "parameters": [[_text(str(key)), _shown(value)] for key, value in parameters],
            "more": max(len(xact.p) - _MOST_PARAMETERS, 0),
        }
        self._set(f"xact {xact.number}", facts)
