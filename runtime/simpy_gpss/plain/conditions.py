"""Waiting until something holds, or until it changes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from simpy.events import PENDING

from ..core.errors import Stop
from ..core.selection import truth
from ..entities.context import RetryChain, Watcher, move_watcher
from ..model.events import settle
from .actor import Wait
from .dispatcher import Dispatcher


class Listeners(list[Any]):
    """The callbacks of a wait that ends when the last of them leaves, as after `wait | timeout`."""

    wait: Wait

    def remove(self, callback: object) -> None:
        super().remove(callback)
        if not self:
            self.wait.abandon()


class LoneWait(Wait):
    """A wait that lasts only while a process listens to it."""

    def listen(self) -> None:
        self.callbacks = listeners = Listeners()
        listeners.wait = self

    def lose_listener(self) -> None:
        if len(self.callbacks) == 1:
            self.abandon()

    def give_up(self) -> None:
        settle(self, Stop("this wait was given up when its process went on; begin a new one"))
        self._ok = False


class Watch(Watcher):
    """A process's condition, tested again whenever something changes that its last test has read."""

    callbacks: Any

    def __init__(
        self, dispatcher: Dispatcher, condition: Callable[[], object], polls: bool
    ) -> None:
        if not callable(condition):
            raise Stop("until() takes a function, such as `lambda: self.door.value`")
        self.dispatcher, self.env, self.is_ready = dispatcher, dispatcher.env, False
        self.actor = actor = dispatcher.roster.caller()
        self.precedence, self.rank = actor.own_priority, actor.rank
        self._condition, self._polls = condition, polls
        self._reads: list[RetryChain] = []
        if answer := self._test():
            if actor.on_admission:
                actor.admit()
            self._ok, self._value, self.callbacks = True, answer, None
        else:
            actor.was_delayed = True
            self._ok, self._value = True, PENDING
            self.listen()  # type: ignore[attr-defined]

    def _test(self) -> object:
        tally = self.dispatcher.streams.tally
        draws = tally.draws
        answer = self.dispatcher.test(self._condition)
        reads = self.dispatcher.reads
        if truth(answer):
            return answer
        # One that reads no entity can only be about `env.now` or plain attributes.
        is_blind = self._polls and not reads and tally.draws == draws
        self.watch([self.dispatcher.clock] if is_blind else reads)
        return False

    def watch(self, reads: list[RetryChain]) -> None:
        if reads != self._reads:
            move_watcher(self, self._reads, reads)
            self._reads = reads

    def wake_up(self) -> None:
        if not self.is_ready:
            self.dispatcher.retry(self)

    def take_turn(self) -> None:
        self.dispatcher.active = self.env._active_proc = self.actor
        self.actor.rank = self.rank
        if answer := self._test():
            self.watch([])
            self.actor.admit()
            self.grant_in_turn(answer)  # type: ignore[attr-defined]


class Until(Watch, LoneWait):
    """A `Watch` as a SimPy event, which a compiled class cannot be."""

    def abandon(self) -> None:
        if not self.triggered:
            self.watch([])
            if self.is_ready:
                self.dispatcher.withdraw(self)
            self.give_up()


class Change(Watcher, Wait):
    """`entity.changed` and `model.tick`, which any number of processes may wait for."""

    def __init__(self, dispatcher: Dispatcher, watched: RetryChain) -> None:
        Wait.__init__(self, dispatcher, None, None)
        self._watched = watched
        watched.enlist(self)

    @classmethod
    def of(cls, dispatcher: Dispatcher, watched: RetryChain) -> Change:
        dispatcher.roster.join_as_guest()
        if (share := getattr(watched, "share", None)) is not None:
            share.watch()  # for a change in what others hold of it
        present = (watcher for watcher in watched.waiters if isinstance(watcher, cls))
        return next(present, None) or cls(dispatcher, watched)

    def count_waiting(self) -> int:
        return len(self.callbacks)

    def wake_up(self) -> None:
        self._watched.replace(self, [])
        self.grant()
