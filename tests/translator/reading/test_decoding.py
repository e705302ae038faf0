"""Code pages, line ends, RTF and GPSS Studio's XML."""

from pathlib import Path

import pytest

from support import cards

NAMES = ["ЭВМ", "УЗЕЛ", "ЦП", "Оч", "Касса", "канал", "оп1", "АЗС"]
THREE_BLOCKS = ["GENERATE 10", "ADVANCE 5", "TERMINATE 1", "START 1"]
CLOCK_15 = "0.000             15.000     3"


def using(name):
    return cards(f"GENERATE 10 | SEIZE {name} | RELEASE {name} | TERMINATE 1 | START 5\n")


def studio(lines, prolog=""):
    body = "\n".join(f'<Line Id="{90 - n}">{line}</Line>' for n, line in enumerate(lines))
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n{prolog}'
        f"<ExtendedGpssModel>\n<Lines>\n{body}\n</Lines>\n</ExtendedGpssModel>"
    )


@pytest.mark.parametrize("encoding", ["cp1251", "cp866", "utf-8"])
@pytest.mark.parametrize("name", NAMES)
def test_one_short_name_shows_the_code_page(cli, name, encoding):
    assert f"\n {name.upper()} " in cli("run", "deck.gps", deck=using(name).encode(encoding)).out


def test_report_with_one_short_name_compares(cli):
    report = cli("run", "deck.gps", "--dialect", "world", deck=using("ЭВМ")).out
    Path("old.txt").write_bytes(report.encode("cp1251"))
    assert cli("compare", "deck.gps", "old.txt", "--dialect", "world").status == 0


@pytest.mark.parametrize("damage", [b"\xff", "конец".encode()[:-1], "конец".encode("cp1251")])
def test_bad_byte_in_a_comment_spares_utf8_names(cli, damage):
    deck = b"; " + damage + b"\n" + using("Касса").encode()
    assert "\n КАССА " in cli("run", "deck.gps", deck=deck).out


def test_bad_byte_in_a_name_is_refused(cli):
    deck = using("Касса").encode() + "Очередь".encode()[:-1] + b" STORAGE 2\n"
    status, _, err = cli("run", "deck.gps", deck=deck)
    assert (status, "deck.gps:6: " in err) == (1, True)


@pytest.mark.parametrize("name", [rb"\'dd\'c2\'cc", b"\xdd\xc2\xcc"])
@pytest.mark.parametrize("page", [rb"\ansicpg1252", rb"{\fonttbl{\f0\fcharset0 Courier;}}\f0"])
def test_encoding_option_wins_over_rtf(cli, page, name):
    body = using("NAME").encode().replace(b"NAME", name).replace(b"\n", b"\\par ")
    deck = rb"{\rtf1\ansi" + page + b" " + body + b"}"
    assert "\n ЭВМ " in cli("run", "deck.gps", "--encoding", "cp1251", deck=deck).out


@pytest.mark.parametrize("end", ["\v", "\f", "\x85", "\u2028", "\u2029"])
def test_soft_break_ends_a_line(cli, end):
    assert CLOCK_15 in cli("run", "deck.gps", deck=f" ; remark{end}".join(THREE_BLOCKS)).out


def test_rtf_line_ends_a_line(cli):
    deck = r"{\rtf1 " + r" ; remark\line ".join(THREE_BLOCKS) + "}"
    assert CLOCK_15 in cli("run", "deck.gps", deck=deck).out


def test_page_break_does_not_shift_line_numbers(cli):
    assert "deck.gps:3: " in cli("run", "deck.gps", deck="GENERATE 1\n\f\nSIEZE 1").err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_studio_model_is_a_world_deck(cli, encoding):
    deck = studio([*THREE_BLOCKS[:2], "", "TERMINATE 1 ; вход &amp; выход", "START 1"])
    assert CLOCK_15 in cli("run", "deck.gps", deck=deck.encode(encoding)).out
    source = cli("translate", "deck.gps").out
    assert "dialects.WORLD" in source
    assert "# вход & выход" in source


@pytest.mark.parametrize(
    ("deck", "cause"),
    [
        (studio(["GENERATE 1", "", "SIEZE 1"]), "deck.gps:3: SIEZE"),
        (studio(["&a;"], '<!DOCTYPE m [<!ENTITY b "MARK"><!ENTITY a "&b;&b;">]>'), "DOCTYPE"),
        (studio(THREE_BLOCKS)[:-30], "damaged"),
        ('<?xml version="1.0"?><Project/>', "no GPSS Studio model"),
    ],
)
def test_faulty_studio_file(cli, deck, cause):
    status, _, err = cli("run", "deck.gps", deck=deck)
    assert (status, cause in err) == (1, True)
