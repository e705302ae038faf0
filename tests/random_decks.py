"""Random decks that run to their end."""


def tangled_deck(rng, size):
    def label():
        return f"B{rng.randrange(size)}"

    def nearby(index):
        return f"B{min(max(index + rng.randint(-4, 6), 0), size - 1)}"

    lines = ["Route FUNCTION RN3,D2", f".5,{label()}/1,{label()}", "Pool STORAGE 2"]
    lines += ["GENERATE 3,1", "ASSIGN 1,3"]
    for index in range(size):
        near, far = nearby(index), rng.choice([nearby(index), nearby(index), label()])
        choices = [
            *["ADVANCE 1,1", "SAVEVALUE Sum+,1", "MARK"] * 3,
            *[f"TEST L RN2,500,{near}", f"TRANSFER .4,,{near}", f"TRANSFER .5,{near},{far}"] * 2,
            f"LOOP 1,{near}",
            f"GATE SE Pool,{far}",
            f"TRANSFER BOTH,{near},{far}",
            f"TRANSFER ,{near}",
            "TERMINATE",
            rng.choice(["TRANSFER FN,Route", f"SPLIT (RN2<50),{far}", "ASSIGN 1,2", "MARK"]),
        ]
        lines.append(f"B{index} {rng.choice(choices)} ; remark {index}.")
    lines += ["TERMINATE", "GENERATE 7", f"TRANSFER ,{label()}", "GENERATE 60", "TERMINATE 1"]
    return "\n".join([*lines, "START 1"])


def contended_deck(rng):
    """Several streams of transactions that compete, preempt, wait on conditions and split."""

    def time(mean):
        return rng.choice([f"{mean}", f"{mean},{rng.randint(1, mean)}", f"{mean},FN$Ramp"])

    def stay():
        return f"ADVANCE {time(rng.randint(2, 9))}"

    def step(label):
        n, units = rng.randint(1, 2), rng.choice([1, 1, 2])
        held = f"SEIZE {n} | {stay()} | RELEASE {n}"
        return rng.choice(
            [
                held,
                f"QUEUE {n} | SEIZE {n} | DEPART {n} | {stay()} | RELEASE {n}",
                f"QUEUE 3,{units} | QUEUE {n} | {stay()} | DEPART 3,{units} | {held} | DEPART {n}",
                f"ENTER Pool,{units} | {stay()} | LEAVE Pool,{units}",
                f"PREEMPT 2{rng.choice(['', ',PR'])} | {stay()} | RETURN 2",
                f"GATE NU {n} | {held}",
                f"TEST L X1,3 | SAVEVALUE 1+,1 | {stay()} | SAVEVALUE 1-,1",
                f"TEST LE Q{n},2,{label} | {held} | {label} TABULATE Stay",
                f"TEST GE M1,{rng.randint(1, 9)}",
                f"PRIORITY {rng.randint(0, 2)}{rng.choice(['', ',BUFFER'])}",
                f"SPLIT 1,{label} | {stay()} | {label} ASSEMBLE 2",
                f"{label} {stay()} | TRANSFER .3,,{label}",
                "TABULATE Stay",
            ]
        )

    lines = ["Pool STORAGE 3 | Stay TABLE M1,5,5,9 | Waits QTABLE 1,0,4,5"]
    lines.append("Ramp FUNCTION RN2,C3 | 0,0/.6,1/1,3")
    for source in range(rng.randint(1, 3)):
        lines.append(f"GENERATE {time(rng.randint(8, 25))}")
        lines += [step(f"L{source}{'ABCD'[index]}") for index in range(rng.randint(1, 4))]
        lines.append("TERMINATE")
    lines.append("GENERATE 300 | TERMINATE 1 | START 2")
    return " | ".join(lines)


