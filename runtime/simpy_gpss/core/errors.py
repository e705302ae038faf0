"""What can go wrong in a run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import cache


class Stop(Exception):
    """A broken GPSS rule, raised where it is found. The scheduler adds the place."""


class UnsetParameter(Stop):
    """A transaction's parameter is read before it is set."""


class Slip(Stop):
    """A mistake in a model's Python, and so reported with its line there."""


class MissingYield(Slip):
    """A transaction goes on although a block has made it wait."""


@dataclass(eq=False, repr=False)
class SimulationError(Exception):
    """The error that stops a run, with its place. An attribute that does not apply is None."""

    cause: str
    """What went wrong, without the place."""
    _: KW_ONLY
    clock: float | None = None
    """The model's clock when the run stopped."""
    block: int | None = None
    """The number of the block at which the run stopped."""
    verb: str | None = None
    """That block's verb, such as "SEIZE"."""
    line: int | None = None
    """That block's line in the deck."""
    file: str | None = None
    """The INCLUDE file that `line` counts in, if it is not the deck itself."""
    transaction: int | None = None
    """The number of the transaction that was moving."""
    python_file: str | None = None
    """The Python file of `python_line`."""
    python_line: int | None = None
    """The failing line, where the cause is in Python code and not in a block of the deck."""
    after: str | None = None
    """The last block that the transaction entered before `python_line`."""

    def __post_init__(self) -> None:
        super().__init__(self.cause)

    def __str__(self) -> str:
        place = []
        if self.python_line is not None:
            place.append(f"line {self.python_line} of {self.python_file}")
        if self.after is not None:
            place.append(f"after {self.after}")
        if self.block is not None:
            place.append(f"block {self.block} {self.verb}")
        if self.line is not None:
            place.append(f"deck line {self.line}")
        if self.transaction is not None:
            place.append(f"transaction {self.transaction}")
        if self.clock is not None:
            place.append(f"clock {self.clock:.12g}")
        first, newline, rest = self.cause.partition("\n")
        return f"{first} ({', '.join(place)}){newline}{rest}" if place else self.cause


class Deadlock(SimulationError):
    """The error of a run in which nothing can move before the termination count is used up."""


class ParameterError(TypeError, ValueError):
    """A model was given a parameter that it does not have, or a value that it cannot take."""


class DroppedFraction(SimulationError, ParameterError):
    """A parameter was given a fraction that the model would drop, so it does not run."""


class EditError(ValueError):
    """A model's class has been edited in a way that would give wrong figures."""


class FormatError(ImportError):
    """A generated file needs a newer release of the runtime than the one that is installed."""


class NotInstalled(ImportError):
    """A feature needs a package that a standalone model otherwise does without."""


@contextmanager
def needed_for(feature: str, package: str) -> Iterator[None]:
    """Around the import of such a package."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise NotInstalled(f"{feature} needs {package}: pip install {package}") from error


class Halt(BaseException):
    """Ends the deck's commands early, without an error."""


def blame(error: Exception, block: int) -> None:
    """Name the block of an error that no `at=` in the traceback would show."""
    vars(error).setdefault("gpss_block", block)


def catchable_as(cause: Exception, error: SimulationError) -> SimulationError:
    """For a process that waits for a transaction: `error`, which is also of the type of `cause`."""
    if error is cause:
        return error
    kind: type = type(cause)
    try:
        failure = _both(kind)(error.cause, vars(cause) | vars(error))
    except TypeError:  # not every pair of classes can be combined
        failure = error
    failure.__cause__ = cause
    return failure


@cache
def _both(kind: type[Exception]) -> Callable[..., SimulationError]:
    def fill_in(self: Exception, cause: str, attributes: dict[str, object]) -> None:
        self.args = (cause, attributes)  # SimPy copies an exception from these
        vars(self).update(attributes)

    is_general = kind in (Exception, Stop, UnsetParameter)
    bases = (SimulationError,) if is_general else (SimulationError, kind)
    return type(SimulationError.__name__, bases, {"__init__": fill_in, "__module__": __name__})
