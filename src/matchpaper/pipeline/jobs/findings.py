"""Write a paper's findings and tables for reuse."""

import json
import math
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from matchpaper.pipeline.bundles import Bundles
from matchpaper.pipeline.calling import call_paper
from matchpaper.pipeline.job import Job
from matchpaper.publish.csv import to_csv

_MOST_CSV_ROWS = 100_000


def run(job: Job) -> None:
    """Write `findings.json`, and each table of a step whose name has no leading underscore."""
    _rows, *bundles = (path for path in job.inputs if path.is_file())
    report = job.outputs[0]
    (report / "tables").mkdir(parents=True, exist_ok=True)
    findings = json.dumps(plain(call_paper(job)), indent=1, ensure_ascii=False, allow_nan=False)
    (report / "findings.json").write_text(findings + "\n", encoding="utf-8")
    tables = Bundles(*bundles)
    for name in (name for name in tables if not name.startswith("_")):
        table = tables[name]
        if len(table) > _MOST_CSV_ROWS or table.attrs.get("large"):
            (report / "tables" / f"{name}.parquet").write_bytes(tables.parquet(name))
        else:
            (report / "tables" / f"{name}.csv").write_bytes(to_csv(table).encode())
    sources = {"left_out": tables["left_out"], "formats": list(tables["_formats"]["format"])}
    (report / ".sources.json").write_text(json.dumps(plain(sources)))
    (report / ".stamp").write_text(job.spec["stamp"])


def plain(value: Any) -> Any:
    """Convert to what strict JSON holds: dates as text, NaN as null, infinity as "Infinity"."""
    match value:
        case pd.DataFrame():
            return plain(value.to_dict("records"))
        case dict() | pd.Series():
            return {str(key): plain(item) for key, item in value.items()}
        case _ if pd.api.types.is_list_like(value, allow_sets=False):
            return [plain(item) for item in value]
        case date() | np.datetime64() if pd.notna(value):
            return pd.Timestamp(value).date().isoformat()
        case np.generic():
            return plain(value.item())
        case float() if math.isinf(value):
            return json.dumps(value)
        case _:
            return None if pd.isna(value) else value
