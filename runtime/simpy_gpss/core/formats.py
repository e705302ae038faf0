"""The version of the contract between generated files and the runtime."""

from .errors import FormatError

FORMAT = 3
"""The newest format of generated files that this runtime runs."""


def require_format(needed: int) -> None:
    """Refuse a generated file that needs a newer runtime."""
    if needed > FORMAT:
        raise FormatError(
            f"this model needs runtime format {needed}, and the installed simpy_gpss has "
            f"format {FORMAT}: upgrade gpss2simpy"
        )
