"""Decks and reports in documents, and the command `text`."""

import sys
import tomllib
import zipfile
from pathlib import Path

import docx
import pypdf
import pytest
from docx.oxml import OxmlElement
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from gpss2simpy.migrating.survey import convert_archive
from gpss2simpy.reading import documents


def deck(time):
    return f" GENERATE 10\n SEIZE Kiln\n ADVANCE {time}\n RELEASE Kiln\n TERMINATE 1\n START 3\n"


def report(time):
    """Arrivals at 10, 20 and 30 never wait, so the run ends at 30 + time."""
    verbs = ("GENERATE", "SEIZE", "ADVANCE", "RELEASE", "TERMINATE")
    return (
        "START TIME   END TIME  BLOCKS  FACILITIES  STORAGES\n"
        f"  0.000   {30 + time}.000   5   1   0\n\n"
        "LABEL   LOC  BLOCK TYPE   ENTRY COUNT CURRENT COUNT RETRY\n"
        + "".join(f"   {n}   {verb}   3   0   0\n" for n, verb in enumerate(verbs, start=1))
        + "\nFACILITY  ENTRIES  UTIL.  AVE. TIME AVAIL. OWNER PEND INTER RETRY DELAY\n"
        f" KILN  3  {3 * time / (30 + time):.3f}  {time}.000  1  0  0  0  0  0\n"
    )


def markdown(*listings, language=""):
    return "# Kiln\n\n" + "".join(f"Next:\n```{language}\n{each}```\n" for each in listings)


def latex(*listings, begin=r"\begin{lstlisting}[caption={A [b]},", name="lstlisting"):
    options = "\n  label=x]" * begin.endswith(",")
    body = "".join(f"{begin}{options}\n{each}\\end{{{name}}}\n" for each in listings)
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n"


def word(path, text):
    document = docx.Document()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(path)


def pdf(path, text, lines_per_page=7):
    writer, lines = pypdf.PdfWriter(), text.splitlines()
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Courier"}
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in names.items()})
    for first in range(0, len(lines), lines_per_page):
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        shown = " ".join(f"({line}) Tj 0 -12 Td" for line in lines[first : first + lines_per_page])
        stream.set_data(f"BT /F 9 Tf 20 780 Td {shown} ET".encode())
        page.replace_contents(stream)
    writer.write(path)


def save(name, *parts):
    if name.endswith((".docx", ".pdf")):
        (word if name.endswith(".docx") else pdf)(name, "The results:\n".join(parts))
    else:
        Path(name).write_text((latex if name.endswith(".tex") else markdown)(*parts), "utf-8")


def native(text, start=r"{\rtf1\ansi\ansicpg1251", encoding="cp1251"):
    rtf = start + r"{\fonttbl{\f0\fcharset204 Courier;}}\f0 " + text.replace("\n", "\\par\n") + "}"
    return b"\1\0\0\0model\0" + rtf.encode(encoding) + b"\0\7"


@pytest.mark.parametrize("name", ["lab.docx", "lab.pdf", "lab.md", "lab.tex"])
def test_a_report_in_a_document_is_compared(cli, name):
    save(name, deck(4), report(4))
    assert "identical" in cli("compare", "deck.gps", name, deck=deck(4)).out
    assert cli("compare", "deck.gps", name, deck=deck(5)).status == 1
    save(name, report(4), report(6))
    assert cli("compare", "deck.gps", f"{name}#2", deck=deck(6)).status == 0
    assert cli("compare", "deck.gps", f"{name}#1").status == 1
    assert "no report #3" in cli("compare", "deck.gps", f"{name}#3").err
    assert cli("text", name, "-o", "saved.txt").status == 0
    assert cli("text", "saved.txt").out.count("START TIME") == 2


def test_word_tables_and_tracked_changes_are_read_as_they_show(cli):
    document = docx.Document()
    *lines, row = report(4).splitlines()
    document.add_table(1, 1).cell(0, 0).text = "\n".join(lines)
    cells = document.add_table(1, len(row.split())).rows[0].cells
    for cell, text in zip(cells, row.split(), strict=True):
        paragraph = cell.paragraphs[0]
        for change, run in (("w:del", paragraph.add_run("9")), ("w:ins", paragraph.add_run(text))):
            run.element.addprevious(tracked := OxmlElement(change))
            tracked.append(run.element)
    document.save("lab.docx")
    assert cli("text", "lab.docx").out.splitlines()[-1].split() == row.split()
    assert cli("compare", "deck.gps", "lab.docx", deck=deck(4)).status == 0


