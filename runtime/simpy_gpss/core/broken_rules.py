"""The errors for broken GPSS rules that exact and plain models both detect, worded once.

`who` is "transaction" or "process", as the kind of model calls it.
"""

from .errors import Stop


def already_taken(who: str, facility: object) -> Stop:
    return Stop(f"the {who} asks for {facility}, which it has already taken; release it first")


def not_owned(who: str, facility: object) -> Stop:
    return Stop(
        f"the {who} gives back {facility}, which it does not own; check that every way here"
        " seizes it first"
    )


class BeyondCapacity(Stop, ValueError):
    """A `request()` raises what SimPy's own resources would."""


def beyond_capacity(storage: object, capacity: int, units: float) -> Stop:
    return BeyondCapacity(
        f"{storage} has {capacity} units, and {units} are asked for; ask for 0 to {capacity}, or"
        " raise its capacity"
    )


def too_many_leave(storage: object, units: int, in_use: int) -> Stop:
    return Stop(
        f"{units} units leave {storage}, which has {in_use} in use; check that each LEAVE follows"
        " an ENTER of as many units"
    )


def too_few_join(queue: object, units: int) -> Stop:
    return Stop(f"{units} units cannot join {queue}; a QUEUE needs at least 1")


def too_many_depart(queue: object, units: int, content: int) -> Stop:
    return Stop(
        f"{units} cannot depart from {queue}, which holds {content}; check that each DEPART follows"
        " a QUEUE of as many units"
    )


def nothing_to_tabulate(table: object) -> Stop:
    return Stop(
        f"{table} has no argument to tabulate; give it one with TABLE, since a QTABLE records its"
        " queue's waits by itself"
    )


def unspecified(cell: object) -> Stop:
    return Stop(f"{cell} is UNSPECIFIED; give it a value before it is read")


def too_few_relatives(count: int) -> Stop:
    return Stop(f"the count must be positive, not {count}; ASSEMBLE and GATHER need at least 1")


def negative_split(count: int) -> Stop:
    return Stop(f"a transaction cannot be split into {count} copies; give SPLIT a count from 0")


def no_assembly_set(number: float) -> Stop:
    return Stop(f"there is no assembly set {number:g}; numbers start at 1")


def negative_unlink(count: float) -> Stop:
    return Stop(f"{count:g} transactions cannot be unlinked; give UNLINK a count from 0, or ALL")


def negative_termination(count: float) -> Stop:
    return Stop(
        f"the termination count cannot be lowered by {count:g}; give TERMINATE a count from 0"
    )


def no_parameter(number: float) -> Stop:
    return Stop(f"there is no parameter {number}; numbers start at 1")


def no_transaction(number: int) -> Stop:
    return Stop(
        f"there is no transaction {number}: it has ended or is yet to arrive; test for it first"
        " with QueryXNExist, or in Python with `exists`"
    )
