# cython: annotation_typing=True
"""A transaction, with one method for each block. The entities do most of the work."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from math import inf
from typing import Any, Literal

from ..core import broken_rules, native
from ..core.arithmetic import Value, as_time, number, truncated, whole
from ..core.errors import Stop
from ..core.selection import Criterion, is_enough, passing, span, truth
from ..entities.equipment import Equipment
from ..entities.statistics import Queue, Table
from ..entities.stores import Group, Matrix, Savevalue, Switch
from ..randomness.delays import count_of, draw_delay
from .assembly import assemble_in, gather_in, has_relative_in, match_in
from .conditions import Condition, Question, choose, test_again, wait_for_answer
from .counts import CHECK_EVERY, BlockCount
from .facility import Facility
from .mover import Later, Mover
from .preemption import Mode, Preemption, treat_owner, treat_victims, treat_waiters
from .signals import HOLDS, ONWARD, REST, Next, Redirect, Segment, Signal
from .storage import Storage
from .user_chain import Chain

_held, _copy_into = dict.get, dict.update  # for keys that need no second look
_BOTH_WAYS = (True, False)
_CHAIN_KEYS: dict[str, Callable[[Any], Value]] = {
    "PR": lambda member: -member.precedence,
    "M1": lambda member: member.mark_time,
}


# Each block itself checks that its entity is this model's: one shared check would meet several
# classes, and cost the uncompiled build three per cent.
class Transaction(Mover):
    """A transaction's blocks. Each takes `at`, its number in the model's table of blocks."""

    __slots__ = ()

    executing = 0
    """The block that the present EXECUTE has computed."""

    def since(self, time: float) -> Value:
        """The SNA MP: the time that has passed since the clock read `time`."""
        return self._scheduler.since(time)

    def evaluate(self, expression: Callable[[], Value]) -> Value:
        """Evaluate a variable or function for this transaction, while another is active."""
        self._scheduler.note_personal()
        active = self._scheduler.stand_in(self)
        try:
            return expression()
        finally:
            self._scheduler.stand_in(active)

    # Delays, routes and the end

    def advance(self, delay: Value = 0, spread: Value = None, *, at: int = 0) -> Signal:
        """ADVANCE: wait for `delay`, or for a uniform time within `spread` of it."""
        scheduler = self._scheduler
        stream = self._population.advance_stream
        time = draw_delay(stream, scheduler.whole_numbers, delay, spread, True)
        if self.suspended_by and time:  # a preempted transaction cannot enter an ADVANCE
            at = at or self.own_block()
            self.head_for(at)
            self.next_errand = Later(partial(self.advance, time, at=at))
            self.go_on_unless_suspended()
            return REST
        self.enter_block(at)
        if not time:
            return None
        self.due_at = scheduler.now + time
        scheduler.delay(self, self.due_at)
        return REST

    def terminate(self, count: Value = 0, *, at: int = 0) -> Next:
        """TERMINATE: end the transaction, and lower the termination count. Use it with `return`."""
        self.enter_block(at)
        lowering = native.real(count)
        if lowering < 0.0:
            raise broken_rules.negative_termination(count)
        if self.facilities_owned or self.suspended_by:
            self.check_may_end()
        self.finish()
        if lowering != 0.0:
            if self.origin is not None and self.origin.watcher is not None:
                self.origin.watcher(lowering, self.arrived_at, self.due_at)
            self._scheduler.count_down(1.0 if lowering == 1.0 else truncated(lowering))
        return None

    def transfer(self, to: Segment | None = None, *, at: int = 0) -> Next:
        """TRANSFER without a condition: count the entry, and return the method `to`."""
        self.enter_fork(at)
        return to

    def chance(self, probability: float, *, at: int = 0) -> bool:
        """TRANSFER with a fraction: return True with this probability."""
        self.enter_fork(at)
        return self._population.transfer_stream.chance(probability)

    def pick(self, first: Value, last: Value, *, at: int = 0) -> int:
        """TRANSFER PICK: the number of a random block from `first` to `last`."""
        self.enter_fork(at)
        low, high = count_of(first), count_of(last)
        if high < low:
            raise Stop(
                f"there are no blocks from {low} to {high} to pick; give the earlier block first"
            )
        self._answer = low + self._population.transfer_stream.generator.below(high - low + 1)
        return self._answer  # type: ignore[no-any-return]

    def subroutine(self, to: Segment, parameter: Any, *, at: int) -> Next:
        """TRANSFER SBR: note this block's number in a parameter, and return the method `to`."""
        self.enter_fork(at)
        self.set_parameter(parameter, at)
        return to

    def was_delayed(self, *, at: int = 0) -> bool:
        """TRANSFER SIM: whether a block has refused the transaction since it last asked this."""
        self.enter_fork(at)
        delayed, self._was_delayed = self._was_delayed, False
        return delayed

    def transfer_both(self, first: Condition, second: Condition, *, at: int = 0) -> Any:
        """TRANSFER BOTH: wait until either condition holds. The answer is True for the first."""
        self.enter_fork(at)
        return choose(self._population, self, (first, second), _BOTH_WAYS)

    def transfer_all(self, ways: Mapping[Segment, Condition], *, at: int = 0) -> Any:
        """TRANSFER ALL: wait until a condition holds. The answer is the first such way's method."""
        self.enter_fork(at)
        if not ways:
            raise Stop(
                "transfer_all needs at least one way; give it a dict of methods and their"
                " conditions"
            )
        return choose(self._population, self, tuple(ways.values()), tuple(ways))

    def keep(self, operand: Value) -> Value:
        """Note a random operand while a TRANSFER asks its block, so that it is drawn once."""
        self.kept_operands = (*(self.kept_operands or ()), operand)
        return operand

    def kept(self, evaluate: Callable[[], Value]) -> Value:
        """Return the operand that a TRANSFER has just kept, or else evaluate a new one."""
        if not self.kept_operands:
            return evaluate()
        operand, self.kept_operands = self.kept_operands[0], self.kept_operands[1:]
        return operand

    def cannot_execute(self, *, at: int = 0) -> Next:
        """Stop the run at an EXECUTE whose operand leads to no block that it can perform."""
        raise Stop(f"block {self.executing} cannot be executed; check the operand of EXECUTE")

    def displace(
        self, number: Value, to: Segment, time_left_in: Any = None, *, at: int = 0
    ) -> bool:
        """DISPLACE: send another transaction to a method. False if it is not in the model."""
        self.enter_fork(at)
        other = self._population.find(whole(number))
        if other is self:
            self.throw_next(Redirect(to))
        elif other is None or not other.at:
            return False
        else:
            other.redirect(to, time_left_in)
        return True

    def test(self, condition: Value, *, at: int = 0) -> bool:
        """TEST with an exit: return whether the condition holds."""
        self.enter_fork(at)
        return condition if type(condition) is bool else truth(condition)

    def gate(self, condition: Value, *, at: int = 0) -> bool:
        """GATE with an exit: return whether the condition holds."""
        self.enter_fork(at)
        return condition if type(condition) is bool else truth(condition)

    def wait_until(self, condition: Condition, *, within: Value = None, at: int = 0) -> Any:
        """TEST or GATE without an exit: wait until `condition()` is true.

        The condition is tested again when an entity that it has read changes. With `within` the
        transaction gives up after that time, and the answer is whether it got in.
        """
        signal, outcome = None, HOLDS
        if self._cleared_in == self.in_block.number:
            self._cleared_in = -1
        else:
            at, self.kept_operands = at or self.own_block(), None
            outcome = self._scheduler.test(condition, True)
        if outcome == HOLDS:
            self.enter_block(at)
        else:
            question = Question((condition,), (), self._blocks[at], within is not None)
            signal = wait_for_answer(self._population, self, question, outcome)
        return signal if within is None else self.answer_within(signal, within)

    def loop(self, parameter: Any, *, at: int = 0) -> bool:
        """LOOP: lower a parameter by 1, and return whether it is still positive."""
        self.enter_fork(at)
        left = self.own_parameters()[parameter] - 1
        self.set_parameter(parameter, left)
        return bool(left > 0)

    def set_priority(self, priority: float, *, buffer: bool = False, at: int = 0) -> Signal:
        """PRIORITY: change the transaction's priority. With `buffer`, a BUFFER follows."""
        self.enter_fork(at)
        self.precedence = truncated(priority)
        self.scan_rank = self._scheduler.next_serial()
        self._scheduler.restarts = True
        if not buffer:
            return None
        self._scheduler.give_way(self)
        return REST

    def buffer(self, *, at: int = 0) -> Signal:
        """BUFFER: let the other transactions that can move now go first."""
        self.enter_fork(at)
        self._scheduler.give_way(self)
        return REST

    # Facilities and storages

    def seize(self, facility: Facility, *, within: Value = None, at: int = 0) -> Any:
        """SEIZE: take the facility, waiting for it if need be.

        With `within` it gives up after that time, and answers whether it got the facility.
        """
        if facility.context is not self._scheduler:
            raise facility.foreign_use()
        signal = facility.ask_for(self, 1, at or self.own_block())
        return signal if within is None else self.answer_within(signal, within)

    def release(self, facility: Facility, *, at: int = 0) -> Signal:
        """RELEASE or RETURN: give the facility back."""
        if facility.context is not self._scheduler:
            raise facility.foreign_use()
        self.enter_block(at)
        facility.release_by(self)
        return None

    def preempt(
        self,
        facility: Facility,
        *,
        by_priority: bool = False,
        victim_to: Segment | None = None,
        time_left_in: Any = None,
        remove: bool = False,
        at: int = 0,
    ) -> Signal:
        """PREEMPT: take the facility from its owner, who resumes afterwards unless removed."""
        if facility.context is not self._scheduler:
            raise facility.foreign_use()
        fate = (victim_to, time_left_in, remove)
        return Preemption(facility, by_priority, fate, at or self.own_block()).ask(self)

    def enter(
        self, storage: Storage, units: float = 1, *, within: Value = None, at: int = 0
    ) -> Any:
        """ENTER: take units of the storage, waiting for them if need be.

        With `within` it gives up after that time, and answers whether it got the units.
        """
        if storage.context is not self._scheduler:
            raise storage.foreign_use()
        signal = storage.ask_for(self, 1 if units == 1 else count_of(units), at or self.own_block())
        return signal if within is None else self.answer_within(signal, within)

    def leave(self, storage: Storage, units: float = 1, *, at: int = 0) -> Signal:
        """LEAVE: give units back to the storage. The transaction need not have taken them."""
        if storage.context is not self._scheduler:
            raise storage.foreign_use()
        self.enter_block(at)
        storage.leave_for(self, 1 if units == 1 else count_of(units))
        return None

    def make_available(self, resource: Equipment, *, at: int = 0) -> Signal:
        """FAVAIL or SAVAIL: make a facility or storage available again."""
        if resource.context is not self._scheduler:
            raise resource.foreign_use()
        self.enter_fork(at)
        resource.make_available()
        return None

    def make_unavailable(
        self,
        resource: Equipment,
        *,
        owner: Mode = "",
        owner_to: Segment | None = None,
        time_left_in: Any = None,
        preempted: Mode = "",
        preempted_to: Segment | None = None,
        waiting: Mode = "",
        waiting_to: Segment | None = None,
        at: int = 0,
    ) -> Signal:
        """FUNAVAIL or SUNAVAIL: make a facility or storage unavailable.

        A facility's owner, those preempted there and those waiting for it are each frozen, unless
        their mode is "CO" to continue or "RE" to be removed. Your own SimPy processes keep their
        hold and their place.
        """
        if resource.context is not self._scheduler:
            raise resource.foreign_use()
        self.enter_fork(at)
        if resource.is_closed:
            return None
        resource.close_down()
        if isinstance(resource, Facility):
            resource.unstall()
            victims = [victim for victim, _ in resource.interrupted]
            treat_owner(resource, owner, owner_to, time_left_in)
            treat_victims(resource, victims, preempted, preempted_to)
            treat_waiters(resource, waiting, waiting_to)
            resource.stall()
        return None if self.waits_in is None else REST  # it may have redirected itself

    # Values and statistics

    def assign(self, parameter: Any, value: Value, *, at: int = 0) -> Signal:
        """ASSIGN: set a parameter of the transaction."""
        self.enter_block(at)
        self.set_parameter(parameter, value)
        return None

    def add(self, target: Any, amount: Value, *, at: int = 0) -> Signal:
        """ASSIGN or SAVEVALUE with `+`: add to a parameter or a savevalue."""
        self.enter_block(at)
        self._increase(target, amount)
        return None

    def subtract(self, target: Any, amount: Value, *, at: int = 0) -> Signal:
        """ASSIGN or SAVEVALUE with `-`: subtract from a parameter or a savevalue."""
        self.enter_block(at)
        self._increase(target, -amount)
        return None

    def _increase(self, target: Any, amount: Value) -> None:
        if isinstance(target, Savevalue):
            savevalue: Savevalue = target
            if savevalue.context is not self._scheduler:
                raise savevalue.foreign_use()
            savevalue.increase(amount)
        else:
            key = self.parameter_key(target)
            self.set_parameter(key, number(_held(self.own_parameters(), key, 0)) + amount)

    def mark(self, parameter: Any = None, *, at: int = 0) -> Signal:
        """MARK: restart the transaction's age, or note the clock in a parameter."""
        self.enter_block(at)
        if parameter is None:
            self._mark_time = self._scheduler.now
        else:
            self.set_parameter(parameter, as_time(self._scheduler.now))
        return None

    def save(self, savevalue: Savevalue, value: Value, *, at: int = 0) -> Signal:
        """SAVEVALUE: store a value in a savevalue."""
        if savevalue.context is not self._scheduler:
            raise savevalue.foreign_use()
        self.enter_block(at)
        savevalue.store(value)
        return None

    def save_cell(
        self, matrix: Matrix, row: Value, column: Value, value: Value, *, at: int = 0
    ) -> Signal:
        """MSAVEVALUE: store a value in a cell of a matrix."""
        if matrix.context is not self._scheduler:
            raise matrix.foreign_use()
        self.enter_block(at)
        matrix.store((row, column), value)
        return None

    def add_to_cell(
        self, matrix: Matrix, row: Value, column: Value, amount: Value, *, at: int = 0
    ) -> Signal:
        """MSAVEVALUE with `+` or `-`: add an amount to a cell of a matrix."""
        if matrix.context is not self._scheduler:
            raise matrix.foreign_use()
        self.enter_block(at)
        cell = (row, column)
        matrix.store(cell, number(matrix.get(cell)) + amount)
        return None

    def set_switch(self, switch: Switch, *, at: int = 0) -> Signal:
        """LOGIC S: turn a logic switch on."""
        if switch.context is not self._scheduler:
            raise switch.foreign_use()
        self.enter_block(at)
        switch.store(True)
        return None

    def reset_switch(self, switch: Switch, *, at: int = 0) -> Signal:
        """LOGIC R: turn a logic switch off."""
        if switch.context is not self._scheduler:
            raise switch.foreign_use()
        self.enter_block(at)
        switch.store(False)
        return None

    def invert_switch(self, switch: Switch, *, at: int = 0) -> Signal:
        """LOGIC I: turn a logic switch on if it is off, and off if it is on."""
        if switch.context is not self._scheduler:
            raise switch.foreign_use()
        self.enter_block(at)
        switch.store(not switch.value)
        return None

    def queue(self, queue: Queue, units: float = 1, *, at: int = 0) -> Signal:
        """QUEUE: start a measured wait."""
        if queue.context is not self._scheduler:
            raise queue.foreign_use()
        self.enter_block(at)
        now = self._scheduler.now
        queue.take_in(self, self.number, 1 if units == 1 else count_of(units), now)
        if self._queue is not None and self._queue is not queue:
            self._joined_before = self._joined_before or {}
            self._joined_before[self._queue] = self._joined_at
        self._queue, self._joined_at = queue, now
        return None

    def depart(self, queue: Queue, units: float = 1, *, at: int = 0) -> Signal:
        """DEPART: end a measured wait."""
        if queue.context is not self._scheduler:
            raise queue.foreign_use()
        self.enter_block(at)
        if self._queue is queue:
            joined_at = self._joined_at
        else:
            joined_at = native.real((self._joined_before or {}).get(queue, inf))
        now, count = self._scheduler.now, 1 if units == 1 else count_of(units)
        queue.let_out(self, self.number, self.assembly_set, count, now, now - joined_at)
        return None

    def tabulate(self, table: Table, weight: float = 1, *, at: int = 0) -> Signal:
        """TABULATE: record the present value of the table's argument."""
        if table.context is not self._scheduler:
            raise table.foreign_use()
        self.enter_block(at)
        table.tabulate(weight)
        return None

    def count(
        self, parameter: Any, first: Value, last: Value, *, at: int = 0, **criterion: Criterion
    ) -> Signal:
        """COUNT: store how many of the entities `first` to `last` meet a criterion of `select`."""
        self.enter_fork(at)
        self.set_parameter(parameter, len(passing(self._span(first, last), inf, criterion)))
        return None

    def select(
        self,
        parameter: Any,
        first: Value,
        last: Value,
        *,
        otherwise: Value = 0,
        at: int = 0,
        **criterion: Criterion,
    ) -> bool:
        """SELECT: store the number of the first entity that meets the criterion.

        If none does, it stores `otherwise`, unless that is None, and returns False.

        The criterion takes an entity's number: `where` is a test, `least` or `most` a value.
        """
        self.enter_fork(at)
        found = passing(self._span(first, last), 1, criterion)
        if found or otherwise is not None:
            self.set_parameter(parameter, found[0] if found else otherwise)
        return bool(found)

    def _span(self, first: Value, last: Value) -> Any:
        numbers = span(first, last)
        if (count := numbers.stop - numbers.start) > self._scheduler.limits.entities:
            what = "too many to examine in one COUNT or SELECT"
            self._scheduler.limits.check("entities", count, what)
        return numbers

    # Assembly sets

    def split(
        self,
        copies: float,
        to: Segment | None = None,
        *,
        serial: Any = None,
        route: Callable[[Any], Segment] | None = None,
        at: int = 0,
    ) -> Signal:
        """SPLIT: send copies to a method, or each to the one that `route` picks for it."""
        self.enter_fork(at)
        self._send_copies(count_of(copies), to, serial, route)
        return None

    def _send_copies(self, count: Any, to: Any, serial: Any, route: Any) -> None:
        population = self._population
        if count < 0:
            raise broken_rules.negative_split(count)
        population.check_room(count)
        if serial is not None:
            serial = self.parameter_key(serial)
            self._increase(serial, 1)
        for index in range(1, count + 1):
            copy = population.create(self.precedence)
            copy.inherit(self.in_block, self.assembly_set, self._mark_time, self.is_traced)
            if self.origin is not None:
                copy.come_from(self.origin)
            if self._parameters:
                _copy_into(copy.own_parameters(), self._parameters)
            if serial is not None:
                copy.set_parameter(serial, self._parameters[serial] + index)
            segment = to if route is None else route(copy)
            if segment is None:
                raise TypeError("split needs the method that the copies go to")
            copy.set_out(segment)
        if population.counts_copies:
            block: BlockCount = self.in_block
            block.entries += count
            block.exits += count
            if block.entries % CHECK_EVERY < count:  # it has passed a count to check at
                population.watchdog.check_progress()

    def adopt(self, assembly_set: float, *, at: int = 0) -> Signal:
        """ADOPT: join another assembly set."""
        self.enter_fork(at)
        if assembly_set < 1:
            raise broken_rules.no_assembly_set(assembly_set)
        self.assembly_set = count_of(assembly_set)
        return None

    def assemble(self, count: float, *, at: int = 0) -> Signal:
        """ASSEMBLE: the first of `count` relatives waits for the others, which end here."""
        self.enter_block(at)
        return assemble_in(self.in_block, self, count_of(count))

    def gather(self, count: float, *, at: int = 0) -> Signal:
        """GATHER: `count` relatives wait for each other."""
        self.enter_fork(at)
        return gather_in(self.in_block, self, count_of(count))

    def match(self, conjugate: Value, *, at: int = 0) -> Signal:
        """MATCH: wait until a relative is in the MATCH block with the number `conjugate`."""
        self.enter_fork(at)
        return match_in(self.in_block, self, self._population.counts.find(conjugate))

    def relative_waits_in(self, block: Value) -> bool:
        """GATE M: whether a member of the transaction's assembly set waits in this block."""
        return self.assembly_set in self._population.counts.read(block).meetings

    def relative_in(self, block: Value) -> bool:
        """The SNA MB: whether another member of the transaction's assembly set is in this block."""
        return has_relative_in(self._population, self._population.counts.read(block), self)

    # User chains

    def link(
        self,
        chain: Chain,
        order: Literal["FIFO", "LIFO", "PR", "M1"] = "FIFO",
        *,
        ascending: Any = None,
        descending: Callable[[Any], Value] | None = None,
        unless_idle: Segment | None = None,
        at: int = 0,
    ) -> Next:
        """LINK: wait on a user chain until an UNLINK. Use it with `return`.

        `ascending` names a parameter to sort by; `descending` computes a member's value. With
        `unless_idle`, the first comer goes there instead, until an UNLINK finds the chain empty.
        """
        if chain.context is not self._scheduler:
            raise chain.foreign_use()
        self.enter_fork(at)
        if chain.set_indicator() and unless_idle is not None:
            chain.note_change()
            return unless_idle
        if ascending is not None:
            chain.insert_sorted(self, (ascending,), lambda member: member.p[ascending])
        elif descending is not None:
            chain.insert_sorted(self, None, lambda member: -descending(member))
        elif order == "FIFO":
            chain.append(self)
        elif order == "LIFO":
            chain.prepend(self)
        else:
            chain.insert_sorted(self, order, _CHAIN_KEYS[order])
        return REST

    def unlink(
        self,
        chain: Chain,
        to: Segment,
        count: Value = None,
        *,
        back: bool = False,
        where: Callable[[Any], Value] | None = None,
        at: int = 0,
    ) -> bool:
        """UNLINK: send `count` members, or all, to a method. False if there were too few."""
        if chain.context is not self._scheduler:
            raise chain.foreign_use()
        self.enter_fork(at)
        limit: float = inf if count is None else truncated(count)
        if limit < 0:
            raise broken_rules.negative_unlink(limit)
        taken = chain.take(limit, back, where)
        if not taken:
            return False
        member: Mover
        for member in taken:
            member.set_out(to)
        self._scheduler.restarts = True
        return (
            count is None or len(taken) == limit or not self._scheduler.dialect.unlink_needs_count
        )

    # Groups. A criterion is as for `select`, but takes a member. "PR" stands for the priority.

    def join(self, group: Group, value: Value = None, *, at: int = 0) -> Signal:
        """JOIN: add the transaction to a group, or the number `value` to a numeric group."""
        if group.context is not self._scheduler:
            raise group.foreign_use()
        self.enter_fork(at)
        group.add(self if value is None else value)
        if value is None and group not in (self.member_of or ()):
            self.member_of = (*(self.member_of or ()), group)
        return None

    def examine(self, group: Group, value: Value = None, *, at: int = 0) -> bool:
        """EXAMINE: whether the transaction, or the number `value`, is a member of the group."""
        if group.context is not self._scheduler:
            raise group.foreign_use()
        self.enter_fork(at)
        return (self if value is None else value) in group

    def remove(self, group: Group, value: Value = None, *, at: int = 0) -> bool:
        """REMOVE: take the transaction, or `value`, out of a group. False if it was no member."""
        if group.context is not self._scheduler:
            raise group.foreign_use()
        self.enter_fork(at)
        return group.discard(self if value is None else value)

    def remove_members(
        self, group: Group, count: Value = None, *, at: int = 0, **criterion: Criterion
    ) -> bool:
        """REMOVE: take `count` members that meet the criterion, or all, out of a group.

        Returns False if there were too few. The criterion is as for `select`, but takes a member.
        """
        if group.context is not self._scheduler:
            raise group.foreign_use()
        self.enter_fork(at)
        return group.remove(count, **criterion)

    def alter(
        self,
        group: Group,
        attribute: Any,
        value: Value,
        count: Value = None,
        *,
        at: int = 0,
        **criterion: Criterion,
    ) -> bool:
        """ALTER: set a parameter, or "PR", of `count` members that meet the criterion, or of all.

        Returns False if there were too few.
        """
        if group.context is not self._scheduler:
            raise group.foreign_use()
        self.enter_fork(at)
        members = group.choose(count, **criterion)
        member: Mover
        for member in members:
            if attribute == "PR":
                member.precedence = truncated(number(value))
            else:
                member.set_parameter(attribute, value)
            test_again(member)
        return is_enough(members, count)

    def scan(
        self,
        group: Group,
        attribute: Any = None,
        into: Any = None,
        *,
        at: int = 0,
        **criterion: Criterion,
    ) -> bool:
        """SCAN: copy a parameter, or "PR", of the first member that meets the criterion.

        The value goes to the parameter `into`. Returns False if no member meets the criterion.
        """
        if group.context is not self._scheduler:
            raise group.foreign_use()
        self.enter_fork(at)
        found = group.first(**criterion)
        if found is not None and into is not None:
            self.set_parameter(into, found.priority if attribute == "PR" else found.p[attribute])
        return found is not None

    # Procedures, the journal and data streams

    def passes(self, *, at: int = 0) -> Signal:
        """Count an entry into a block whose action is the plain Python that follows."""
        self.enter_fork(at)
        if self._scheduler.passes.waiters:
            self._scheduler.passes.wake()
        return ONWARD if self._population.yields_all else None

    def plus(self, value: Value, parameter: Any = None, *, at: int = 0) -> Signal:
        """PLUS: count the entry, and store the expression's value if a parameter is given."""
        self.enter_fork(at)
        if parameter is not None:
            self.set_parameter(parameter, value)
        return None

    def trace(self, on: bool = True, *, at: int = 0) -> Signal:
        """TRACE or UNTRACE: start or stop journalling the block entries of this transaction.

        Its later copies inherit the setting.
        """
        self.enter_fork(at)
        self.is_traced = on
        self._population.outside.trace.journal_marked()
        return None

    def checkpoint(self, block: int) -> Signal:
        """Pause the run here if a STOP command asks for it."""
        is_stop = self._population.outside.pauses.stops_before(self, block)
        return self.put_off(None, block) if is_stop else None

    def open(self, file: Value, stream: Value = 1, *, at: int = 0) -> bool:
        """OPEN: open a file as a data stream. Returns False on an error."""
        self.enter_fork(at)
        return not self._population.outside.files.open(stream, file)

    def close(self, parameter: Any = None, stream: Value = 1, *, at: int = 0) -> bool:
        """CLOSE: write the stream's file, and store its error code. Returns False on an error."""
        self.enter_fork(at)
        code = self._population.outside.files.close(stream)
        if parameter is not None:
            self.set_parameter(parameter, code)
        return not code

    def read(self, parameter: Any, stream: Value = 1, *, at: int = 0) -> bool:
        """READ: store the stream's next line in a parameter. Returns False if there is none."""
        self.enter_fork(at)
        line = self._population.outside.files.next_line(stream)
        if line is not None:
            self.set_parameter(parameter, line)
        return line is not None

    def write(self, line: Value, stream: Value = 1, *, insert: bool = True, at: int = 0) -> bool:
        """WRITE: insert a line into a data stream, or replace one. Returns False on an error."""
        self.enter_fork(at)
        return not self._population.outside.files.write(stream, line, insert)

    def seek(self, position: Value, stream: Value = 1, *, at: int = 0) -> Signal:
        """SEEK: move a data stream to the line with this number."""
        self.enter_fork(at)
        self._population.outside.files.seek(stream, position)
        return None
