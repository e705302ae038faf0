"""Random decks with tangled jumps."""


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
