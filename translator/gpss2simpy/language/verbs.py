"""Every block and command, with its operands."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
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
DECLARING_PARAMETERS = ("GENERATE", "SPLIT")
"""On cards, declarations such as 3PH follow the operands of these blocks."""
NEED_DEFINITION = ("storage", "table", "matrix", "function", "variable")
"""The kinds of entity that do not come into being by use."""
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
    """The block does nothing but choose the next block, in one of `TRANSFER_MODES`."""
    exits: bool = False
    """As a rule a transaction does not go on to the next block."""
    delays: bool = False
    """The block's first operands are a mean time and a spread."""
    waits: bool = False
    """A transaction may give up its turn in it."""
    wakes: bool = False
    """The block changes an entity, for which another transaction may be waiting."""
    may_refuse: bool = False
    has_condition: bool = False
    """The block refuses while its condition fails, unless it has an exit."""
    counts_down: bool = False
    borrows: bool = False
    """The block does what another block does."""
    makes_arrivals: bool = False

    # What a command does
    runs: bool = False
    starts: bool = False
    """The command runs until a termination count is used up."""
    pauses: bool = False
    """The command can end a run before that."""
    clears: bool = False
    prepares: bool = False
    """The command may stand between two runs without showing anything."""
    declares: bool = False
    """The command defines no entity, yet belongs with the definitions."""
    initializes: bool = False
    """The command gives a savevalue, matrix or switch a value."""
    presets: bool = False
    """The command's value can be a parameter of the model."""
    nesting: int = 0
    """1 if it opens a DO or IF, -1 if it closes one."""
    drives_window: bool = False
    holds: Kind | None = None
    """The kind of value of the variable or ampervariable, if the verb settles it."""
    keeps_fraction: bool = False
    """The variable's formula is truncated only at the end, if at all."""

    # How it is written
    assigns: bool = False
    """The statement's first operand is `target=value`."""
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


def _verb(is_block: bool, name: str, spec: str = "", traits: str = "", **fields: Any) -> Verb:
    """`traits` names the fields of the Verb that are true."""
    fields |= dict.fromkeys(traits.split(), True)
    return Verb(name, operands(spec), is_block, **fields)


_block, _command = partial(_verb, True), partial(_verb, False)

_SEARCH = "parameter first:number last:number reference:number? class?"
_SEARCH_OPERATORS = (*STATES, *RELATIONS, *EXTREMES)
_CLASSES = "first:number width:number classes:number"

_WORLD: dict[str, Any] = {"dialects": WORLD_ONLY}
_CHAINS: dict[str, Any] = {"dialects": ("classic", "world", "pc")}
_CARDS: dict[str, Any] = {"dialects": CARDS}
_H: dict[str, Any] = {"dialects": ("h",)}
_BARE_CONTROLS = ("JOB", "LIST", "NOXREF", "PAGE", "REALLOCATE", "UNLIST")
LISTING_CONTROLS = (*_BARE_CONTROLS, "OPERCOL")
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

_AMPERVARIABLES = {
    "INTEGER": Kind.WHOLE,
    "REAL": Kind.NUMBER,
    "CHAR": Kind.TEXT,
    "VCHAR": Kind.TEXT,
}

