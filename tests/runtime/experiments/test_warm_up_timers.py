import json

import pytest

SHOP = "GENERATE 10 | SEIZE 1 | ADVANCE 5 | RELEASE 1 | SAVEVALUE 1+,1 | TERMINATE"
TIMERS = [
    "GENERATE 480 | TERMINATE 1 | START 1",
    "GENERATE 1 | TERMINATE 1 | START 480",
    "GENERATE 120 | TERMINATE 1 | START 4",
    "GENERATE ,,480,1 | TERMINATE 1 | START 1",
    "GENERATE ,,,1 | ADVANCE 480 | TERMINATE 1 | START 1",
    "GENERATE 480 | SAVEVALUE 2+,1 | TERMINATE 1 | START 1",
    "GENERATE 480 | TERMINATE 1 | START 1 | CLEAR | START 1",
]


def deck_of(timer):
    return "".join(f"        {card}\n" for card in f"{SHOP} | {timer}".split(" | "))


def subject(cli, timer, form):
    options = ["--plain", "--dialect", "world"] if form == "plain" else ["--dialect", form]
    assert cli("translate", "deck.gps", "-o", "m.py", *options, deck=deck_of(timer)).status == 0
    return "m.py"


def last_report(cli, *arguments):
    outcome = cli("run", *arguments, "--format", "json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)["reports"][-1]


@pytest.mark.parametrize("form", ["world", "classic", "pc", "h", "ibm", "plain"])
@pytest.mark.parametrize("timer", TIMERS)
def test_the_whole_run_length_is_measured(cli, timer, form):
    model = subject(cli, timer, form)
    cold = last_report(cli, model)
    assert "growth" not in cold["savevalues"][0]
    for option, length in [("-time", 100), ("-time", 480), ("-time", 1000), ("", 1), ("", 2)]:
        report = last_report(cli, model, f"--warmup{option}", length)
        assert report["start_time"] == length if option else report["start_time"] > 0
        assert report["clock"] - report["start_time"] == cold["clock"]
        served, *sums = report["savevalues"]
        assert served["growth"] in (47, 48)
        assert [row["value"] for row in sums] == [1] * len(sums)


@pytest.mark.parametrize("form", ["world", "classic", "plain"])
@pytest.mark.parametrize("start", ["GENERATE 480,60", "GENERATE ,,,1 | ADVANCE 480,60"])
@pytest.mark.parametrize("option", [("--warmup-time", 100), ("--warmup", 1)])
def test_random_timer_is_refused(cli, start, form, option):
    outcome = cli("run", subject(cli, f"{start} | TERMINATE 1 | START 1", form), *option)
    assert (outcome.status, outcome.out) == (1, "")
    assert "cannot restart" in outcome.err


def test_growth_in_text_and_in_replications(cli):
    model = subject(cli, TIMERS[0], "world")
    text = cli("run", model, "--warmup-time", 480).out
    assert text.split("GROWTH SINCE THE WARM-UP")[1].split() == ["1", "48.000"]
    summary = cli("replicate", model, "-n", 2, "--jobs", 1, "--warmup-time", 480, "--format", "csv")
    assert "savevalues,1,growth,48" in summary.out
