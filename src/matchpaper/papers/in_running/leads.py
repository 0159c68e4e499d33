"""How safe leads are, and the biggest comebacks."""

import numpy as np
import pandas as pd
from scipy.special import pdtr, pdtrc

from matchpaper.papers.in_running.charts import charted_matches, charted_season
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.in_running.paths import for_side, gather, preferred_paths
from matchpaper.papers.interface import Tables
from matchpaper.papers.shared.matches import MATCH_KEY
from matchpaper.stats.resample import wilson_interval

MOMENTS = {
    50: "Quarter time",
    100: "Half time",
    150: "Three-quarter time",
    175: "Mid last quarter",
    195: "Late",
}
_LEADS = {"1–6": 6, "7–12": 12, "13–18": 18, "19–24": 24, "25–36": 36, "37 or more": np.inf}
_NEAR_CERTAIN = 0.99
_COMEBACKS = 50


def leads_and_comebacks(tables: Tables, matches: pd.DataFrame, settings: Settings) -> Tables:
    """Study every held-out match, with the odds as prior where it has them."""
    paths = preferred_paths(gather(tables, "paths"))
    held_out = paths[paths["held_out"]]
    comebacks = _comebacks(held_out, matches)
    return {
        "safe_leads": _safe_leads(held_out),
        "comebacks": comebacks.head(_COMEBACKS),
        "near_certainties": _near_certainties(held_out),
        "_charted": charted_matches(matches, comebacks, paths, settings),
        "_season_sheet": charted_season(matches, paths, settings),
    }


def _safe_leads(paths: pd.DataFrame) -> pd.DataFrame:
    rows = paths[paths["step"].isin(list(MOMENTS)) & (paths["lead"] != 0)]
    rows = for_side(rows, np.sign(rows["lead"]))
    size = pd.cut(rows["lead"], [0, *_LEADS.values()], labels=list(_LEADS))
    return pd.DataFrame(
        {
            "lead": lead,
            "moment": MOMENTS[step],
            "matches": len(cell),
            "forecast": cell["chance"].mean(),
        }
        | wilson_interval(cell["won"].sum(), len(cell))
        for (lead, step), cell in rows.groupby([size, "step"])
    )


def _comebacks(paths: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """Return each winner's darkest moment, least likely first."""
    decided = paths[paths["final_margin"] != 0]
    winners = for_side(decided, np.sign(decided["final_margin"]))
    darkest = winners.loc[winners.groupby("match")["chance"].idxmin()].sort_values(
        ["chance", "match"]
    )
    rows = darkest.merge(matches[["match", *MATCH_KEY]])
    home_won = rows["final_margin"] > 0
    return rows[["match", "date", "step", "chance"]].assign(
        winner=rows["home"].where(home_won, rows["away"]),
        loser=rows["away"].where(home_won, rows["home"]),
        deficit=-rows["lead"],
        won_by=rows["final_margin"].abs(),
    )


def _near_certainties(paths: pd.DataFrame) -> pd.DataFrame:
    """Compare the wins lost after first reaching 99% with the number forecast."""
    sides = for_side(paths, np.sign(paths["p_home"] - 0.5))
    first = sides[sides["chance"] >= _NEAR_CERTAIN].drop_duplicates("match")
    lost, drawn = (first["won"] == 0).sum(), (first["won"] == 0.5).sum()
    observed, expected = lost + drawn / 2, (1 - first["chance"]).sum()
    at_least = pdtrc(np.ceil(observed) - 1, expected) if observed else 1
    row = {"matches": paths["match"].nunique(), "reached": len(first), "lost": lost, "drawn": drawn}
    test = {
        "expected": expected,
        "p_value": min(1, 2 * pdtr(np.floor(observed), expected), 2 * at_least),
    }
    return pd.DataFrame([row | test])
