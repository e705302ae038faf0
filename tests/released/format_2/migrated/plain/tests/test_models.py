"""Runs each model, and holds it to its file in figures/.

After an intended change: python -m simpy_gpss.testing accept MODULE
"""

from pathlib import Path

import pytest
from simpy_gpss.testing import differences, read_cases

CASES = [
    pytest.param(case, id=case.name, marks=getattr(pytest.mark, case.origin.value))
    for path in sorted(Path(__file__).with_name("figures").glob("*.json"))
    for case in read_cases(path)
]


@pytest.mark.parametrize("case", CASES)
def test_figures(case):
    if rows := differences(case):
        pytest.fail(rows, pytrace=False)