def test_prose_and_other_code_are_no_rows_of_a_listed_report(cli):
    blocks, _, facilities = report(4).partition("FACILITY")
    text = markdown(blocks, f"FACILITY{facilities}", "1 2 3\n").replace("Next:", "12 14 hours")
    Path("lab.md").write_text(text)
    whole = cli("compare", "deck.gps", "lab.md", deck=deck(4))
    Path("lab.txt").write_text(report(4))
    assert whole.out.splitlines()[-1] == cli("compare", "deck.gps", "lab.txt").out.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", markdown("pip install x\n", deck(4))),
        ("a.md", markdown(deck(4).lower(), language="gpss")),
        ("a.md", markdown(deck(4), language="asm").replace("\n", "\r\n")),
        ("a.md", markdown(deck(4) + report(4))),
        ("a.md", "".join(f"> {line}\n" for line in markdown(deck(4)).splitlines())),
        ("a.tex", latex(deck(4).replace("Kiln\n", "Kiln ; 50% of {$\n"))),
        ("a.tex", latex(deck(4), begin=r"\begin{verbatim}", name="verbatim")),
        ("a.tex", latex(deck(4), begin=r"\begin{minted}{text}", name="minted")),
        ("a.tex", "".join(f"%{line}\n" for line in latex(deck(7)).splitlines()) + latex(deck(4))),
    ],
)
def test_a_listed_deck_runs_and_its_mistakes_have_the_lines_of_the_file(cli, name, text):
    Path(name).write_bytes(text.encode())
    assert "34.000" in cli("run", name).out
    wrong = text.replace("ADVANCE 4", "ADVANSE 4").replace("advance 4", "ADVANSE 4")
    Path(name).write_bytes(wrong.encode())
    assert f"{name}:{wrong[: wrong.index('ADVANSE')].count(chr(10)) + 1}: " in cli("run", name).err


def test_one_of_several_decks_must_be_named(cli):
    save("notes.md", deck(4), report(4), deck(6), report(6))
    assert "notes.md#1 (line 5), notes.md#2 (line " in cli("run", "notes.md").err
    assert "36.000" in cli("run", "notes.md#2").out
    assert cli("text", "notes.md#2").out == deck(6)
    assert "no deck #0" in cli("run", "notes.md#0").err
    assert cli("compare", "notes.md#2", "notes.md#2").status == 0
    assert cli("compare", "notes.md#1", "notes.md").status == 0
    assert cli("compare", "notes.md#2", "notes.md").status == 0
    assert "2 of 2" in cli("check", "notes.md").out
    for command in ("text", "translate", "inspect"):
        assert "itself" in cli(command, "notes.md#2", "-o", "notes.md", "--force").err


def test_a_piece_of_a_deck_is_not_dropped_silently(cli):
    save("notes.md", " INITIAL X$Heat,5\n", deck(4))
    assert "notes.md:5: note: this listing holds GPSS" in cli("run", "notes.md").err


UNRELATED = [
    ("python", "generate(10)\nadvance(5)\nterminate(1)\nstart(3)\n"),
    ("", "generate(10)\nadvance(5)\nterminate(1)\nstart(3)\n"),
    ("", "tool generate 10\ntool test 4\ntool terminate 1\ntool start 3\n"),
    ("sh", "generate 10\nterminate 1\n"),
    ("gpss", " SEIZE Kiln\n ADVANCE 4\n RELEASE Kiln\n"),
    ("", "Use GENERATE to make 2 arrivals\nand TERMINATE to end them.\n"),
]


def test_migrate_takes_each_deck_and_report_and_no_other_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("README.md").write_text("".join(markdown(code, language=tag) for tag, code in UNRELATED))
    save("notes.md", deck(4), deck(6), report(6))
    save("thesis.tex", deck(7))
    save("lab.docx", report(7), report(4))
    save("only_deck.pdf", deck(8))
    save("letter.pdf", "Dear all\n")
    Path("~$lab.docx").write_bytes(b"\0lock")
    migration = convert_archive(tmp_path, jobs=1)
    assert {each.deck: each.verdict for each in migration.conversions} == dict.fromkeys(
        ("notes.md#1", "notes.md#2", "thesis.tex"), "identical"
    )
    assert list(migration.unmatched) == ["only_deck.pdf"]
    assert "gpss2simpy text" in migration.unmatched["only_deck.pdf"]


def test_a_listed_deck_keeps_its_module_and_yields_to_its_own_file(cli):
    def modules():
        assert cli("migrate", "old", "-o", "new", "--jobs", "1").status == 0
        decks = tomllib.loads(Path("new/migration.toml").read_text("utf-8"))["decks"]
        return {path: table["module"] for path, table in decks.items()}

    Path("old/decks").mkdir(parents=True)
    Path("old/decks/kiln.gps").write_text(deck(9))
    save("old/notes.md", deck(4), deck(6), deck(9))
    before = modules()
    assert set(before) == {"notes.md#1", "notes.md#2", "decks/kiln.gps"}
    save("old/notes.md", deck(2), deck(4), deck(6), deck(9))
    after = modules()
    assert (after["notes.md#2"], after["notes.md#3"]) == (
        before["notes.md#1"],
        before["notes.md#2"],
    )


