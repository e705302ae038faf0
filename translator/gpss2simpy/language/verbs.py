"""Every block and command, with its operands."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from .kinds import Kind
from .snas import STATES

ALL_DIALECTS = ("classic", "world", "pc", "h", "ibm")
WORLD_ONLY = ("world",)
CARDS = ("h", "ibm")
RELATIONS = ("E", "NE", "G", "GE", "L", "LE")
EXTREMES = ("MIN", "MAX")
STORES = {"ASSIGN": "parameter", "SAVEVALUE": "savevalue", "MSAVEVALUE": "matrix"}
"""The blocks that store their operand `value`, and the operand that says where."""
ENTITY_KINDS = (
    "facility",
    "storage",
    "queue",
    "table",
    "chain",
    "savevalue",
    "switch",
    "matrix",
    "function",
    "variable",
    "group",
    "numeric_group",
)


class Role(Enum):
    NUMBER = "number"
    VALUE = "value"
    """A number, a string, or the number behind a name."""
    BLOCK = "block"
    PARAMETER = "parameter"
    ENTITY = "entity"
    KEYWORD = "keyword"
    CLASS = "class"
    """An SNA class, without an entity."""
    RAW = "raw"
    """Left as text."""


@dataclass(frozen=True)
class Operand:
    name: str
    role: Role
    entity: str = ""
    keywords: tuple[str, ...] = ()
    optional: bool = False
    signed: bool = False


@dataclass(frozen=True)
class Verb:
    name: str
    operands: tuple[Operand, ...]
    is_block: bool
    operators: tuple[str, ...] = ()
    needs_operator: bool = True
    defines: str = ""
    """The kind of entity that its label names."""
    formula: bool = False
    """Whether its operand is an expression in which blanks may stand."""
    dialects: tuple[str, ...] = ALL_DIALECTS

    # What a block does
    creates: bool = False
    """Transactions begin here, and none may enter."""
    ends: bool = False
    transfers: bool = False
    """It does nothing but choose the next block, in one of `TRANSFER_MODES`."""
    exits: bool = False
    """As a rule a transaction does not go on to the next block."""
    delays: bool = False
    """Its first operands are a mean time and a spread."""
    waits: bool = False
    """A transaction may give up its turn in it."""
    wakes: bool = False
    """It changes an entity, for which another transaction may be waiting."""
    may_refuse: bool = False
    has_condition: bool = False
    """It refuses while its condition fails, unless it has an exit."""
    counts_down: bool = False
    borrows: bool = False
    """It does what another block does."""
    makes_arrivals: bool = False

    # What a command does
    runs: bool = False
    starts: bool = False
    """It runs until a termination count is used up."""
    pauses: bool = False
    """It can end a run before that."""
    clears: bool = False
    prepares: bool = False
    """It may stand between two runs without showing anything."""
    declares: bool = False
    """It defines no entity, yet belongs with the definitions."""
    initializes: bool = False
    """It gives a savevalue, matrix or switch a value."""
    presets: bool = False
    """Its value can be a parameter of the model."""
    nesting: int = 0
    """1 if it opens a DO or IF, -1 if it closes one."""
    drives_window: bool = False
    holds: Kind | None = None
    """The kind of value of the variable or ampervariable, if the verb settles it."""
    keeps_fraction: bool = False
    """Its formula is truncated only at the end, if at all."""

    # How it is written
    assigns: bool = False
    """Its first operand is `target=value`."""
    has_io_list: bool = False
    has_picture: bool = False
    has_points: bool = False

    @property
    def required(self) -> int:
        return max((i + 1 for i, o in enumerate(self.operands) if not o.optional), default=0)

    @property
    def names_entity(self) -> bool:
        return bool(self.operands) and self.operands[0].role is Role.ENTITY


def operands(text: str) -> tuple[Operand, ...]:
    """Read `name:role|KEYWORD`, where `?` marks an optional operand and `±` a signed one."""
    parsed = []
    for word in text.split():
        name, _, roles = word.rstrip("?±").partition(":")
        choices = (roles or name).split("|")
        role = next((choice for choice in choices if choice.islower()), "keyword")
        entity = role if role in ENTITY_KINDS else ""
        keywords = tuple(choice for choice in choices if choice.isupper())
        kind = Role.ENTITY if entity else Role(role)
        parsed.append(Operand(name, kind, entity, keywords, "?" in word, "±" in word))
    return tuple(parsed)


def _block(name: str, spec: str = "", **traits: Any) -> Verb:
    return Verb(name, operands(spec), True, **traits, **_traits_of(name))


def _command(name: str, spec: str = "", **traits: Any) -> Verb:
    return Verb(name, operands(spec), False, **traits, **_traits_of(name))


_SEARCH = "parameter first:number last:number reference:number? class?"
_SEARCH_OPERATORS = (*STATES, *RELATIONS, *EXTREMES)
_CLASSES = "first:number width:number classes:number"

_WORLD: dict[str, Any] = {"dialects": WORLD_ONLY}
_CHAINS: dict[str, Any] = {"dialects": ("classic", "world", "pc")}
_CARDS: dict[str, Any] = {"dialects": CARDS}
_H: dict[str, Any] = {"dialects": ("h",)}
LISTING_CONTROLS = ("JOB", "LIST", "NOXREF", "PAGE", "REALLOCATE", "UNLIST", "OPERCOL")
EQU_CLASSES = {
    "F": "facility", "S": "storage", "Q": "queue", "T": "table", "C": "chain", "L": "switch", "Z": "function", "G": "group",
    **dict.fromkeys(("V", "B", "BV"), "variable"),
    **dict.fromkeys(("X", "H", "XF", "XH", "XB", "XL"), "savevalue"),
    **dict.fromkeys(("M", "Y", "MX", "MH", "MB", "ML"), "matrix"),
    **dict.fromkeys(("P", "PH", "PF", "PB", "PL"), "parameter"),
}  # fmt: skip
_MEMBERS: dict[str, Any] = {"operators": (*RELATIONS, *EXTREMES), "needs_operator": False}
_TESTED = "tested:parameter|PR? reference:value?"
WINDOW_COMMANDS = (
    "ANITRACE",
    "ANOVA",
    "EVENTS",
    "GROUPS",
    "MICROWINDOW",
    "PLOT",
    "RESULT",
    "USERCHAINS",
    "WINDOW",
)

_VERBS_WITH = {
    "creates": "GENERATE",
    "ends": "TERMINATE",
    "transfers": "TRANSFER",
    "exits": "LINK TERMINATE TRANSFER",
    "delays": "ADVANCE GENERATE",
    "waits": "ADVANCE ASSEMBLE BUFFER DISPLACE FAVAIL FUNAVAIL GATHER MATCH PREEMPT PRIORITY"
    " SAVAIL SUNAVAIL",
    "wakes": "ALTER BGETLIST DEPART ENTER HELP JOIN LEAVE LOGIC MSAVEVALUE PLUS QUEUE RELEASE"
    " REMOVE RETURN SAVEVALUE SEIZE TABULATE UNLINK",
    "may_refuse": "ENTER GATE PREEMPT SEIZE TEST",
    "has_condition": "GATE TEST",
    "counts_down": "LOOP",
    "borrows": "EXECUTE",
    "makes_arrivals": "GENERATE INTEGRATE",
    "runs": "CONTINUE START STEP",
    "starts": "START",
    "pauses": "STEP STOP",
    "clears": "CLEAR",
    "prepares": "CLEAR RESET",
    "declares": "FILEDEF INCLUDE INITIAL INTEGRATE LET MACRO RMULT SIMULATE STARTMACRO "
    + " ".join((*WINDOW_COMMANDS, *LISTING_CONTROLS)),
    "initializes": "INITIAL",
    "presets": "EQU INITIAL STORAGE",
    "drives_window": " ".join((*WINDOW_COMMANDS, "MOVE")),
    "keeps_fraction": "FVARIABLE",
    "assigns": "BLET DO LET",
    "has_io_list": "BGETLIST BPUTPIC BPUTSTRING GETLIST PUTPIC PUTSTRING",
    "has_picture": "BPUTPIC PUTPIC",
    "has_points": "FUNCTION",
}
_NESTING = {"DO": 1, "IF": 1, "ENDDO": -1, "ENDIF": -1}
_HOLDS = {
    **dict.fromkeys(("INTEGER", "VARIABLE"), Kind.WHOLE),
    **dict.fromkeys(("CHAR", "VCHAR"), Kind.TEXT),
    "REAL": Kind.NUMBER,
    "BVARIABLE": Kind.TRUTH,
}


def _traits_of(name: str) -> dict[str, Any]:
    flags = {trait: name in verbs.split() for trait, verbs in _VERBS_WITH.items()}
    return {**flags, "nesting": _NESTING.get(name, 0), "holds": _HOLDS.get(name)}


_TABLE = (
    _block("ADOPT", "set:number", **_WORLD),
    _block(
        "ALTER",
        f"group count:number|ALL? attribute:parameter|PR value {_TESTED} exit:block?",
        **_MEMBERS,
    ),
    _block("CLOSE", "parameter? stream:number? exit:block?", **_WORLD),
    _block("DISPLACE", "transaction:number to:block parameter? exit:block?", **_WORLD),
    _block("EXAMINE", "group number? exit:block"),
    _block("EXECUTE", "target:block"),
    _block("FAVAIL", "facility"),
    _block(
        "FUNAVAIL",
        "facility owner:CO|RE? owner_to:block? parameter? preempted:CO|RE? preempted_to:block?"
        " waiting:CO|RE? waiting_to:block?",
    ),
    _block("HELP", "routine:raw b:value? c:value? d:value? e:value? f:value? g:value?"),
    _block("INDEX", "parameter amount:number"),
    _block("INTEGRATION", "variable:raw state:ON|OFF?", **_WORLD),
    _block("JOIN", "group number?"),
    _block("MOVE", "a:raw? b:raw? c:raw? d:raw?", **_CHAINS),
    _block("OPEN", "text:value stream:number? exit:block?", **_WORLD),
    _block("PLUS", "value parameter?", **_WORLD),
    _block("READ", "parameter stream:number? exit:block?", **_WORLD),
    _block("REMOVE", f"group count:number|ALL? number? {_TESTED} exit:block?", **_MEMBERS),
    _block("SAVAIL", "storage"),
    _block("SCAN", f"group {_TESTED} attribute:parameter|PR? parameter? exit:block?", **_MEMBERS),
    _block("SEEK", "position:number stream:number?", **_WORLD),
    _block("SUNAVAIL", "storage"),
    _block("TRACE"),
    _block("UNTRACE"),
    _block("WRITE", "text:value stream:number? exit:block? insert:ON|OFF?", **_WORLD),
    _block("ADVANCE", "mean:number? spread:number?"),
    _block("ASSEMBLE", "count:number"),
    _block("ASSIGN", "parameter± value function?"),
    _block("BUFFER"),
    _block("COUNT", _SEARCH, operators=_SEARCH_OPERATORS),
    _block("DEPART", "queue units:number?"),
    _block("ENTER", "storage units:number?"),
    _block("GATE", "subject:value exit:block?", operators=(*STATES, "M", "NM")),
    _block("GATHER", "count:number"),
    _block("GENERATE", "mean:number? spread:number? first:number? limit:number? priority:number?"),
    _block("LEAVE", "storage units:number?"),
    _block("LINK", "chain order:number|FIFO|LIFO exit:block?"),
    _block("LOGIC", "switch", operators=("S", "R", "I")),
    _block("LOOP", "parameter to:block?"),
    _block("MARK", "parameter?"),
    _block("MATCH", "conjugate:block"),
    _block("MSAVEVALUE", "matrix± row:number column:number value"),
    _block("PREEMPT", "facility mode:PR? to:block? parameter? remove:RE?"),
    _block("PRIORITY", "priority:number buffer:BU|BUFFER|YIELD?"),
    _block("QUEUE", "queue units:number?"),
    _block("RELEASE", "facility"),
    _block("RETURN", "facility"),
    _block("SAVEVALUE", "savevalue± value"),
    _block("SEIZE", "facility"),
    _block("SELECT", f"{_SEARCH} exit:block?", operators=_SEARCH_OPERATORS),
    _block("SPLIT", "count:number to:block? parameter?"),
    _block("TABULATE", "table weight:number?"),
    _block("TERMINATE", "count:number?"),
    _block("TEST", "left:value right:value exit:block?", operators=RELATIONS),
    _block("TRANSFER", "mode:number? b:block? c:block?"),
    _block(
        "UNLINK",
        "chain to:block count:number|ALL? which:parameter|BACK? reference:value? exit:block?",
        operators=RELATIONS,
        needs_operator=False,
    ),
    *(_command(name, **_CHAINS) for name in WINDOW_COMMANDS),
    _command("CONDUCT", "formula:value", formula=True, **_WORLD),
    _command("CONTINUE", **_CHAINS),
    _command("EXIT", "code:number?", **_CHAINS),
    _command("EXPERIMENT", defines="procedure", **_WORLD),
    _command("HALT", **_CHAINS),
    _command("INCLUDE", "file:raw", **_CHAINS),
    _command(
        "INTEGRATE",
        "rate:number level1:number? to1:block? level2:number? to2:block?",
        defines="integral",
        formula=True,
        **_WORLD,
    ),
    _command("PROCEDURE", defines="procedure", **_WORLD),
    _command("REPORT", "file:raw? now:NOW?", **_CHAINS),
    _command("SHOW", "formula:value", formula=True, **_CHAINS),
    _command("STEP", "count:number", **_CHAINS),
    _command("STOP", "transaction:number? block? state:ON|OFF?", **_CHAINS),
    _block("BLET", "target:number value", formula=True, **_H),
    *(_block(f"B{name}", "list:raw?", **_H) for name in ("GETLIST", "PUTPIC", "PUTSTRING")),
    *(_command(name, "list:raw?", **_H) for name in ("GETLIST", "PUTPIC", "PUTSTRING")),
    *(_command(name, **_CARDS) for name in LISTING_CONTROLS if name != "OPERCOL"),
    *(
        _command(name, "size:number? length:number?", defines="ampervariable", **_H)
        for name in ("INTEGER", "REAL", "CHAR", "VCHAR")
    ),
    *(_command(name, **_H) for name in ("ELSE", "ENDDO", "ENDIF", "HERE")),
    *(_command(name, "formula:number", formula=True, **_H) for name in ("IF", "ELSEIF")),
    _command("DO", "target:number value:number last:number step:number?", **_H),
    _command("FILEDEF", "path:value", **_H),
    _command("GOTO", "label:raw", **_H),
    _command("LET", "target:number value", formula=True, **_H),
    _command("MACRO", "arguments:raw?", **_CARDS),
    _command("OPERCOL", "column:number", **_CARDS),
    _command("STARTMACRO", **_CARDS),
    _command("SYN", "formula:value", defines="name", formula=True, **_CARDS),
    _command("BVARIABLE", "formula:number", defines="variable", formula=True),
    _command("CLEAR", "values:ON|OFF?"),
    _command("END"),
    _command("EQU", "formula:value", defines="name", formula=True),
    _command("FUNCTION", "argument:number shape:raw", defines="function"),
    _command("FVARIABLE", "formula:number", defines="variable", formula=True),
    _command("INITIAL", "target:value value:value|UNSPECIFIED?"),
    _command(
        "MATRIX",
        "unused:raw? rows:number columns:number d3:number? d4:number? d5:number? d6:number?",
        defines="matrix",
    ),
    _command("QTABLE", f"queue {_CLASSES}", defines="table"),
    _command("RESET"),
    _command("RMULT", " ".join(f"seed{stream}:number?" for stream in range(1, 9))),
    _command("SIMULATE"),
    _command("START", "count:number print:NP? snap:number? chains:number?"),
    _command("STORAGE", "capacity:number", defines="storage"),
    _command("TABLE", f"argument:number? {_CLASSES}", defines="table"),
    _command("VARIABLE", "formula:value", defines="variable", formula=True),
)

NO_VERB = _command("")
"""Stands in for a word that is no verb. It has no traits."""
REVISE = _command("revision of the blocks")
"""No deck spells it: it stands among the commands where blocks change between two runs."""

VERBS = {verb.name: verb for verb in _TABLE}
FREE_VERBS = {name: verb for name, verb in VERBS.items() if "world" in verb.dialects}
CARD_VERBS = {name: verb for name, verb in VERBS.items() if "h" in verb.dialects}

TRANSFER_MODES = {
    mode: replace(VERBS["TRANSFER"], operands=operands(f"mode:{mode} {spec}"))
    for mode, spec in {
        "BOTH": "b:block? c:block",
        "ALL": "b:block? c:block? step:number?",
        "PICK": "b:block? c:block",
        "FN": "function offset:number?",
        "P": "parameter offset:number?",
        "SBR": "b:block parameter",
        "SIM": "b:block? c:block",
    }.items()
}
