"""Every number and verdict in the in-running paper's text."""

import pandas as pd

from matchpaper.models.in_running.forecast import STEPS_A_QUARTER
from matchpaper.papers.claims import published, replication
from matchpaper.papers.in_running.leads import MOMENTS
from matchpaper.papers.in_running.paths import leading_prior
from matchpaper.papers.interface import Findings, Tables
from matchpaper.papers.verdicts import direction, estimates, nest

# Under this many matches, calibration that passes the test is not evidence of much.
_CONVINCING_MATCHES = 200
# Under this many, a bootstrap's interval is too narrow to give any verdict.
_FEWEST_JUDGED = 30


def findings(tables: Tables) -> Findings:
    """Gather the findings. `prior` names the one that the text leads with."""
    scores = tables["model_scores"]
    scores = scores.assign(verdict=[_judge(row) for row in scores.to_dict("records")])
    priors = sorted(scores["prior"].unique())
    study = published("in-running")
    return {
        "data": _data(tables["matches"], tables["scores"], tables["coverage"]),
        "priors": priors,
        "prior": leading_prior(scores),
        "scores": nest(scores, ["contrast", "prior", "part", "model", "score"]),
        "choices": _choices(tables["choices"], tables["matches"]),
        "calibration": {prior: _calibration(tables, prior) for prior in priors},
        "leads": _leads(tables["safe_leads"]),
        "comebacks": tables["comebacks"].head(6),
        "near_certainties": _near_certainties(tables["near_certainties"].to_dict("records")[0]),
        "charts": tables["_charted"],
        "sheet": tables["_season_sheet"].iloc[0][["team", "season"]],
        "best_quarter": _best_quarter(tables["loss_by_time"], leading_prior(scores)),
        "in_sample": dict(tables["_study_sample"].iloc[0])
        | {"estimates": estimates(tables["_in_sample_estimates"].dropna())},
        "study": {"matches": study["sample"]["matches"], "opening": study["opening"]},
        "aic": _aic(tables["aic"]) if "aic" in tables else None,
        "replication": replication(tables["replication"], study["claims"]),
    }


def _judge(score: Findings, reference: float = 0) -> str:
    return direction(score, reference) if score["matches"] >= _FEWEST_JUDGED else "unclear"


def _data(matches: pd.DataFrame, scores: pd.DataFrame, coverage: pd.DataFrame) -> Findings:
    tested = matches[matches["tested"]]
    return {
        "matches": len(matches),
        "scores": len(scores),
        "seasons": sorted(matches["season"].unique()),
        "priced": matches["market_p_home"].count(),
        "tested": len(tested),
        "test_from": tested["date"].min(),
        **matches[["extra_time", "stopped", "unknown_lengths"]].sum(),
        "by_season": coverage,
    }


def _choices(choices: pd.DataFrame, matches: pd.DataFrame) -> Findings:
    tested = choices[
        choices["held_out"] & choices["season"].isin(matches.loc[matches["tested"], "season"])
    ]
    return {
        prior: rows.groupby("best")["season"].agg(list) for prior, rows in tested.groupby("prior")
    }


def _calibration(tables: Tables, prior: str) -> Findings:
    errors = nest(tables["calibration_error"], ["prior", "part"])[prior]
    gaps = estimates(tables["home_pessimism"].query(f"prior == '{prior}'"))
    scores = nest(tables["model_scores"], ["contrast", "prior", "part", "model", "score"])
    ranges = scores["value"][prior]["match"]["best"]["coverage_90"]
    passed = "calibrated" if ranges["matches"] >= _CONVINCING_MATCHES else "unclear"
    quarters = {part: error for part, error in errors.items() if part != "match"}
    return {
        "errors": errors,
        "verdict": "miscalibrated" if errors["match"]["p_value"] < 0.05 else passed,
        "miscalibrated_quarters": [
            part for part, error in quarters.items() if error["p_value"] < 0.05 / len(quarters)
        ],
        "brier": nest(tables["brier_decomposition"], ["prior"])[prior],
        "pessimism": gaps["match"] | {"verdict": _judge(ranges | gaps["match"])},
        "ranges_verdict": _judge(ranges, 0.9),
        "quarters_off_range": [
            part
            for part in quarters
            if _judge(scores["value"][prior][part]["best"]["coverage_90"], 0.9) != "unclear"
        ],
        "enough_matches": ranges["matches"] >= _FEWEST_JUDGED,
    }


def _best_quarter(by_time: pd.DataFrame, prior: str) -> Findings:
    """Return the quarter in which the scoring-shot model does best against the baseline."""
    own = by_time.query(f"prior == '{prior}' and model == 'shots'")
    means = own.groupby(own["step"] // STEPS_A_QUARTER + 1)["value"].mean()
    return {"quarter": means.idxmin(), "value": means.min()}


def _leads(leads: pd.DataFrame) -> Findings:
    inside = leads["forecast"].between(leads["low"], leads["high"])
    return {
        "moments": list(MOMENTS.values()),
        "table": nest(leads, ["lead", "moment"]),
        "cells": len(leads),
        "cells_matched": inside.sum(),
    }


def _near_certainties(found: Findings) -> Findings:
    more = found["lost"] + found["drawn"] / 2 > found["expected"]
    return found | {
        "verdict": "as forecast" if found["p_value"] >= 0.05 else "more" if more else "fewer"
    }


def _aic(aic: pd.DataFrame) -> Findings:
    return {
        "matches": aic["matches"].iloc[0],
        "levels_favouring_odds": (aic["odds"] < aic["ratings"]).sum(),
    }
