"""The built-in procedures, and the Python that each becomes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .kinds import Kind


@dataclass(frozen=True)
class Builtin:
    python: str
    """What is called, or with `{0}` a whole expression.

    A leading dot makes it a method of the stream in the first argument.
    """
    arguments: str
    """A letter each: n for a number, v for any value, p for a parameter, m for a matrix.

    A closing * repeats the last.
    """
    kind: Kind = Kind.NUMBER
    family: str = "maths"

    @property
    def draws(self) -> bool:
        """Whether it is a method of the stream that its first argument names."""
        return self.python.startswith(".")


def _namesakes(prefix: str, names: str, *signature: Any) -> dict[str, Builtin]:
    """Procedures that have the same name in Python, and share the rest of a Builtin's fields."""
    return {name: Builtin(prefix + name.lower(), *signature) for name in names.split()}


def _distributions(names: str, parameters: int, kind: Kind = Kind.NUMBER) -> dict[str, Builtin]:
    return _namesakes(".", names, "n" * (parameters + 1), kind, "distribution")


def _strings(names: str, arguments: str, kind: Kind = Kind.TEXT) -> dict[str, Builtin]:
    return _namesakes("strings.", names, arguments, kind, "string")


def _files(names: str, arguments: str, kind: Kind = Kind.COUNT) -> dict[str, Builtin]:
    return _namesakes("self.files.", names, arguments, kind, "data stream")


def _query(python: str, arguments: str = "n", kind: Kind = Kind.NUMBER) -> Builtin:
    return Builtin(python, arguments, kind, "query")


def _external(arguments: str, kind: Kind) -> Builtin:
    """The first argument, the DLL's path, plays no part."""
    passed = ", ".join(f"{{{index}}}" for index in range(1, len(arguments)))
    return Builtin(f"self.external({passed})", arguments, kind, "external")


LIBRARY = {
    **_namesakes("math.", "ACOS ASIN ATAN COS EXP LOG SIN SQRT TAN", "n"),
    "ABS": Builtin("abs", "n"),
    "ATN": Builtin("math.atan", "n"),
    "SQR": Builtin("math.sqrt", "n"),
    "INT": Builtin("whole", "n", Kind.WHOLE),
    "FIX": Builtin("whole", "n", Kind.WHOLE),
    "FLT": Builtin("float", "n"),
    "NOT": Builtin("not", "n", Kind.TRUTH),
    "RVEXPO": Builtin(".rvexpo", "nn", family="GPSS/H variate"),
    "RVNORM": Builtin(".normal", "nnn", family="GPSS/H variate"),
    "RVTRI": Builtin(".rvtri", "nnnn", family="GPSS/H variate"),
    **_distributions("GEOMETRIC POISSON", 1, Kind.COUNT),
    **_distributions("BINOMIAL NEGBINOM", 2, Kind.COUNT),
    **_distributions("DUNIFORM", 2, Kind.WHOLE),
    **_distributions("EXPONENTIAL EXTVALA EXTVALB LAPLACE LOGISTIC NORMAL PARETO UNIFORM", 2),
    **_distributions("GAMMA INVGAUSS INVWEIBULL LOGLAPLACE LOGLOGIS LOGNORMAL PEARSON5", 3),
    **_distributions("TRIANGULAR WEIBULL", 3),
    **_distributions("BETA PEARSON6", 4),
    **_strings("DATATYPE LOWERCASE STRING TRIM UPPERCASE", "v"),
    **_strings("COPIES LEFT RIGHT WORD", "vn"),
    **_strings("ALIGN PLACE", "vvn"),
    **_strings("CATENATE", "vv"),
    **_strings("SUBSTRING", "vnn"),
    **_strings("FIND", "vv", Kind.COUNT),
    **_strings("LENGTH", "v", Kind.COUNT),
    **_strings("VALUE", "v", Kind.NUMBER),
    "POLYCATENATE": Builtin("strings.catenate", "v*", Kind.TEXT, "string"),
    "STRINGCOMPARE": Builtin("strings.compare", "vv", Kind.WHOLE, "string"),
    "QUERYXNASSEMBLYSET": _query("self.transaction({0}).assembly_set"),
    "QUERYXNEXIST": _query("self.exists", kind=Kind.TRUTH),
    "QUERYXNM1": _query("self.transaction({0}).mark_time"),
    "QUERYXNPARAMETER": _query("self.transaction({0}).p[{1}]", "np", Kind.ANY),
    "QUERYXNPRIORITY": _query("self.transaction({0}).priority"),
    **_files("OPEN WRITE", "nv"),
    **_files("CLOSE", "n"),
    **_files("SEEK", "nn"),
    **_files("READ", "n", Kind.TEXT),
    "CALL": _external("vv", Kind.NUMBER),
    "CALL_INTEGER": _external("vvn", Kind.NUMBER),
    "CALL_REAL": _external("vvn", Kind.NUMBER),
    "CALL_STRING": _external("vvv", Kind.ANY),
    "ANOVA": Builtin("self.anova", "mnn", family="experiment"),
    "EXIT": Builtin("self.halt", "n", family="experiment"),
}
