"""System numerical attributes, and the Python that reads each."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .kinds import Kind

BYTE_MATRIX = "MB (byte)"
"""On cards MB is a matrix, where World has an SNA of blocks."""


@dataclass(frozen=True)
class SnaClass:
    entity: str
    """The kind of thing that it refers to; empty for one that stands alone, such as AC1."""
    python: str
    """`{0}` is the entity, parameter key or block; `{xact}` is the transaction."""
    kind: Kind
    cards_only: bool = False
    """Elsewhere the word is an ordinary name."""
    not_on_cards: bool = False
    negated: bool = False
    """Whether it is the opposite of `python`."""
    per_mille: bool = False
    """Whether it is a thousand times `python`."""

    def exists(self, cards: bool) -> bool:
        return not (self.not_on_cards if cards else self.cards_only)

    @property
    def reads_transaction(self) -> bool:
        return "{xact}" in self.python


def _entity(entity: str, **attributes: tuple[str, Kind]) -> dict[str, SnaClass]:
    return {name: SnaClass(entity, *attribute) for name, attribute in attributes.items()}


_TRUTH, _COUNT, _NUMBER, _ANY = Kind.TRUTH, Kind.COUNT, Kind.NUMBER, Kind.ANY
_ENTRIES, _CONTENT, _MAX = ("{0}.entries", _COUNT), ("{0}.content", _COUNT), ("{0}.max", _COUNT)
_MEAN_TIME, _MEAN_CONTENT = ("{0}.mean_time", _NUMBER), ("{0}.mean_content", _NUMBER)
_AVAILABLE = ("{0}.available", _TRUTH)

ATOMS = {
    "AC1": SnaClass("", "self.clock", _NUMBER),
    "C1": SnaClass("", "self.relative_clock", _NUMBER),
    "TG1": SnaClass("", "self.termination_count", Kind.WHOLE),
    "Z1": SnaClass("", "self.free_memory", _COUNT, not_on_cards=True),
    "XN1": SnaClass("", "{xact}.number", _COUNT),
    "XID1": SnaClass("", "{xact}.number", _COUNT, cards_only=True),
    "PR": SnaClass("", "{xact}.priority", Kind.WHOLE),
    "A1": SnaClass("", "{xact}.assembly_set", _COUNT, not_on_cards=True),
    "M1": SnaClass("", "{xact}.age", _NUMBER),
}

CLASSES = {
    **_entity("parameter", P=("{xact}.p[{0}]", _ANY), MP=("{xact}.since({xact}.p[{0}])", _NUMBER)),
    **_entity(
        "block",
        N=("self.entries({0})", _COUNT),
        W=("self.residents({0})", _COUNT),
        MB=("{xact}.relative_in({0})", _TRUTH),
    ),
    **_entity(
        "facility",
        F=("{0}.busy", _TRUTH),
        FI=("{0}.preempted", _TRUTH),
        FV=_AVAILABLE,
        FC=_ENTRIES,
        FT=_MEAN_TIME,
    ),
    "FR": SnaClass("facility", "{0}.utilization", _NUMBER, per_mille=True),
    **_entity(
        "storage",
        S=_CONTENT,
        R=("{0}.remaining", _COUNT),
        SE=("{0}.empty", _TRUTH),
        SF=("{0}.full", _TRUTH),
        SV=_AVAILABLE,
        SC=_ENTRIES,
        SM=_MAX,
        SA=_MEAN_CONTENT,
        ST=_MEAN_TIME,
    ),
    "SR": SnaClass("storage", "{0}.utilization", _NUMBER, per_mille=True),
    **_entity(
        "queue",
        Q=_CONTENT,
        QM=_MAX,
        QC=_ENTRIES,
        QZ=("{0}.zero_entries", _COUNT),
        QA=_MEAN_CONTENT,
        QT=_MEAN_TIME,
        QX=("{0}.mean_nonzero_time", _NUMBER),
    ),
    **_entity("chain", CH=_CONTENT, CM=_MAX, CC=_ENTRIES, CA=_MEAN_CONTENT, CT=_MEAN_TIME),
    **_entity(
        "table", TB=("{0}.mean", _NUMBER), TC=("{0}.count", _NUMBER), TD=("{0}.std", _NUMBER)
    ),
    **_entity("group", GT=("{0}.size", _COUNT)),
    **_entity("numeric_group", GN=("{0}.size", _COUNT)),
    **_entity("savevalue", X=("{0}.value", _ANY)),
    **_entity("matrix", MX=("{0}", _ANY)),
    **_entity("switch", LS=("{0}.value", _TRUTH)),
    **_entity("variable", V=("{0}", _ANY), BV=("{0}", _TRUTH)),
    **_entity("function", FN=("{0}", _ANY)),
    **_entity("stream", RN=("{0}.per_mille()", _COUNT)),
}


def _on_cards(original: str, *names: str) -> dict[str, SnaClass]:
    return dict.fromkeys(names, replace(CLASSES[original], cards_only=True))


CLASSES |= {
    **_on_cards("P", "PH", "PF", "PB", "PL"),
    **_on_cards("X", "XH", "XF", "XB", "XL"),
    **_on_cards("MX", "MH", "ML"),
    "FS": SnaClass("facility", "{0}.free", _TRUTH, cards_only=True),
    "FRN": SnaClass("stream", "{0}.fraction()", _NUMBER, cards_only=True),
    BYTE_MATRIX: replace(CLASSES["MX"], cards_only=True),
}

STATES = {
    "FU": ("F", True),
    "FNU": ("F", False),
    "FI": ("FI", True),
    "FNI": ("FI", False),
    "FS": ("FS", True),
    "FNS": ("FS", False),
    "LC": ("LS", False),
    "U": ("F", True),
    "NU": ("F", False),
    "I": ("FI", True),
    "NI": ("FI", False),
    "FV": ("FV", True),
    "FNV": ("FV", False),
    "SE": ("SE", True),
    "SNE": ("SE", False),
    "SF": ("SF", True),
    "SNF": ("SF", False),
    "SV": ("SV", True),
    "SNV": ("SV", False),
    "LS": ("LS", True),
    "LR": ("LS", False),
}
"""The conditions of GATE, SELECT and COUNT: an SNA class, and whether it must be true."""

# On cards a condition is an SNA too, unless it lacks the letter of its entity.
CLASSES |= {
    state: replace(CLASSES[family], cards_only=True, negated=not is_true)
    for state, (family, is_true) in STATES.items()
    if state not in CLASSES and state[0] == family[0]
}

_SHAPE = re.compile(r"([A-Z]+?)(\d+|\$\w+|\*.*)")


def looks_like_sna(word: str) -> bool:
    shape = _SHAPE.fullmatch(word.upper())
    return word.upper() in ATOMS or (shape is not None and shape[1] in CLASSES)
