"""Checks that belong to one verb."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise
from math import prod

from simpy_gpss.core.limits import Limits

from ..language.snas import CLASSES, STATES, looks_like_sna
from ..language.verbs import EXTREMES, RELATIONS, WINDOW_COMMANDS
from ..problems import LimitMistake, Mistake, Problems, nearest
from ..syntax import nodes
from ..syntax.nodes import Ampervariable, Call, Keyword, Name, Number, Sna, String, ungrouped, walk
from .operands import DECIMAL_COMMA
from .program import Instruction, Program

Rule = Callable[[Instruction, Program, Problems], None]
RULES: dict[str, list[Rule]] = {}
SMALL_MEAN = 50
NEARLY_CERTAIN = 0.99
"""Tables of a distribution without an upper end stop a little short of 1."""


def rule(*verbs: str) -> Callable[[Rule], Rule]:
    def register(check: Rule) -> Rule:
        for verb in verbs:
            RULES.setdefault(verb, []).append(check)
        return check

    return register


@rule("GENERATE", "ADVANCE")
def delay(block: Instruction, program: Program, problems: Problems) -> None:
    mean, spread, line = block.get("mean"), block.get("spread"), block.line
    for operand in ("mean", "spread"):
        value = block.get(operand)
        if isinstance(value, Number) and value.value < 0:
            raise block.mistake(operand, "a time cannot be negative")
        if isinstance(value, Number) and value.value % 1 and program.dialect.whole_numbers:
            problems.note(line, f"{value.value:g} is truncated: this dialect has a whole clock")
    if not isinstance(mean, Number):
        return
    if isinstance(spread, Number) and spread.value > mean.value:
        message = f"the spread {spread.value:g} exceeds the mean {mean.value:g}, so a delay can be"
        message += f" negative ({DECIMAL_COMMA})"
        if not program.dialect.tolerates_wide_spread or not mean.value:
            raise block.mistake("spread", message)
        problems.note(line, message)
    if program.dialect.whole_numbers and mean.value < SMALL_MEAN and _is_curve(block, program):
        problems.note(
            line,
            f"truncation lowers a mean of {mean.value:g} by about one half;"
            f" choose a time unit that makes it at least {SMALL_MEAN}",
        )


def _is_curve(block: Instruction, program: Program) -> bool:
    spread = block.get("spread")
    functions = program.formulas_of(spread) if spread and nodes.is_function(spread) else []
    return any(f.keyword("shape") == "C" and is_random(f) for f in functions)


def is_random(function: Instruction) -> bool:
    argument = function.get("argument")
    return isinstance(argument, Sna) and argument.family == "RN"


@rule("GENERATE")
def generate(block: Instruction, program: Program, problems: Problems) -> None:
    if "mean" not in block and "limit" not in block and program.dialect.needs_mean_or_limit:
        raise Mistake("GENERATE needs operand A (mean) or D (limit)")
    for operand, value in block.operands.items():
        for node in walk(value):
            if isinstance(node, Sna) and node.entity == "parameter":
                raise block.mistake(
                    operand,
                    "GENERATE cannot read a parameter, since its transaction does not exist yet; "
                    "use a savevalue",
                )


@rule("TRANSFER")
def transfer(block: Instruction, program: Program, problems: Problems) -> None:
    mode = block.get("mode")
    if isinstance(mode, Name) and mode.name in program.labels and "b" not in block:
        raise block.mistake("mode", f"an unconditional TRANSFER begins with a comma: ,{mode.name}")
    if mode is None and "b" not in block:
        raise Mistake("TRANSFER needs a destination, as in TRANSFER ,Next")
    if mode is not None and not isinstance(mode, Keyword) and not ("b" in block or "c" in block):
        raise Mistake("a fractional TRANSFER needs a destination, as in TRANSFER .3,,Next")
    if isinstance(mode, Number):
        top = 1000 if isinstance(mode.value, int) else 1
        if not 0 <= mode.value <= top:
            raise block.mistake("mode", "this must be a fraction up to 1, or parts per thousand")
    if block.keyword("mode") in ("ALL", "PICK") and "c" in block:
        first, last = program.target(block.get("b"), block), program.target(block["c"], block)
        step = program.constant(block.get("step") or Number(1))
        if not first or not last or step is None:
            return
        if step < 1 or last < first or (last - first) % step:
            raise block.mistake(
                "c",
                f"steps of {step:g} do not lead from block {first} to {last}; "
                "correct operand B, C or D",
            )


@rule("SELECT", "COUNT")
def search(block: Instruction, program: Program, problems: Problems) -> None:
    operator = block.source.operator
    if operator not in STATES and "class" not in block:
        raise Mistake(f"{block.name} {operator} needs operand E, an SNA class such as Q")
    if operator in RELATIONS and "reference" not in block:
        raise Mistake(f"{block.name} {operator} needs operand D, the value to compare with")
    if "class" in block and CLASSES[block.keyword("class")].entity == "matrix":
        raise block.mistake(
            "class", "a matrix cannot be searched by SELECT or COUNT; give a class such as Q or X"
        )


@rule("PREEMPT")
def preempt(block: Instruction, program: Program, problems: Problems) -> None:
    if "remove" in block and "to" not in block:
        raise block.mistake("remove", "RE needs operand C, where the displaced transaction goes")


@rule("UNLINK")
def unlink(block: Instruction, program: Program, problems: Problems) -> None:
    if "reference" in block and ("which" not in block or block.keyword("which")):
        raise block.mistake("reference", "operand E needs a parameter to compare in operand D")


@rule("MATCH")
def match(block: Instruction, program: Program, problems: Problems) -> None:
    other = program.destination(block, "conjugate")
    if other is not None and other.name != "MATCH" and not other.source.broken:
        message = f"this is a {other.name} block, not a MATCH; name the other MATCH of the pair"
        raise block.mistake("conjugate", message)


@rule("FUNCTION")
def function(command: Instruction, program: Program, problems: Problems) -> None:
    shape, fields = command.keyword("shape"), command.source.points
    xs = [program.constant(x) for x, _ in command.points]
    for index, (x, y) in enumerate(command.points):
        x_field, y_field = fields[index]
        if shape in "LM" and xs[index] != index + 1:
            raise x_field.mistake(
                f"x must count 1, 2, 3 …; {index + 1} is due here, in a function of type L or M"
            )
        if isinstance(x, String):
            raise x_field.mistake("the x of a function must be a number")
        if shape == "C" and program.constant(y) is None:
            raise y_field.mistake("the y of a C function must be a number")
        if shape in "DL" and any(isinstance(node, Sna | Call) for node in walk(y)):
            other = {"D": "E", "L": "M"}[shape]
            raise y_field.mistake(
                f"only a function of type {other} computes its y; "
                "change the type, or give a constant"
            )
    for (left, right), point in zip(pairwise(xs), fields[1:], strict=True):
        if left is not None and right is not None and right < left:
            raise point[0].mistake(
                f"x values are out of order: {right:g} follows {left:g}; "
                "list the points by rising x"
            )
    if not is_random(command):
        return
    if shape in "LM":
        message = f"a function of type {shape} cannot have RN as its argument; use type D or E"
        raise command.mistake("argument", message)
    first, last = xs[0] or 0, 1 if xs[-1] is None else xs[-1]
    if first < 0 or last > 1:
        raise fields[-1][0].mistake("with RN as argument, x is a probability from 0 to 1")
    if last < NEARLY_CERTAIN:
        message = f"the probabilities end at {last:g}, not at 1; each x is the sum of those so far"
        problems.note(fields[-1][0].line, message, fields[-1][0].column)


@rule("INITIAL", "SAVEVALUE", "MSAVEVALUE", "ASSIGN")
def stored_fraction(instruction: Instruction, program: Program, problems: Problems) -> None:
    value = instruction.get("value")
    if isinstance(value, Number) and value.value % 1 and program.dialect.whole_numbers:
        message = f"{value.value:g} is truncated: this dialect stores whole numbers"
        problems.note(instruction.line, message)


@rule("INITIAL")
def initial(command: Instruction, program: Program, problems: Problems) -> None:
    target = command["target"]
    if isinstance(target, Name) and program.defining("matrix", target.name):
        return
    if not isinstance(target, Sna) or target.entity not in ("savevalue", "switch", "matrix"):
        raise command.mistake(
            "target", "INITIAL sets a savevalue (X), a switch (LS) or a matrix (MX)"
        )


@rule("STORAGE", "START", "STEP", "MATRIX", "TABLE", "QTABLE")
def sizes(command: Instruction, program: Program, problems: Problems) -> None:
    counts = []
    for operand in ("capacity", "count", "classes", "rows", "columns", "d3", "d4", "d5", "d6"):
        if (value := program.constant(command.get(operand))) is not None:
            if value < 1:
                raise command.mistake(operand, f"the {operand} must be at least 1")
            counts.append(value)
    if (width := program.constant(command.get("width"))) is not None and width <= 0:
        raise command.mistake("width", "the width of a class must be positive")
    if command.verb.defines in ("matrix", "table") and prod(counts) > Limits.cells:
        raise LimitMistake(
            f"this {command.verb.defines} is past the limit of {Limits.cells:,} cells"
        )


@rule("EQU", "SYN")
def equ(command: Instruction, program: Program, problems: Problems) -> None:
    if command.source.label in program.labels and not program.dialect.equ_may_name_label:
        raise Mistake(
            f"{command.source.label} labels a block, so EQU cannot change it; rename one of them"
        )
    if isinstance(command.key, int):
        raise Mistake("EQU needs a name before it, not a number")
    formula = ungrouped(command["formula"])
    if isinstance(formula, String) and command.key in program.used["parameter"]:
        raise command.mistake("formula", f"{command.key} names a parameter, so it must be a number")


@rule("FUNAVAIL")
def funavail(block: Instruction, program: Program, problems: Problems) -> None:
    for group in ("owner", "waiting"):
        if block.keyword(group) == "RE" and f"{group}_to" not in block:
            raise block.mistake(group, "RE needs a block to go to in the next operand")
    if "waiting_to" in block and block.keyword("waiting") != "RE":
        raise block.mistake("waiting_to", "operand H needs RE in operand G")


@rule("ALTER", "REMOVE", "SCAN")
def members(block: Instruction, program: Program, problems: Problems) -> None:
    if "tested" not in block and ("reference" in block or block.source.operator in EXTREMES):
        raise Mistake(f"{block.name} needs the parameter, or PR, that it is to test")
    if "number" in block and ("count" in block or "tested" in block):
        raise block.mistake(
            "number", "REMOVE takes either a number or a choice of transactions, not both"
        )
    if block.name == "SCAN" and ("attribute" in block) != ("parameter" in block):
        raise Mistake("SCAN needs both operand D, what to copy, and operand E, where to")


@rule("EXECUTE")
def execute(block: Instruction, program: Program, problems: Problems) -> None:
    other = program.destination(block, "target")
    if other is not None and (other.verb.borrows or other.verb.creates):
        raise block.mistake(
            "target", f"a block of type {other.name} cannot be executed; name another block"
        )


@rule("INTEGRATION")
def integration(block: Instruction, program: Program, problems: Problems) -> None:
    if (name := block.fields["variable"].text.upper()) not in program.definitions["integral"]:
        raise block.mistake(
            "variable", f"no INTEGRATE defines {name}; add one, or correct the name"
        )


@rule("INTEGRATE")
def integrate(command: Instruction, program: Program, problems: Problems) -> None:
    if any((f"level{n}" in command) != (f"to{n}" in command) for n in (1, 2)):
        raise Mistake("each threshold needs both a level and a block")
    if command.key not in program.definitions["name"]:
        raise Mistake(f"{command.key} needs an initial value from an EQU")


@rule("CONDUCT")
def conduct(command: Instruction, program: Program, problems: Problems) -> None:
    experiment = ungrouped(command["formula"])
    if isinstance(experiment, Name) and experiment.name in program.definitions["procedure"]:
        experiment = command.operands["formula"] = Call(experiment.name, ())
    if not isinstance(experiment, Call):
        raise command.mistake("formula", "CONDUCT calls an experiment, as in CONDUCT Name(1,2)")


@rule("STOP")
def stop(command: Instruction, program: Program, problems: Problems) -> None:
    block = program.destination(command, "block")
    if block is not None and block.verb.creates:
        raise command.mistake("block", "a run cannot pause before a GENERATE; name the next block")


@rule("MOVE", "REPORT", *WINDOW_COMMANDS)
def left_out(command: Instruction, program: Program, problems: Problems) -> None:
    if command.verb.drives_window:
        problems.note(command.line, f"{command.name} only drives a window, and is left out")
    elif "file" in command:
        problems.note(command.line, "reports go to standard output, not to this file")


@rule("LET", "BLET")
def let(instruction: Instruction, program: Program, problems: Problems) -> None:
    match instruction["target"]:
        case Ampervariable() | Sna(entity="savevalue" | "matrix"):
            return
        case Sna("P" | "PH" | "PF" | "PB" | "PL" | "PR") if instruction.verb.is_block:
            return
    raise instruction.mistake(
        "target",
        f"{instruction.name} cannot set this; it sets an ampervariable, a savevalue or a matrix's "
        "cell, and BLET also a parameter or PR",
    )


@rule("DO")
def do(command: Instruction, program: Program, problems: Problems) -> None:
    if not isinstance(counter := command["target"], Ampervariable) or counter.index is not None:
        raise command.mistake("target", "DO counts with a plain ampervariable, as in DO &I=1,10")


@rule("GETLIST", "BGETLIST")
def getlist(instruction: Instruction, program: Program, problems: Problems) -> None:
    targets = list(instruction.details.values())
    if not targets or not all(isinstance(target, Ampervariable) for target in targets):
        raise Mistake(f"{instruction.name} reads into ampervariables only; list them, as in &A,&B")
    labels = program.labels if instruction.verb.is_block else program.control_labels()
    for option in ("END", "ERR"):
        if (label := instruction.details.options.get(option)) and label not in labels:
            raise Mistake(f"there is no label {label} for {option}{nearest(label, labels)}")


@rule("GOTO")
def goto(command: Instruction, program: Program, problems: Problems) -> None:
    if (label := command.fields["label"].text.upper()) not in (labels := program.control_labels()):
        hint = nearest(label, labels)
        raise command.mistake("label", f"no control statement has the label {label}{hint}")


@rule("RESET")
def reset(command: Instruction, program: Program, problems: Problems) -> None:
    rest = command.source.unmarked
    if rest and looks_like_sna(re.split(r"[\s,-]", rest.text)[0]):
        raise Mistake(
            "a RESET that spares entities is not supported; remove the list to reset them all",
            rest.column,
        )


@rule("JOB")
def job(command: Instruction, program: Program, problems: Problems) -> None:
    if program.blocks and program.blocks[0].line.number < command.line.number:
        raise Mistake("JOB begins another model; put each in a file of its own")


@rule("MATRIX")
def matrix(command: Instruction, program: Program, problems: Problems) -> None:
    if command.cell_types != program.definitions["matrix"][command.key][0].cell_types:
        raise Mistake(f"a matrix of another type has the name {command.key} too; rename one")


@rule("INTEGER", "REAL", "CHAR", "VCHAR")
def declaration(command: Instruction, program: Program, problems: Problems) -> None:
    first = program.definitions["ampervariable"][command.key][0]
    if first is not command:
        raise Mistake(
            f"{command.key} is already declared on line {first.line.number}; remove or rename one"
        )
