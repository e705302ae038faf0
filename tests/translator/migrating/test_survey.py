"""Finding, pairing and converting."""

import os
from collections import Counter

import pytest
from projects import deck, fill, report

from gpss2simpy.migrating.naming import class_of, modules_for
from gpss2simpy.migrating.survey import convert_archive
from gpss2simpy.migrating.workers import archive_workers
from gpss2simpy.models.loading import execute
from simpy_gpss.experiments.workers import WorkerLost


def survey(folder, files, **keywords):
    migration = convert_archive(fill(folder, files), **keywords)
    return {each.deck: each for each in migration.conversions}, migration.unmatched


def proofs(conversion):
    return {each.report: each.is_identical for each in conversion.evidence}


def test_decks_are_found_by_content(tmp_path):
    outside = fill(tmp_path / "outside", {"far.gps": deck(1, 1), "part.txt": deck(2)})
    archive = tmp_path / "archive"
    archive.mkdir()
    if os.name == "posix":
        (archive / "link.gps").symlink_to(outside / "far.gps")
        os.mkfifo(archive / "pipe.gps")
    files = {
        "BARE": deck(2, 1),
        "wide.txt": f"; Касса\n{deck(3, 1)}".encode("utf-16"),
        "rich.doc": "{\\rtf1 " + deck(4, 1).replace("\n", "\\par\n") + "}",
        "typo.txt": deck(5, 1).replace("ADVANCE", "ADVANSE"),
        "escape.gps": ' INCLUDE "../outside/part.txt"\n START 1\n',
        "main.gps": ' INCLUDE "parts/blocks.gps"\n START 1\n',
        "parts/blocks.gps": deck(6),
        "commands.gps": " RESET\n START 5\n",
        "notes.txt": "Use GENERATE to make 2 arrivals\nand TERMINATE to end them.\nStart here\n",
        "README.md": f"A desk:\n```\n{deck(7, 1)}```\n",
        "script.py": f'open("ran", "w")\nDECK = """\n{deck(8, 1)}"""\n',
        "photo.bin": bytes(range(256)) + deck(9, 1).encode(),
        ".git/old.gps": deck(1, 2),
        "out/new.gps": deck(1, 3),
    }
    found, unmatched = survey(archive, files, skip=archive / "out")
    assert {name: each.verdict for name, each in found.items()} == {
        **dict.fromkeys(("BARE", "wide.txt", "rich.doc", "main.gps", "README.md"), "no report"),
        **dict.fromkeys(("typo.txt", "escape.gps"), "refused"),
    }
    assert "typo.txt:3: ADVANSE" in found["typo.txt"].question
    assert "outside" in found["escape.gps"].question
    assert found["main.gps"].includes == ["parts/blocks.gps"]
    assert not unmatched
    assert not (archive / "ran").exists()


def test_reports_go_to_the_version_that_reproduces_them(tmp_path):
    files = {
        "a/desk.gps": deck(4, 2),
        "b/desk copy.gps": f"; the same\n{deck(4, 2).lower()}",
        "a/slow.gps": deck(6, 2),
        "a/typed.gps": deck(7, 100),
        "a/open.gps": deck(8),
        "c/edited.gps": deck(3, 2, "Till"),
        "a/slow.txt": report(4, 2),
        "b/longer.txt": report(4, 5),
        "a/desk.txt": report(6, 2),
        "z/1.txt": report(7, 3),
        "z/2.txt": report(8, 6),
        "c/3.txt": report(2, 2, "TILL"),
        "z/foreign.txt": report(4, 2).replace("ADVANCE", "BUFFER"),
    }
    found, unmatched = survey(tmp_path, files)
    assert {name: (each.verdict, proofs(each)) for name, each in found.items()} == {
        "a/desk.gps": ("identical", {"a/slow.txt": True, "b/longer.txt": True}),
        "a/slow.gps": ("identical", {"a/desk.txt": True}),
        "a/typed.gps": ("identical", {"z/1.txt": True}),
        "a/open.gps": ("identical", {"z/2.txt": True}),
        "c/edited.gps": ("differs", {"c/3.txt": False}),
    }
    assert list(unmatched) == ["z/foreign.txt"]
    assert found["a/desk.gps"].copies == ["b/desk copy.gps"]
    assert [each.start for each in found["a/desk.gps"].evidence] == [None, 5]
    for name, clock in {"a/desk.gps": 24, "a/typed.gps": 37, "a/open.gps": 68}.items():
        model = execute(found[name].source)
        assert (model.__name__, model.dialect.name) == (found[name].class_name, "world")
        assert model().run().clock == found[name].baseline[-1].clock == clock


