"""Random decks for any dialect, whose capacities, times and priorities are parameters.

Each is roomy as it stands. `squeezed` gives values with which its transactions compete and tie.
"""

import re

SCANS = ("h", "ibm")


def squeezed(rng):
    capacities = {"pool": rng.randint(2, 3), "room": rng.randint(1, 2)}
    times = {name: rng.choice([0, 1, 2, 3, 4, 6]) for name in ("slow", "wait")}
    others = {"gap": rng.choice([2, 3, 4, 6]), "rank": rng.randint(0, 3), "most": rng.randint(0, 3)}
    return capacities | times | others


class Deck:
    def __init__(self, rng, dialect):
        self.rng, self.dialect, self.is_scan = rng, dialect, dialect in SCANS
        self.labels = 0
        self.extras, self.definitions = [], []
        self.uses_equ = not self.is_scan and rng.random() < 0.5

    def value(self, name):
        return name if self.uses_equ else f"X${name}"

    def label(self):
        self.labels += 1
        return f"AT{self.labels}Z"

    def stay(self):
        slow = self.value("SLOW")
        times = [
            "1",
            "2",
            "3",
            "4",
            "3,1",
            "2,2",
            "4,FN$RAMP",
            slow,
            slow,
            "FN$STEP",
            "P1",
            "V$MIX",
        ]
        return f"ADVANCE {self.rng.choice(times)}"

    def held(self, n):
        return f"SEIZE {n} | {self.stay()} | RELEASE {n}"

    def resource(self):
        rng, n, stay = self.rng, self.rng.randint(1, 2), self.stay()
        units = rng.choice(["1", "2", "P2"])
        return rng.choice(
            [
                self.held(n),
                self.held("P2"),
                f"QUEUE {n} | SEIZE {n} | DEPART {n} | {stay} | RELEASE {n}",
                f"QUEUE {n} | SEIZE {n} | DEPART {n} | {stay} | RELEASE {n}",
                f"QUEUE 3 | ENTER ROOM | DEPART 3 | {stay} | LEAVE ROOM",
                f"QUEUE 3,2 | ENTER ROOM | {self.held(n)} | LEAVE ROOM | DEPART 3,2",
                f"ENTER POOL,{units} | {stay} | LEAVE POOL,{units}",
                f"SEIZE 1 | {stay} | SEIZE 2 | RELEASE 1 | {self.stay()} | RELEASE 2",
                f"SELECT MIN 3,1,2,,Q | QUEUE P3 | SEIZE P3 | DEPART P3 | {stay} | RELEASE P3",
                f"PREEMPT {n}{rng.choice(['', ',PR'])} | {stay} | RETURN {n}",
            ]
        )

    def condition(self):
        rng, n, stay = self.rng, self.rng.randint(1, 2), self.stay()
        most, at, other = self.value("MOST"), self.label(), self.label()
        counted = f"SAVEVALUE 1+,1 | {stay} | SAVEVALUE 1-,1"
        return rng.choice(
            [
                f"GATE NU {n} | {self.held(n)}",
                f"GATE SNF ROOM | ENTER ROOM | {stay} | LEAVE ROOM",
                f"GATE {rng.choice(['LS', 'LR'])} 1",
                f"TEST LE X1,{most} | {counted}",
                f"TEST LE X1,P1 | {counted}",
                f"TEST E BV$CALM,1 | {counted}",
                f"TEST G FN$STEP,X1 | {counted}",
                f"TEST GE M1,{self.value('WAIT')}",
                f"TEST LE Q{n},{most},{at} | {self.held(n)} | {at}: TABULATE STAY",
                f"GATE NU {n},{at} | {self.held(n)} | {at}: SAVEVALUE 2+,1",
                f"TEST LE W${at},{most} | {at}: {stay}",
                f"TEST LE W${at},{most} | {at}: {self.held(n)}",
                f"{at}: {self.held(n)} | SAVEVALUE 3+,N${at}",
                f"{at}: TEST G N${at},1,{other} | SAVEVALUE 3+,W${at} | {other}: MARK",
                (
                    f"TRANSFER BOTH,,{other} | {self.held(1)} | TRANSFER ,{at}"
                    f" | {other}: {self.held(2)} | {at}: MARK"
                ),
                f"TRANSFER BOTH,,{at} | {self.held(n)} | {at}: SAVEVALUE 2+,1",
                f"TRANSFER BOTH,,{at} | GATE LS 1 | {stay} | {at}: TEST LE X1,2 | {counted}",
            ]
        )

    def flow(self):
        rng, stay, at, other = self.rng, self.stay(), self.label(), self.label()
        order = rng.choice(["FIFO", "LIFO", "1PH" if self.is_scan else "P1", "PR"])
        which = rng.choice(["", "", ",BACK"])
        if rng.random() < 0.1:
            return self.copy_aside()
        return rng.choice(
            [
                f"PRIORITY {rng.choice([0, 1, 2, self.value('RANK')])}",
                f"PRIORITY {rng.randint(0, 2)},BUFFER",
                "BUFFER",
                "LOGIC I 1",
                "LOGIC S 1 | LOGIC R 1",
                "SAVEVALUE 4+,XN1" if not self.is_scan else "SAVEVALUE 4+,XID1",
                "MSAVEVALUE GRID+,P2,FN$TWO,FN$STEP",
                f"{at}: {stay} | TRANSFER .3,,{at}",
                f"ASSIGN 4,2 | {at}: {self.resource()} | LOOP 4,{at}",
                f"SPLIT 1,{at} | {self.resource()} | {at}: ASSEMBLE 2",
                (
                    f"SPLIT 1,{other} | {stay} | TRANSFER ,{at} | {other}: {self.stay()}"
                    f" | {at}: {rng.choice(['ASSEMBLE', 'GATHER'])} 2"
                ),
                f"SPLIT 2,{at},5 | {at}: SAVEVALUE 5+,P5 | {self.resource()} | ASSEMBLE 3",
                f"LINK 1,{order},{at} | {at}: {stay} | UNLINK 1,{at},1{which}",
                f"LINK 2,{order},{at} | {at}: {self.held(1)} | UNLINK 2,{at},1{which}",
                f"JOIN 1 | {self.resource()} | SAVEVALUE 6+,{'G1' if self.is_scan else 'GT1'} | REMOVE 1"
                if self.dialect != "h" and not self.is_scan
                else stay,
                f"TRANSFER SIM,{at},{other} | {other}: SAVEVALUE 7+,1 | {at}: MARK",
            ]
        )

    def copy_aside(self):
        here, there, aside = self.label(), self.label(), self.label()
        if self.rng.random() < 0.5:
            self.extras.append(f"{aside}: SAVEVALUE 8+,P1 | LOGIC I 1 | TERMINATE")
            return f"SPLIT 1,{aside}"
        self.extras.append(f"{aside}: {self.stay()} | {there}: MATCH {here} | TERMINATE")
        return f"SPLIT 1,{aside} | {self.stay()} | {here}: MATCH {there}"

    def disturbance(self):
        rng, away = self.rng, self.label()
        down = f"ADVANCE {self.value('WAIT')} | FAVAIL 3"
        choice = rng.choice(
            [
                "LOGIC I 1",
                "LOGIC S 1 | ADVANCE 2 | LOGIC R 1",
                f"FUNAVAIL 1{rng.choice(['', ',CO', ',CO,,,CO,,CO'])} | ADVANCE 2 | FAVAIL 1",
                "SUNAVAIL ROOM | ADVANCE 3 | SAVAIL ROOM",
                f"PREEMPT 3,PR,{away},6,RE | ADVANCE 1 | RETURN 3",
                f"FUNAVAIL 3,RE,{away},6,RE,{away},RE,{away} | {down}",
            ]
        )
        if away in choice:
            self.extras.append(f"{away}: SAVEVALUE 9+,P6 | ADVANCE P1 | TERMINATE")
            self.extras.append(
                f"GENERATE 4,2 | ASSIGN 1,2 | ASSIGN 6,0 | {self.held(3)} | TERMINATE"
            )
        return f"GENERATE {rng.choice(['7,', '8,3'])},,,{rng.choice([0, 4])} | {choice} | TERMINATE"

    def kinds(self):
        return [self.resource, self.condition, self.flow]

    def preamble(self):
        return []

    def source(self):
        rng, gap = self.rng, self.value("GAP")
        times = rng.choice([f"{gap},", f"{gap},", f"{gap},2", "6,", "5,3", f"{gap},FN$RAMP"])
        first = rng.choice(["", "", "", "3", self.value("WAIT")])
        limit = rng.choice(["", "", "", "", "9", self.value("GAP")])
        times = "," if limit and rng.random() < 0.4 else times
        priority = rng.choice([0, 0, 1, 2, self.value("RANK"), "FN$TWO"])
        opening = rng.choice(
            [
                "",
                "",
                "",
                "GATE LR 1 | ",
                f"{self.held(1).replace('P1', '2').replace('V$MIX', '1')} | ",
            ]
        )
        kinds = self.kinds()
        steps = " | ".join(rng.choice(kinds)() for _ in range(rng.randint(1, 3)))
        return (
            f"GENERATE {times},{first},{limit},{priority} | {opening}ASSIGN 1,FN$STEP"
            f" | ASSIGN 2,FN$TWO | {steps} | TERMINATE"
        )

    def text(self):
        rng = self.rng
        values = {"GAP": 40, "SLOW": 2, "WAIT": 1, "RANK": 0, "MOST": 50}
        setting = "{}: EQU {}" if self.uses_equ else "INITIAL X${},{}"
        segments = [self.source() for _ in range(rng.randint(1, 3))]
        segments += [self.disturbance() for _ in range(rng.randint(0, 2))]
        again = "CLEAR" if self.uses_equ else "RESET"
        return " | ".join(
            [
                *self.preamble(),
                *(setting.format(*pair) for pair in values.items()),
                "POOL: STORAGE 90 | ROOM: STORAGE 90 | STAY: TABLE M1,2,2,6 | WAITS: QTABLE 1,0,2,5",
                f"GRID: MATRIX {'MX' if self.is_scan else ''},2,2 | MIX: VARIABLE P1+X1@2",
                "CALM: BVARIABLE (X1'L'3)*(LS1)"
                if self.is_scan
                else "CALM: BVARIABLE (X1'L'3)'AND'(LS1'E'0)",
                "RAMP: FUNCTION RN2,C3 | 0,0/.6,1/1,3 | STEP: FUNCTION RN1,D3 | .3,1/.7,2/1,4",
                "TWO: FUNCTION RN1,D2 | .5,1/1,2",
                *self.definitions,
                *segments,
                *self.extras,
                rng.choice(
                    [
                        "GENERATE 60 | TERMINATE 1",
                        "GENERATE ,,,1 | T: ADVANCE 60 | SPLIT 1,T | TERMINATE 1",
                    ]
                ),
                f"START 1 | {rng.choice(['RESET', again])} | START 2",
            ]
        )


def squeezable_deck(rng, dialect, kind=Deck):
    """Its text, laid out in the columns that every dialect reads."""

    def card(statement):
        if re.match(r"[\d.]+,", statement):
            return statement
        label, _, rest = statement.rpartition(": ")
        verb, _, operands = rest.partition(" ")
        if verb != "PROCEDURE" and " " in operands:
            operator, _, operands = operands.partition(" ")
            verb += f" {operator}"
        return f" {label:<8} {verb:<10} {operands}".rstrip()

    return "\n".join(map(card, kind(rng, dialect).text().split(" | "))) + "\n"