_TABLE = (
    _block("ADOPT", "set:number", **_WORLD),
    _block(
        "ALTER",
        f"group count:number|ALL? attribute:parameter|PR value {_TESTED} exit:block?",
        "wakes",
        **_MEMBERS,
    ),
    _block("CLOSE", "parameter? stream:number? exit:block?", **_WORLD),
    _block("DISPLACE", "transaction:number to:block parameter? exit:block?", "waits", **_WORLD),
    _block("EXAMINE", "group number? exit:block"),
    _block("EXECUTE", "target:block", "borrows"),
    _block("FAVAIL", "facility", "waits"),
    _block(
        "FUNAVAIL",
        "facility owner:CO|RE? owner_to:block? parameter? preempted:CO|RE? preempted_to:block?"
        " waiting:CO|RE? waiting_to:block?",
        "waits",
    ),
    _block("HELP", "routine:raw b:value? c:value? d:value? e:value? f:value? g:value?", "wakes"),
    _block("INDEX", "parameter amount:number"),
    _block("INTEGRATION", "variable:raw state:ON|OFF?", **_WORLD),
    _block("JOIN", "group number?", "wakes"),
    _block("MOVE", "a:raw? b:raw? c:raw? d:raw?", "drives_window", **_CHAINS),
    _block("OPEN", "text:value stream:number? exit:block?", **_WORLD),
    _block("PLUS", "value parameter?", "wakes", **_WORLD),
    _block("READ", "parameter stream:number? exit:block?", **_WORLD),
    _block("REMOVE", f"group count:number|ALL? number? {_TESTED} exit:block?", "wakes", **_MEMBERS),
    _block("SAVAIL", "storage", "waits"),
    _block("SCAN", f"group {_TESTED} attribute:parameter|PR? parameter? exit:block?", **_MEMBERS),
    _block("SEEK", "position:number stream:number?", **_WORLD),
    _block("SUNAVAIL", "storage", "waits"),
    _block("TRACE"),
    _block("UNTRACE"),
    _block("WRITE", "text:value stream:number? exit:block? insert:ON|OFF?", **_WORLD),
    _block("ADVANCE", "mean:number? spread:number?", "delays waits"),
    _block("ASSEMBLE", "count:number", "waits"),
    _block("ASSIGN", "parameter± value function?"),
    _block("BUFFER", traits="waits"),
    _block("COUNT", _SEARCH, operators=_SEARCH_OPERATORS),
    _block("DEPART", "queue units:number?", "wakes"),
    _block("ENTER", "storage units:number?", "wakes may_refuse"),
    _block(
        "GATE",
        "subject:value exit:block?",
        "may_refuse has_condition",
        operators=(*STATES, "M", "NM"),
    ),
    _block("GATHER", "count:number", "waits"),
    _block(
        "GENERATE",
        "mean:number? spread:number? first:number? limit:number? priority:number?",
        "creates delays makes_arrivals",
    ),
    _block("LEAVE", "storage units:number?", "wakes"),
    _block("LINK", "chain order:number|FIFO|LIFO exit:block?", "exits"),
    _block("LOGIC", "switch", "wakes", operators=("S", "R", "I")),
    _block("LOOP", "parameter to:block?", "counts_down"),
    _block("MARK", "parameter?"),
    _block("MATCH", "conjugate:block", "waits"),
    _block("MSAVEVALUE", "matrix± row:number column:number value", "wakes"),
    _block("PREEMPT", "facility mode:PR? to:block? parameter? remove:RE?", "waits may_refuse"),
    _block("PRIORITY", "priority:number buffer:BU|BUFFER|YIELD?", "waits"),
    _block("QUEUE", "queue units:number?", "wakes"),
    _block("RELEASE", "facility", "wakes"),
    _block("RETURN", "facility", "wakes"),
    _block("SAVEVALUE", "savevalue± value", "wakes"),
    _block("SEIZE", "facility", "wakes may_refuse"),
    _block("SELECT", f"{_SEARCH} exit:block?", operators=_SEARCH_OPERATORS),
    _block("SPLIT", "count:number to:block? parameter?"),
    _block("TABULATE", "table weight:number?", "wakes"),
    _block("TERMINATE", "count:number?", "ends exits"),
    _block(
        "TEST",
        "left:value right:value exit:block?",
        "may_refuse has_condition",
        operators=RELATIONS,
    ),
    _block("TRANSFER", "mode:number? b:block? c:block?", "transfers exits"),
    _block(
        "UNLINK",
        "chain to:block count:number|ALL? which:parameter|BACK? reference:value? exit:block?",
        "wakes",
        operators=RELATIONS,
        needs_operator=False,
    ),
    *(_command(name, traits="declares drives_window", **_CHAINS) for name in WINDOW_COMMANDS),
    _command("CONDUCT", "formula:value", "formula", **_WORLD),
    _command("CONTINUE", traits="runs", **_CHAINS),
    _command("EXIT", "code:number?", **_CHAINS),
    _command("EXPERIMENT", defines="procedure", **_WORLD),
    _command("HALT", **_CHAINS),
    _command("INCLUDE", "file:raw", "declares", **_CHAINS),
    _command(
        "INTEGRATE",
        "rate:number level1:number? to1:block? level2:number? to2:block?",
        "formula makes_arrivals declares",
        defines="integral",
        **_WORLD,
    ),
    _command("PROCEDURE", defines="procedure", **_WORLD),
    _command("REPORT", "file:raw? now:NOW?", **_CHAINS),
    _command("SHOW", "formula:value", "formula", **_CHAINS),
    _command("STEP", "count:number", "runs pauses", **_CHAINS),
    _command("STOP", "transaction:number? block? state:ON|OFF?", "pauses", **_CHAINS),
    _block("BLET", "target:number value", "formula assigns", **_H),
    _block("BGETLIST", "list:raw?", "wakes has_io_list", **_H),
    _block("BPUTPIC", "list:raw?", "has_io_list has_picture", **_H),
    _block("BPUTSTRING", "list:raw?", "has_io_list", **_H),
    _command("GETLIST", "list:raw?", "has_io_list", **_H),
    _command("PUTPIC", "list:raw?", "has_io_list has_picture", **_H),
    _command("PUTSTRING", "list:raw?", "has_io_list", **_H),
    *(_command(name, traits="declares", **_CARDS) for name in _BARE_CONTROLS),
    *(
        _command(name, "size:number? length:number?", defines="ampervariable", holds=kind, **_H)
        for name, kind in _AMPERVARIABLES.items()
    ),
    _command("ELSE", **_H),
    *(_command(name, nesting=-1, **_H) for name in ("ENDDO", "ENDIF")),
    _command("HERE", **_H),
    _command("IF", "formula:number", "formula", nesting=1, **_H),
    _command("ELSEIF", "formula:number", "formula", **_H),
    _command(
        "DO", "target:number value:number last:number step:number?", "assigns", nesting=1, **_H
    ),
    _command("FILEDEF", "path:value", "declares", **_H),
    _command("GOTO", "label:raw", **_H),
    _command("LET", "target:number value", "formula declares assigns", **_H),
    _command("MACRO", "arguments:raw?", "declares", **_CARDS),
    _command("OPERCOL", "column:number", "declares", **_CARDS),
    _command("STARTMACRO", traits="declares", **_CARDS),
    _command("SYN", "formula:value", "formula", defines="name", **_CARDS),
    _command("BVARIABLE", "formula:number", "formula", defines="variable", holds=Kind.TRUTH),
    _command("CLEAR", "values:ON|OFF?", "clears prepares"),
    _command("END"),
    _command("EQU", "formula:value", "formula presets", defines="name"),
    _command("FUNCTION", "argument:number shape:raw", "has_points", defines="function"),
    _command("FVARIABLE", "formula:number", "formula keeps_fraction", defines="variable"),
    _command("INITIAL", "target:value value:value|UNSPECIFIED?", "declares initializes presets"),
    _command(
        "MATRIX",
        "unused:raw? rows:number columns:number d3:number? d4:number? d5:number? d6:number?",
        defines="matrix",
    ),
    _command("QTABLE", f"queue {_CLASSES}", defines="table"),
    _command("RESET", traits="prepares"),
    _command("RMULT", " ".join(f"seed{stream}:number?" for stream in range(1, 9)), "declares"),
    _command("SIMULATE", traits="declares"),
    _command("START", "count:number print:NP? snap:number? chains:number?", "runs starts"),
    _command("STORAGE", "capacity:number", "presets", defines="storage"),
    _command("TABLE", f"argument:number? {_CLASSES}", defines="table"),
    _command("VARIABLE", "formula:value", "formula", defines="variable", holds=Kind.WHOLE),
)

NO_VERB = _command("")
"""Stands in for a word that is no verb. It has no traits."""
REVISE = _command("revision of the blocks")
"""No deck spells it: it stands among the commands where blocks change between two runs."""

VERBS = {verb.name: verb for verb in _TABLE}
FREE_VERBS = {name: verb for name, verb in VERBS.items() if "world" in verb.dialects}
CARD_VERBS = {name: verb for name, verb in VERBS.items() if "h" in verb.dialects}

COMPUTED_MODES = ("ALL", "PICK", "FN", "P", "SBR")
"""The modes of TRANSFER that reckon with the numbers of blocks."""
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
