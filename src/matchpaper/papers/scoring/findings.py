"""Every number and verdict in the scoring paper's text."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from matchpaper.papers.claims import published, replication
from matchpaper.papers.interface import Findings, Tables
from matchpaper.papers.scoring.forecasts import shown_rivals
from matchpaper.papers.verdicts import calibration_verdict, direction, estimates, judged
from matchpaper.stats.resample import NORMAL_95

# Departures from the Normal's shape that would not matter to anyone pricing a margin.
SKEWNESS_TOLERANCE, KURTOSIS_TOLERANCE = 0.25, 0.5
DISPERSION_TOLERANCE = 0.1
# The expected shots that the study called realistic: 84 to 113 points against 73 to 102.
_REALISTIC = "23 <= home_shots <= 31 and 20 <= away_shots <= 28"


def findings(tables: Tables) -> Findings:
    """Gather the findings. A section that had too little data is null."""
    return {
        "data": _data(tables["matches"]),
        "model": _model(tables),
        "grid": _grid(tables["margin_grid"]),
        "shots": _shots(tables) if "shot_assumptions" in tables else None,
        "normality": _normality(tables["normality"]) if "normality" in tables else None,
        "forecasts": _forecasts(tables) if "forecast_scores" in tables else None,
        "ratings": _ratings(tables),
        "next_round": tables["fixtures"].query("next_round"),
        "fixtures": len(tables["fixtures"]),
        "replication": replication(tables["replication"], published("scoring")["claims"]),
    }


def _data(matches: pd.DataFrame) -> Findings:
    return {
        "matches": len(matches),
        "seasons": sorted(matches["season"].unique()),
        "teams": pd.concat([matches["home"], matches["away"]]).nunique(),
        "last_day": matches["date"].max(),
        "margin_sd": matches["margin"].std(),
        "draws": (matches["margin"] == 0).sum(),
        "priced": matches["market_p_home"].count(),
        "handicapped": matches["market_margin"].count(),
        "settled": matches["settled"].sum(),
        "tested": matches["tested"].sum(),
        "test_from": matches.loc[matches["tested"], "date"].min(),
        "test_seasons": sorted(matches.loc[matches["tested"], "season"].unique()),
        "odd_length_seasons": sorted(matches.loc[~matches["usual"], "season"].unique()),
    }


def _model(tables: Tables) -> Findings:
    model, mass = estimates(tables["shot_model"]), tables["margin_distribution"]
    check = tables["simulation_check"].set_index("quantity")
    errors = ((check["simulated"] - check["exact"]) / check["standard_error"]).abs().max()
    normal = ndtr((mass["margin"] + 0.5 - model["mean"]["value"]) / model["sd"]["value"])
    p_values = tables["binomial_tests"].set_index("side")["p_value"]
    gap = np.abs(mass["exact"].cumsum() - normal).max()
    shots, dispersion = model["home_shots"]["value"], model["home_dispersion"]["value"]
    return model | {
        "binomial_p": p_values,
        "overdispersed_sides": list(p_values.index[p_values < 0.05]),
        "goal_variance_increase": (shots - 1) / (dispersion + 1),
        "correlation_sign": direction(model["correlation"]),
        "simulation": check.to_dict("index"),
        "simulation_largest_error": errors,
        "simulation_agrees": errors < 4,
        "largest_gap_from_normal": gap,
        "near_normal": gap < 0.01,
    }


def _grid(grid: pd.DataFrame) -> Findings:
    realistic = grid.query(_REALISTIC)["sd"]
    ranges = {name: grid[name] for name in ("skewness", "kurtosis", "sd")}
    return {
        name: {"low": values.min(), "high": values.max()}
        for name, values in (ranges | {"realistic_sd": realistic}).items()
    }


def _shots(tables: Tables) -> Findings:
    found, model = estimates(tables["shot_assumptions"]), estimates(tables["shot_model"])
    return found | {
        "dispersion_verdict": direction(found["dispersion"], 1, DISPERSION_TOLERANCE),
        "net_dispersion_verdict": direction(found["net_dispersion"], 1, DISPERSION_TOLERANCE),
        "against_raw_correlation": direction(found["correlation"], model["correlation"]["value"]),
        "implied_sd": tables["implied_spread"].set_index("model")["margin_sd"],
        "spread": [_spread(row, model["sd"]) for row in tables["margin_spread"].to_dict("records")],
        "marginal": _marginal(tables) if "better_marginal" in tables else None,
    }


def _spread(real: Findings, fitted: Findings) -> Findings:
    """Judge an observed spread against the study's, allowing for the uncertainty in both."""
    reach = np.hypot(fitted["high"] - fitted["low"], real["high"] - real["low"]) / 2
    widened = {"low": real["value"] - reach, "high": real["value"] + reach}
    return real | {"verdict": direction(widened, real["study"])}


def _marginal(tables: Tables) -> Findings:
    gain, periods = tables["better_marginal"].iloc[0], estimates(tables["dispersion_by_period"])
    return dict(gain, verdict=direction(gain)) | {
        name: index | {"verdict": direction(index, 1, DISPERSION_TOLERANCE)}
        for name, index in periods.items()
    }


def _normality(table: pd.DataFrame) -> list[Findings]:
    results = []
    for handicap, rows in table.groupby("handicap", sort=False):
        shape, test = estimates(rows), rows.iloc[0][["matches", "p_value", "largest_gap"]].to_dict()
        sizes = {
            direction(shape["skewness"], 0, SKEWNESS_TOLERANCE),
            direction(shape["kurtosis"], 3, KURTOSIS_TOLERANCE),
        }
        if test["p_value"] < 0.05:
            verdict = "nearly normal" if sizes == {"near"} else "not normal"
        else:
            verdict = "normal" if sizes == {"near"} else "unclear"
        results.append({"handicap": handicap, "verdict": verdict, **shape, **test})
    return results


def _forecasts(tables: Tables) -> Findings:
    rivals = judged(tables["rivals"])
    tipsters = rivals[(rivals["kind"] == "tipster") & (rivals["score"] == "absolute_error")]
    market = rivals[rivals["kind"] == "market"].set_index("score").to_dict("index")
    line = estimates(tables["calibration_line"])
    return estimates(tables["forecast_scores"]) | {
        "market": {score: market.get(score) for score in ("absolute_error", "log_loss")},
        "tipsters": {
            "count": len(tipsters),
            "beaten": (tipsters["verdict"] == "below").sum(),
            "better": list(tipsters.loc[tipsters["verdict"] == "above", "rival"]),
            "level": (tipsters["verdict"] == "unclear").sum(),
        },
        "rivals": [
            {"name": name, **rows.set_index("score").to_dict("index")}
            for (_, name), rows in shown_rivals(rivals).groupby(["kind", "rival"], sort=False)
        ],
        "by_season": tables["scores_by_season"],
        "calibration": line | {"verdict": calibration_verdict(line)},
    }


def _ratings(tables: Tables) -> Findings:
    current, tuning = tables["current_ratings"], tables["tuning"].set_index("filter")
    reach = NORMAL_95 * current["rating_sd"]
    strength = tuning.to_dict("index")["shot_difference"]
    return {
        "current": current.assign(low=current["rating"] - reach, high=current["rating"] + reach),
        "tuning_matches": strength["matches"],
        "tuning_seasons": [strength["first_season"], strength["last_season"]],
        "season_carry": strength["season_carry"],
        "form_half_life_weeks": np.log(0.5) / np.log(strength["form_carry"]),
    }
