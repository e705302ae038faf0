"""The built-in procedures, and the Python that each becomes."""

from __future__ import annotations

from dataclasses import dataclass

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


def _distribution(method: str, count: int, kind: Kind = Kind.NUMBER) -> Builtin:
    return Builtin(f".{method}", "n" * (count + 1), kind, "distribution")


def _string(function: str, arguments: str, kind: Kind = Kind.TEXT) -> Builtin:
    return Builtin(f"strings.{function}", arguments, kind, "string")


def _query(python: str, arguments: str = "n", kind: Kind = Kind.NUMBER) -> Builtin:
    return Builtin(python, arguments, kind, "query")


def _stream(method: str, arguments: str, kind: Kind = Kind.COUNT) -> Builtin:
    return Builtin(f"self.files.{method}", arguments, kind, "data stream")


def _external(arguments: str, kind: Kind) -> Builtin:
    """The first argument, the DLL's path, plays no part."""
    passed = ", ".join(f"{{{index}}}" for index in range(1, len(arguments)))
    return Builtin(f"self.external({passed})", arguments, kind, "external")


LIBRARY = {
    "ABS": Builtin("abs", "n"),
    "ATN": Builtin("math.atan", "n"),
    "COS": Builtin("math.cos", "n"),
    "EXP": Builtin("math.exp", "n"),
    "INT": Builtin("whole", "n", Kind.WHOLE),
    "LOG": Builtin("math.log", "n"),
    "SIN": Builtin("math.sin", "n"),
    "SQR": Builtin("math.sqrt", "n"),
    "TAN": Builtin("math.tan", "n"),
    "ACOS": Builtin("math.acos", "n"),
    "ASIN": Builtin("math.asin", "n"),
    "ATAN": Builtin("math.atan", "n"),
    "FIX": Builtin("whole", "n", Kind.WHOLE),
    "FLT": Builtin("float", "n"),
    "NOT": Builtin("not", "n", Kind.TRUTH),
    "SQRT": Builtin("math.sqrt", "n"),
    "RVEXPO": Builtin(".rvexpo", "nn", family="GPSS/H variate"),
    "RVNORM": Builtin(".normal", "nnn", family="GPSS/H variate"),
    "RVTRI": Builtin(".rvtri", "nnnn", family="GPSS/H variate"),
    "EXPONENTIAL": _distribution("exponential", 2),
    "GAMMA": _distribution("gamma", 3),
    "NORMAL": _distribution("normal", 2),
    "POISSON": _distribution("poisson", 1, Kind.COUNT),
    "UNIFORM": _distribution("uniform", 2),
    "BETA": _distribution("beta", 4),
    "BINOMIAL": _distribution("binomial", 2, Kind.COUNT),
    "DUNIFORM": _distribution("duniform", 2, Kind.WHOLE),
    "EXTVALA": _distribution("extvala", 2),
    "EXTVALB": _distribution("extvalb", 2),
    "GEOMETRIC": _distribution("geometric", 1, Kind.COUNT),
    "INVGAUSS": _distribution("invgauss", 3),
    "INVWEIBULL": _distribution("invweibull", 3),
    "LAPLACE": _distribution("laplace", 2),
    "LOGISTIC": _distribution("logistic", 2),
    "LOGLAPLACE": _distribution("loglaplace", 3),
    "LOGLOGIS": _distribution("loglogis", 3),
    "LOGNORMAL": _distribution("lognormal", 3),
    "NEGBINOM": _distribution("negbinom", 2, Kind.COUNT),
    "PARETO": _distribution("pareto", 2),
    "PEARSON5": _distribution("pearson5", 3),
    "PEARSON6": _distribution("pearson6", 4),
    "TRIANGULAR": _distribution("triangular", 3),
    "WEIBULL": _distribution("weibull", 3),
    "ALIGN": _string("align", "vvn"),
    "CATENATE": _string("catenate", "vv"),
    "COPIES": _string("copies", "vn"),
    "DATATYPE": _string("datatype", "v"),
    "FIND": _string("find", "vv", Kind.COUNT),
    "LEFT": _string("left", "vn"),
    "LENGTH": _string("length", "v", Kind.COUNT),
    "LOWERCASE": _string("lowercase", "v"),
    "PLACE": _string("place", "vvn"),
    "POLYCATENATE": _string("catenate", "v*"),
    "RIGHT": _string("right", "vn"),
    "STRING": _string("string", "v"),
    "STRINGCOMPARE": _string("compare", "vv", Kind.WHOLE),
    "SUBSTRING": _string("substring", "vnn"),
    "TRIM": _string("trim", "v"),
    "UPPERCASE": _string("uppercase", "v"),
    "VALUE": _string("value", "v", Kind.NUMBER),
    "WORD": _string("word", "vn"),
    "QUERYXNASSEMBLYSET": _query("self.transaction({0}).assembly_set"),
    "QUERYXNEXIST": _query("self.exists", kind=Kind.TRUTH),
    "QUERYXNM1": _query("self.transaction({0}).mark_time"),
    "QUERYXNPARAMETER": _query("self.transaction({0}).p[{1}]", "np", Kind.ANY),
    "QUERYXNPRIORITY": _query("self.transaction({0}).priority"),
    "CLOSE": _stream("close", "n"),
    "OPEN": _stream("open", "nv"),
    "READ": _stream("read", "n", Kind.TEXT),
    "SEEK": _stream("seek", "nn"),
    "WRITE": _stream("write", "nv"),
    "CALL": _external("vv", Kind.NUMBER),
    "CALL_INTEGER": _external("vvn", Kind.NUMBER),
    "CALL_REAL": _external("vvn", Kind.NUMBER),
    "CALL_STRING": _external("vvv", Kind.ANY),
    "ANOVA": Builtin("self.anova", "mnn", family="experiment"),
    "EXIT": Builtin("self.halt", "n", family="experiment"),
}
