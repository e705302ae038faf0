"""The figures of a run as plain data, by names that every release has."""

import json
from io import StringIO
from unittest.mock import patch

SECTIONS = (
    "facilities",
    "storages",
    "queues",
    "tables",
    "chains",
    "groups",
    "numeric_groups",
    "savevalues",
    "switches",
    "names",
)


def _section(results, section):
    return {str(row["name"]): row for row in results.rows.get(section, [])}


def _figures(results):
    cells = {
        name: {str(place): value for place, value in row["cells"].items()}
        for name, row in _section(results, "matrices").items()
    }
    figures = {section: _section(results, section) for section in SECTIONS}
    counts = [[row["entries"], row["current"]] for row in results.rows["blocks"]]
    figures |= {"matrices": cells, "clock": results.clock, "blocks": counts}
    return {section: held for section, held in figures.items() if held != {}}


def figures_of(model_class, seed):
    model, printed = model_class(seed=seed), []
    model.rehearse()
    model.journal = printed.append
    model.register("TWICE", lambda value: 2 * value)
    with patch("sys.stdin", StringIO("3 4.5 abc\n")):
        figures = _figures(model.run())
    clocks = [report.clock for report in model.reports]
    return json.loads(json.dumps({**figures, "reports": clocks, "printed": printed}))