def waiting_deck(rng):
    """Overloaded, so that many wait on the same conditions, beside rarer blocks that disturb them."""

    def stay():
        return f"ADVANCE {rng.choice(['3', '4,3', '6,2'])}"

    def step(label):
        n, other = rng.sample([1, 2], 2)
        held = f"SEIZE {n} | {stay()} | RELEASE {n}"
        counted = f"SAVEVALUE 1+,1 | {stay()} | SAVEVALUE 1-,1"
        both = (
            f"TRANSFER BOTH,,{label}X | {held} | TRANSFER ,{label} | {label}X SEIZE {other}"
            f" | {stay()} | RELEASE {other} | {label} MARK"
        )
        return rng.choice(
            [
                *[both, f"GATE NU {n} | {held}", f"TEST L X1,2 | {counted}"] * 2,
                held,
                f"TEST E BV{n},1 | {counted}",
                f"TEST L X1,P1 | {counted}",
                f"TEST G V1,X1 | {counted}",
                f"GATE SNF Pool | ENTER Pool | {stay()} | LEAVE Pool",
                f"TRANSFER BOTH,,{label} | GATE LS 1 | ADVANCE 1 | {label} TEST L X1,3 | {counted}",
                f"TEST L W${label},2 | {label} {stay()}",
                f"TEST GE AC1,{rng.randint(20, 99)}",
                f"PRIORITY {rng.randint(0, 1)}{rng.choice(['', ',BUFFER'])}",
                (
                    f"LINK 1,{rng.choice(['FIFO', 'LIFO', 'P1'])},{label} | {label} {stay()}"
                    f" | UNLINK 1,{label},1{rng.choice(['', ',BACK'])}"
                ),
                f"JOIN 1 | GATE NU {n} | REMOVE 1",
                f"ALTER 1,1,{rng.choice(['1', 'PR'])},{rng.randint(1, 2)}",
                f"PREEMPT {n}{rng.choice(['', ',PR'])} | ADVANCE 1 | RETURN {n}",
            ]
        )

    lines = [
        "Pool STORAGE 2 | 1 VARIABLE RN3/300",
        "1 BVARIABLE (X1'L'2)'AND'(LS1'E'1) | 2 BVARIABLE (X1'L'3)'AND'(P1'G'X1)",
    ]
    for source in range(rng.randint(1, 3)):
        lines.append(f"GENERATE {rng.choice(['2,', '3,2', '5,4'])},,,{rng.randint(0, 1)}")
        lines.append("ASSIGN 1,(XN1@3+1)")
        lines += [step(f"L{source}{'ABC'[index]}") for index in range(rng.randint(1, 3))]
        lines.append("TERMINATE")
    lines.append("GENERATE 7,3 | LOGIC I 1 | TERMINATE")
    lines.append(f"GENERATE 40,9 | FUNAVAIL 1{rng.choice(['', ',CO'])} | ADVANCE 3 | FAVAIL 1")
    lines.append("TERMINATE | GENERATE 60 | TERMINATE 1 | START 3")
    return " | ".join(lines)


def disturbed_deck(rng):
    """For GPSS World: transactions are torn from every kind of wait, and at last by CLEAR."""
    deck, _ = rng.choice([contended_deck, waiting_deck])(rng).rsplit(" | START", 1)
    meetings = ["ASSEMBLE 3", "GATHER 3", "Here MATCH There | TERMINATE | There MATCH Here"]
    disturbances = [
        "DISPLACE (XN1-1-RN4@9),Away,9",
        "PRIORITY 5 | PREEMPT 1,PR,Away,9,RE | ADVANCE 1 | RETURN 1",
        "FUNAVAIL 2,RE,Away,9,RE,Away,RE,Away | ADVANCE 2 | FAVAIL 2",
    ]
    lines = [deck, f"GENERATE 5,3 | SPLIT 1,Meet | Meet ADVANCE 3,3 | {rng.choice(meetings)}"]
    lines += [f"TERMINATE | GENERATE 9,4 | {each}" for each in rng.sample(disturbances, 2)]
    lines.append("TERMINATE | Away ADVANCE 9999 | TERMINATE | START 1 | CLEAR | START 1 | CLEAR")
    return " | ".join(lines)
