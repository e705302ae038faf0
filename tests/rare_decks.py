"""Squeezable decks in which the rarer blocks, SNAs and operators meet the common ones."""

from squeezed_decks import Deck

SNAS = """P1 P2 P1 P2 PR M1 C1 AC1 X1 X2 Q1 Q2 QC1 QM1 QZ1 QA1 QT1 QX1 F1 F2 FC1 FR1 FT1 FV1 FI1 S$ROOM
R$ROOM SC$ROOM SM$ROOM SA$POOL SR$POOL SE$ROOM SF$ROOM LS1 CH1 CC1 CM1 TC$STAY TB$STAY TG1 RN3 FN$TWO
FN$STEP V$MIX BV$CALM MX$GRID(1,P2) Q*2 X*2 F*2""".split()  # noqa: SIM905


class RareDeck(Deck):
    def sna(self):
        sna = self.rng.choice(SNAS)
        return sna.replace("*2", "(P2)") if self.is_scan else sna

    def formula(self, depth=2):
        rng = self.rng
        if not depth or rng.random() < 0.25:
            return rng.choice([self.sna(), self.sna(), str(rng.randint(0, 3)), self.value("MOST")])
        left, right = self.formula(depth - 1), self.formula(depth - 1)
        times = "#" if self.dialect in ("world", "pc") else "*"
        operator = rng.choice(["+", "-", "-", times, "'L'", "'E'", "'GE'", "'NE'", "'OR'", "'AND'"])
        if rng.random() < 0.15:
            operator, right = rng.choice("/@"), "2"
        return f"({left}{operator}{right})"

    def computed(self):
        """The SNA of a new variable."""
        name, formula = self.label(), self.formula()
        is_truth = "'" in formula and self.dialect != "world"
        verb = "BVARIABLE" if is_truth else self.rng.choice(["VARIABLE", "FVARIABLE"])
        self.definitions.append(f"{name}: {verb} {formula}")
        return f"{'BV' if is_truth else 'V'}${name}"

    def operand(self):
        return self.rng.choice([self.sna, self.computed])()

    def reading(self):
        rng, at, value = self.rng, self.label(), self.operand()
        relation, tally = (
            rng.choice(["E", "NE", "G", "LE", "L"]),
            f"SAVEVALUE 1{rng.randint(0, 3)}+",
        )
        return rng.choice(
            [
                f"{tally},{value}",
                f"ASSIGN 7,{value} | {self.resource()} | {tally},P7",
                f"ASSIGN 7,1 | ASSIGN 7-,{value} | {tally},P7",
                f"TEST {relation} {value},{self.operand()},{at} | {tally},1 | {at}: MARK",
                f"TEST {relation} {value},{rng.randint(0, 2)},{at} | {tally},1 | {at}: MARK",
                f"TEST {relation} {self.computed()},{rng.randint(0, 1)} | {tally},AC1",
                f"MSAVEVALUE GRID-,FN$TWO,P2,{value}",
                f"MARK 7 | {self.resource()} | {tally},MP7",
                f"INDEX 2,{rng.randint(0, 1)} | {tally},P1",
                f"COUNT {relation} 7,1,P2,{value},{rng.choice(['Q', 'FC', 'X'])} | {tally},P7",
                f"COUNT {rng.choice(['U', 'NU', 'LS'])} 7,1,2 | {tally},P7",
                f"SELECT {relation} 7,1,3,{value},Q,{at} | {tally},P7 | {at}: MARK",
                f"SELECT {rng.choice(['MIN', 'MAX'])} 7,P2,3,,{rng.choice(['QC', 'X'])} | {tally},P7",
                f"SELECT NU 7,1,2,,,{at} | {self.held('P7')} | {at}: MARK",
                "TABULATE STAY,P2",
            ]
        )

    def route(self):
        rng, (at, other, last, name) = self.rng, [self.label() for _ in range(4)]
        ways = f"{at}: SAVEVALUE 14+,1 | {other}: SAVEVALUE 15+,1 | {last}: {self.resource()}"
        choice = rng.randrange(5)
        if choice == 0:
            self.extras.append(f"{name}: {self.resource()} | TRANSFER P,8,1")
            return f"TRANSFER SBR,{name},8 | {self.stay()} | TRANSFER SBR,{name},8 | MARK"
        if choice == 1:
            self.definitions.append(
                f"{name}: FUNCTION {rng.choice(['P1', 'Q1'])},D2 | 1,{at}/9,{last}"
            )
            return f"TRANSFER {rng.choice([f'FN,{name}', f',FN${name}'])} | {ways}"
        if choice == 2:
            return f"TRANSFER PICK,{at},{last} | {ways}"
        if choice == 3:
            first, second = f"{at}: {self.held(1)}", f"{other}: {self.held(2)}"
            return f"TRANSFER ALL,{at},{other},4 | {first} | TRANSFER ,{last} | {second} | {last}: MARK"
        waits = f"{other}: MATCH {last}"
        self.extras.append(f"{at}: {self.stay()} | {waits} | TERMINATE")
        return f"SPLIT 1,{at} | {self.stay()} | GATE M {other},{last} | SAVEVALUE 16+,1 | {last}: MATCH {other}"

    def members(self):
        rng, at, other = self.rng, self.label(), self.label()
        count, relation = (
            rng.choice(["1", "2", "ALL"]),
            rng.choice(["", " G", " NE", " MIN", " MAX"]),
        )
        test = f"1,{'' if 'M' in relation else rng.choice(['2', 'P1'])}"
        missed = f"{other} | SAVEVALUE 17+,1 | {other}: MARK"
        choice = rng.choice(
            [
                f"ALTER{relation} 2,{count},{rng.choice(['2', 'PR'])},FN$TWO,{test},{missed}",
                f"SCAN{relation} 2,{test},{rng.choice(['2', 'PR'])},7,{other} | SAVEVALUE 17+,P7 | {other}: MARK",
                f"REMOVE{relation} 2,{count},,{test},{missed}",
                f"EXAMINE 2,,{missed}",
                f"JOIN 3,P1 | EXAMINE 3,{self.operand()},{missed} | REMOVE 3,,P2",
                f"UNLINK{'' if 'M' in relation else relation} 3,{at},{count},1,{rng.choice(['', '2'])},{missed}",
                f"UNLINK 3,{at},{count},BV$CALM,,{missed}",
                f"UNLINK 3,{at},{count},BACK,,{missed}",
            ]
        )
        if "UNLINK" not in choice:
            return f"JOIN 2 | {self.stay()} | {choice} | {self.resource()}"
        order = rng.choice(["FIFO", "LIFO", "1PH" if self.is_scan else "P1", "PR", "M1"])
        self.extras.append(f"{at}: SAVEVALUE 18+,P1 | {self.resource()} | TERMINATE")
        self.extras.append(f"GENERATE 4,2 | ASSIGN 1,FN$STEP | ASSIGN 2,FN$TWO | LINK 3,{order}")
        return choice

    def of_dialect(self):
        rng, at = self.rng, self.label()
        if self.dialect == "h":
            return rng.choice(
                [
                    f"BLET &SOME=&SOME+{self.sna()}",
                    "BLET &SOME=P1 | TEST LE &SOME,2",
                    "BLET PR=P2",
                    f"BLET X2={self.sna()}",
                ]
            )
        if self.dialect != "world":
            return self.reading()
        self.extras.append(f"{at}: SAVEVALUE 19+,XN1 | TERMINATE")
        return rng.choice(
            [
                f"DISPLACE X20,{at},7 | SAVEVALUE 20,XN1 | SAVEVALUE 19+,TG1",
                f"ADOPT P2 | {rng.choice(['ASSEMBLE', 'GATHER'])} 2 | SAVEVALUE 19+,A1",
                f"SAVEVALUE 2+,(Bump({self.sna()}))",
                "TEST LE (Bump(0)),9",
                "PLUS (Bump(P1)),7 | SAVEVALUE 19+,P7",
                f"ASSIGN Desk,Left | TRANSFER .5,,{at}A | ASSIGN Desk,Right | {at}A: {self.held('P$Desk')}",
            ]
        )

    def kinds(self):
        rare = [self.reading, self.reading, self.route, self.members, self.of_dialect]
        return [*super().kinds(), *rare]

    def preamble(self):
        if self.dialect == "world":
            body = "Calls=Calls+1; RETURN By+X1+Calls@3;"
            return ["Calls: EQU 0", f"PROCEDURE Bump(By) BEGIN {body} END;"]
        return ["INTEGER &SOME"] * (self.dialect == "h")