def test_a_far_version_without_start_is_found_among_many(tmp_path):
    files = {f"near/v{service}.gps": deck(service) for service in range(1, 7)}
    found, _ = survey(tmp_path, files | {"far/v.gps": deck(9), "near/old.txt": report(9, 7)})
    assert proofs(found["far/v.gps"]) == {"near/old.txt": True}
    assert Counter(each.verdict for each in found.values()) == {"identical": 1, "needs input": 6}
    assert "START" in found["near/v1.gps"].question


def test_a_deck_follows_its_folder_or_asks(tmp_path):
    def doubtful(count):
        return f"10 GENERATE 2,1\n20 TERMINATE 1\n START {count}\n"

    files = {"a/x.gps": doubtful(50), "a/old.txt": report(4, 2), "b/y.gps": doubtful(60)}
    found, _ = survey(tmp_path, files)
    assert (found["a/x.gps"].verdict, found["a/x.gps"].dialect) == ("no report", "world")
    assert found["b/y.gps"].verdict == "needs input"
    assert "dialect" in found["b/y.gps"].question


def test_data_files_come_along_and_tell_copies_apart(tmp_path):
    text = (
        ' GENERATE 1\n OPEN ("times.txt")\n READ Time\n WRITE "done"\n CLOSE\n'
        " ADVANCE P$Time\n TERMINATE 1\n START 1\n"
    ).replace(" GENERATE 1", " GENERATE ,,,1")
    files = {f"{folder}/feed.gps": text for folder in "abc"}
    files |= {"a/times.txt": "5\n", "b/times.txt": "5\n", "c/times.txt": "7\n"}
    found, _ = survey(tmp_path, files)
    assert {name: each.baseline[-1].clock for name, each in found.items()} == {
        "a/feed.gps": 5,
        "c/feed.gps": 7,
    }
    assert found["c/feed.gps"].data_files == {"times.txt": "c/times.txt"}
    assert (tmp_path / "c/times.txt").read_text() == "7\n"


def test_one_bad_deck_loses_no_other(tmp_path):
    files = {
        "endless.gps": deck(4, 10**12),
        "keyboard.gps": (
            " SIMULATE\n INTEGER &N\n GETLIST &N\n GENERATE 1\n TERMINATE 1\n START &N\n END\n"
        ),
        "sound.gps": deck(5, 2),
        "stops.gps": " GENERATE 1\n RELEASE Desk\n TERMINATE 1\n START 1\n",
    }
    found, _ = survey(tmp_path, files, time_limit=3, jobs=1)
    verdicts = [each.verdict for each in found.values()]
    assert verdicts == ["timed out", "needs input", "no report", "refused"]
    assert "stops.gps:2" in found["stops.gps"].question


def test_a_worker_that_dies_is_replaced(tmp_path):
    def job(status):
        try:
            return workers.run(os._exit, status) if status else workers.run(abs, -2)
        except WorkerLost as lost:
            return str(lost)

    with archive_workers(tmp_path, 1, 60) as workers:
        assert workers.each("", job, [1, 0]) == [
            "its worker process died, perhaps for lack of memory",
            2,
        ]


def test_plain_where_it_passes_and_exact_elsewhere(tmp_path):
    files = {
        "desk.gps": deck(4),
        "old.txt": report(4, 3),
        "other.gps": " GENERATE 1\n TRACE\n EXECUTE Idle\nIdle BUFFER\n TERMINATE 1\n START 1\n",
    }
    found, _ = survey(tmp_path, files, plain=True)
    desk, other = found.values()
    assert (desk.is_plain, desk.verdict, desk.baseline[-1].clock) == (True, "identical", 34)
    assert f"class {desk.class_name}(" in desk.source
    assert (other.is_plain, other.verdict) == (False, "no report")
    assert other.plain and other.source


@pytest.mark.parametrize(
    "modules",
    [
        {"lab 3/Untitled Model 3.gps": "lab_3_model_3", "x/Shop.GPS": "shop"},
        {"a/shop.gps": "a_shop", "b/SHOP.gps": "b_shop", "Касса №1.gps": "касса_no1"},
        {"class.gps": "class_deck", "con.gps": "con_deck", "1.gps": "deck_1", "!.gps": "deck"},
        {"a b.gps": "a_b", "a-b.gps": "a_b_3", "a_b_2.gps": "a_b_2"},
        {"lab1.2.gps": "lab1_2", "lab12.gps": "lab12"},
    ],
)
def test_names_are_readable_and_distinct(modules):
    names = modules_for(list(modules))
    assert names == modules
    assert len(set(map(class_of, names.values()))) == len(modules)
    assert names == modules_for(list(reversed(modules)))


def test_decks_that_include_each_other_are_refused(tmp_path):
    files = {"a.gps": f'{deck(4)} INCLUDE "b.gps"\n', "b.gps": ' INCLUDE "a.gps"\n'}
    found, _ = survey(tmp_path, files)
    assert [each.verdict for each in found.values()] == ["refused", "refused"]
