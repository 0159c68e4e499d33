"""Set a source study's claims beside our estimates."""

import math
from typing import Any

import pandas as pd
import yaml

from matchpaper.papers.interface import Findings
from matchpaper.papers.verdicts import direction
from matchpaper.resources import DATA

REPLICATION_COLUMNS = ["quantity", "published", "ours", "low", "high", "basis", "verdict"]


def published(paper: str) -> dict[str, Any]:
    """Return what a paper's source study reported."""
    return dict(yaml.safe_load((DATA / "published" / f"{paper}.yaml").read_bytes()))


def compare(claims: dict[str, Any], ours: Findings, same_data: bool) -> pd.DataFrame:
    """Return the replication table for the claims that we have an estimate of.

    A claim has a `label`, and a `value` or just a `sign` about zero or a `floor`. It may have an
    `error` (its own rounding, simulation or sampling error), a `widest` interval that can still
    confirm it, `portable: true` if it can be compared on other data, and words to be `shown`.
    """
    basis = "same data" if same_data else "other data"
    rows = [
        (
            claim["label"],
            claim.get("value", math.nan),
            *(ours[name][part] for part in ("value", "low", "high")),
            basis,
            _verdict(claim, ours[name], same_data),
        )
        for name, claim in claims.items()
        if name in ours
    ]
    return pd.DataFrame(rows, columns=REPLICATION_COLUMNS)


def _verdict(claim: dict[str, Any], estimate: Findings, same_data: bool) -> str:
    if not (same_data or claim.get("portable")):
        return "not comparable"
    low, high, error = estimate["low"], estimate["high"], claim.get("error", 0)
    if "sign" in claim:
        expected = "above" if claim["sign"] > 0 else "below"
        found = direction(estimate, claim.get("floor", 0))
        return {expected: "agrees", "unclear": "inconclusive"}.get(found, "differs")
    if claim["value"] + error < low or claim["value"] - error > high:
        return "differs"
    return "agrees" if high - low <= claim.get("widest", math.inf) else "inconclusive"


def replication(table: pd.DataFrame, claims: dict[str, Any]) -> Findings:
    """Summarise a replication table for the text, with the terms of each row's claim."""
    labelled = {claim["label"]: claim for claim in claims.values()}
    terms = {
        term: [labelled[label].get(term, 0) for label in table["quantity"]]
        for term in ("error", "sign", "floor", "shown")
    }
    quantities = table.groupby("verdict")["quantity"].agg(list)
    verdicts = ("agrees", "differs", "inconclusive", "not comparable")
    return {
        "rows": table.assign(**terms),
        "same_data": (table["basis"] == "same data").any(),
        **{verdict.replace(" ", "_"): quantities.get(verdict, []) for verdict in verdicts},
    }