@pytest.mark.parametrize("name", ["lab.docx", "lab.pdf"])
def test_word_and_pdf_are_refused_with_advice(cli, monkeypatch, name):
    save(name, deck(4))
    assert f'gpss2simpy text "{name}"' in cli("run", name).err
    cli("text", name, "-o", "saved.gps")
    assert "34.000" in cli("run", "saved.gps").out
    Path(name).write_bytes(Path(name).read_bytes()[:200])
    assert "damaged" in cli("text", name).err
    for library in ("docx", "pypdf"):
        monkeypatch.setitem(sys.modules, library, None)
    assert 'pip install ".[documents]"' in cli("text", name).err


def test_documents_have_limits(cli, monkeypatch):
    with zipfile.ZipFile("bomb.docx", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("word/document.xml", bytes(documents.MAX_UNPACKED + 1))
    assert "larger than the limit" in cli("text", "bomb.docx").err
    pdf("long.pdf", "x\n" * (documents.MAX_PAGES + 1), lines_per_page=1)
    assert "limit of 500 pages" in cli("text", "long.pdf").err
    pdf("dense.pdf", "x" * documents.MAX_BYTES)
    assert "larger than the limit" in cli("text", "dense.pdf").err
    Path("deep.tex").write_text("{" * 5000 + latex(deck(4)))
    assert "nests too deeply" in cli("run", "deep.tex").err


WHOLE_IF_CLASSIC = (
    "; Печь\nHalf VARIABLE 5/2\n GENERATE V$Half\n SEIZE Печь\n RELEASE Печь\n TERMINATE 1\n"
    ' INCLUDE "start.txt"\n'
)


@pytest.mark.parametrize(
    "data",
    [
        native(WHOLE_IF_CLASSIC),
        native(WHOLE_IF_CLASSIC, r"{\urtf1\ansi\ansicpg65001", "utf-8"),
        native(WHOLE_IF_CLASSIC.replace("ь", r"\'fc"), r"{\urtf1\ansi\ansicpg65001", "utf-8"),
        "<ExtendedGpssModel>{}</ExtendedGpssModel>".format(
            "".join(f"<Line>{line}</Line>" for line in WHOLE_IF_CLASSIC.splitlines())
        ).encode(),
    ],
)
def test_the_text_of_a_native_deck_translates_as_the_deck_does(cli, data):
    Path("start.txt").write_text(" START 3\n")
    before = cli("translate", "deck.gps", deck=data).out
    shown = cli("text", "deck.gps")
    assert shown.out == f"{WHOLE_IF_CLASSIC}* dialect: world\n"
    assert "names other files" in shown.err
    assert cli("translate", "deck.gps", deck=shown.out).out == before
    assert "7.500" in cli("run", "deck.gps").out


def test_text_states_one_dialect_and_none_in_a_report(cli):
    stated = f"; dialect: pc\n{deck(4)}"
    assert cli("text", "deck.gps", deck=native(stated)).out == stated
    assert cli("text", "deck.gps", "--dialect", "h").out == f"* dialect: h\n{deck(4)}"
    assert cli("text", "deck.gps", deck=native(report(4))).out == report(4)


def test_text_overwrites_nothing_unasked(cli):
    Path("mine.txt").write_text("mine")
    assert cli("text", "deck.gps", "-o", "mine.txt", deck=native(deck(4))).status == 1
    assert cli("text", "deck.gps", "-o", "deck.gps", "--force").status == 1
    assert (Path("mine.txt").read_text(), Path("deck.gps").read_bytes()) == (
        "mine",
        native(deck(4)),
    )
    assert cli("text", "deck.gps", "-o", "mine.txt", "--force").status == 0
    assert cli("text", "deck.gps", "-o", "mine.txt").status == 0


FORK = " GENERATE 1\n TRANSFER {}\n ADVANCE 3\nOut TERMINATE 1\nBack TERMINATE 1\n START 50\n"


@pytest.mark.parametrize(
    ("blanks", "commas"),
    [
        ("0.45 Back", "0.45,Back"),
        (".2 Out  back ; a fork", ".2,Out,Back"),
        ("300 Back,Out", "300,Back,Out"),
    ],
)
def test_in_world_a_blank_may_part_the_operands_of_a_transfer(cli, blanks, commas):
    def figures(operands, dialect="world"):
        return cli(
            "run", "deck.gps", "--dialect", dialect, "--format", "csv", deck=FORK.format(operands)
        )

    assert figures(blanks).out == figures(commas).out != ""
    assert "deck.gps:2: note: this is read as TRANSFER" in figures(blanks).err
    assert figures(blanks, "classic").status == 1


def test_a_comment_after_a_transfer_is_no_destination(cli):
    def run(operands):
        return cli(
            "run", "deck.gps", "--dialect", "world", "--format", "csv", deck=FORK.format(operands)
        )

    assert run("0.45 Out of the shop").status == 1
    assert run("0.45 ; Back").status == 1
    assert run(".2,Back   Out of the shop") == run(".2,Back")
    assert run(",Back   Out they go") == run(",Back")
