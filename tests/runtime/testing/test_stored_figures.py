"""When a figure counts as the stored one."""

import math

import pytest

from simpy_gpss.testing import read_cases
from simpy_gpss.testing.figures import is_as_printed, is_as_stored
from simpy_gpss.testing.stored import UnreadableFigures


def test_last_bits_may_differ_but_no_count():
    assert is_as_stored("mean", 0.3, math.nextafter(0.3, 1))
    assert not is_as_stored("mean", 0.3, 0.3000001)
    assert not is_as_stored("entries", 10**12, 10**12 + 1)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [("0.125", 0.1246, 0.1244), ("0,125", 0.1259, 0.1261), ("-2.5", -2.59, -2.44), ("7", 7, 8)],
)
def test_printed_figure_is_rounded_or_cut_off(text, inside, outside):
    assert is_as_printed(text, inside)
    assert not is_as_printed(text, outside)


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
