"""When a figure counts as the stored one."""

import math

import pytest

from simpy_gpss.core.dialects import IBM, PC, WORLD, H
from simpy_gpss.results.figures import is_same
from simpy_gpss.results.printed import printed_like
from simpy_gpss.testing import read_cases
from simpy_gpss.testing.cases import UnreadableFigures


@pytest.mark.parametrize(
    ("figure", "old", "new", "same"),
    [
        ("mean", 0.3, math.nextafter(0.3, 1), True),
        ("mean", 0.3, 0.3000001, False),
        ("mean_time", 0, 1e-13, True),
        ("std", 0, 1e-7, True),
        ("std", 0, 1e-4, False),
        ("entries", 10**12, 10**12 + 1, False),
        ("value", "inf", 1.0, False),
    ],
)
def test_last_bits_may_differ_but_no_count(figure, old, new, same):
    assert is_same(figure, {"mean": 5.0, figure: old}, {figure: new}, 100) == same


@pytest.mark.parametrize(
    ("printer", "figure", "text", "inside", "outside"),
    [
        (WORLD, "utilization", "0.123", 0.1226, 0.1239),
        (H, "mean_time", "0,125", 0.1254, 0.1244),
        (PC, "utilization", "0.123", 0.1239, 0.1229),
        (PC, "mean_time", "0.12", 0.116, 0.126),
        (IBM, "mean", "-2.5", -2.59, -2.49),
        (IBM, "entries", "7", 7, 8),
        (WORLD, "value", "7", 7.0, 7.2),
        (WORLD, "value", "7.000", 7, math.inf),
        (WORLD, "value", '"a b"', "a b", None),
    ],
)
def test_printed_figure_is_rounded_or_cut_off_as_its_vendor_does(
    printer, figure, text, inside, outside
):
    assert printed_like(text, figure, inside, printer) == text
    assert printed_like(text, figure, outside, printer) != text


def test_format_1_is_read_and_a_later_one_refused(tmp_path):
    path = tmp_path / "shop.json"
    text = """{"format": 1, "model": "p.shop:Shop", "cases": [
     {"origin": "real_report", "report": "a.gpr", "start": 5, "rows": [
      [1, "clock", "", {"time": "9.000"}]]}]}"""
    path.write_text(text)
    (case,) = read_cases(path)
    assert (case.name, case.start) == ("shop-real_report-a.gpr", 5)
    assert case.rows == {(1, "clock", ""): {"time": "9.000"}}
    path.write_text(text.replace('"format": 1', '"format": 2'))
    with pytest.raises(UnreadableFigures, match="needs a later"):
        read_cases(path)
