"""Turn tables of estimates into findings, and intervals into verdicts."""

import pandas as pd

from matchpaper.papers.interface import Findings


def estimates(table: pd.DataFrame) -> Findings:
    """Return `{quantity: {value, low, high}}` from a table with those columns."""
    return dict(table.set_index("quantity")[["value", "low", "high"]].to_dict("index"))


def nest(table: pd.DataFrame, keys: list[str]) -> Findings:
    """Return a table's rows as dictionaries within dictionaries, one level for each key."""
    nested: Findings = {}
    for row in table.to_dict("records"):
        level = nested
        for key in keys:
            level = level.setdefault(row.pop(key), {})
        level.update(row)
    return nested


def direction(estimate: Findings, reference: float = 0, negligible: float = 0) -> str:
    """Say where an interval lies: `above` or `below` the reference, `near` it, or `unclear`.

    `near` means wholly within `negligible` of the reference, whether or not it is included.
    """
    low, high = estimate["low"] - reference, estimate["high"] - reference
    if low > -negligible and high < negligible:
        return "near"
    return "above" if low > 0 else "below" if high < 0 else "unclear"


def judged(table: pd.DataFrame, negligible: float = 0) -> pd.DataFrame:
    """Add each row's `direction` from zero as its `verdict`."""
    rows = table.to_dict("records")
    return table.assign(verdict=[direction(row, negligible=negligible) for row in rows])


def calibration_verdict(line: Findings) -> str:
    """Judge the intercept and slope of outcomes on forecast log odds."""
    slope, intercept = direction(line["slope"], 1), direction(line["intercept"])
    if slope != "unclear":
        return "too timid" if slope == "above" else "too bold"
    if intercept != "unclear":
        return "too low" if intercept == "above" else "too high"
    return "calibrated" if direction(line["slope"], 1, 0.35) == "near" else "unclear"
