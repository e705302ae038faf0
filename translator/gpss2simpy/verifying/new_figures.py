"""A run's figures under the names that the readers give to an old report's."""

from __future__ import annotations

from simpy_gpss import Results
from simpy_gpss.core.arithmetic import ratio
from simpy_gpss.core.cell_types import type_and_number
from simpy_gpss.core.dialects import Dialect
from simpy_gpss.core.rows import Row
from simpy_gpss.results.figures import flat_rows
from simpy_gpss.results.layouts.listing import own_name, table_classes

from .listing_reader import NAME_LENGTH, savevalue_name
from .old_report import RowKey

_ENTERED = ("facilities", "storages", "queues", "chains")


def new_rows(results: Results, old_dialect: Dialect) -> dict[RowKey, Row]:
    """Each row keeps, as `source`, the name that it has in the results. Added blocks are left out."""
    rows = {
        (section, name.upper()): {**row, "source": name}
        for section, name, row in flat_rows(results)
        if section not in ("classes", "names") and not row.get("python_line")
    }
    rows["clock", ""] |= {kind: len(results.rows[kind]) for kind in ("facilities", "storages")}
    for table in results.rows["tables"]:
        for index, entry in enumerate(table_classes(table), start=1):
            rows["classes", f"{table['name']} {index}"] = entry
    return _as_listed(rows, results) if old_dialect.layout == "listing" else rows


def _as_listed(rows: dict[RowKey, Row], results: Results) -> dict[RowKey, Row]:
    """A listing shortens names, leaves out what is unused or zero, and derives a few figures."""
    listed: dict[RowKey, Row] = {}
    for (section, name), row in rows.items():
        if section == "clock":
            row["relative_time"] = row["time"] - row["start_time"]
        elif section == "streams":
            row["position"] = row["initial"] + row["count"]
        elif section == "tables":
            row["sum"] = row["count"] * row["mean"]
        elif section == "queues":
            row["zero_percent"] = 100 * ratio(row["zero_entries"], row["entries"])
        elif section in ("facilities", "storages"):
            row["percent_available"] = 100 * row["availability"]
        if section == "classes":
            table = name.partition(" ")[0][:NAME_LENGTH]
            limit = "OVERFLOW" if row["high"] is None else f"{row['high']:.4f}"
            if row["frequency"]:
                listed[section, f"{table} {limit}"] = row
        elif section != "savevalues" and (
            row["entries"] if section in _ENTERED else row.get("count", True)
        ):
            listed[section, name[:NAME_LENGTH]] = row
    for row in results.rows["savevalues"]:
        if row["value"]:
            name = savevalue_name(type_and_number(row["number"])[0], own_name(row))
            listed["savevalues", name] = {**row, "source": str(row["name"])}
    return listed
