"""Score the pre-game forecasts against bookmakers and tipsters, and tabulate what is to come."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.scoring.paper import Settings
from matchpaper.papers.shared.matches import MATCH_KEY
from matchpaper.stats.resample import bootstrap, mean_intervals
from matchpaper.stats.scores import calibration_line, log_loss, reliability

FEWEST_SCORED = 30
_MATCHES_A_GROUP, _MOST_GROUPS = 50, 10


def score_forecasts(
    matches: pd.DataFrame,
    tips: pd.DataFrame,
    ratings: pd.DataFrame,
    fixtures: pd.DataFrame,
    settings: Settings,
    rng: np.random.Generator,
) -> Tables:
    """Score every match from `test_from`, each rival on just the matches that it forecast."""
    tested = matches[matches["tested"]].reset_index(drop=True)
    latest = ratings[ratings["date"] == ratings["date"].max()]
    tables = {
        "pregame": tested[[*MATCH_KEY, "expected_margin", "p_home"]],
        "upcoming": fixtures.drop(columns=["season", "round", "final", "next_round"]),
        "current_ratings": latest.sort_values("rating", ascending=False),
        "rating_history": ratings,
    }
    if len(tested) < FEWEST_SCORED:
        return tables
    ours = _losses(tested, tested["expected_margin"], tested["p_home"])
    covered = tested["margin"].between(tested["margin_low"], tested["margin_high"])
    market = _losses(tested, tested["market_margin"], tested["market_p_home"])
    by_season = ours.join(market.add_prefix("market_")).groupby(tested["season"])
    return tables | {
        "forecast_scores": mean_intervals(
            ours.assign(coverage_90=covered), rng, settings.resamples
        ),
        "scores_by_season": by_season.mean().assign(matches=by_season.size()).reset_index(),
        "rivals": _against_rivals(ours, _rivals(tested, market, tips), rng, settings.resamples),
        **_calibration(tested, rng, settings.resamples),
    }


def _losses(tested: pd.DataFrame, margin: pd.Series, p_home: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "absolute_error": (tested["margin"] - margin).abs(),
            "log_loss": log_loss(p_home.to_numpy(), tested["outcome"].to_numpy()),
        }
    )


def _rivals(
    tested: pd.DataFrame, market: pd.DataFrame, tips: pd.DataFrame
) -> dict[tuple[str, str], pd.DataFrame]:
    """Return each rival's losses on the tested matches, by its kind and name."""
    rivals = {("market", "Bookmakers"): market}
    for source, own in tips.groupby("source"):
        aligned = tested[MATCH_KEY].merge(own, how="left")
        rivals["tipster", source] = _losses(tested, aligned["margin"], aligned["p_home"])
    return rivals


def _against_rivals(
    ours: pd.DataFrame,
    rivals: dict[tuple[str, str], pd.DataFrame],
    rng: np.random.Generator,
    resamples: int,
) -> pd.DataFrame:
    """Return our loss minus each rival's, paired by match, so that negative values favour us."""
    labels = ["kind", "rival", "score"]
    theirs = pd.concat(rivals, axis=1, names=labels)
    theirs = theirs.loc[:, theirs.count() >= FEWEST_SCORED]
    gaps = ours[theirs.columns.get_level_values("score")].to_numpy() - theirs
    table = pd.DataFrame({"matches": theirs.count(), "theirs": theirs.mean()}).reset_index()
    differences = mean_intervals(gaps, rng, resamples).drop(columns="quantity")
    return table.assign(ours=table["theirs"] + differences["value"]).join(differences)


def _calibration(tested: pd.DataFrame, rng: np.random.Generator, resamples: int) -> Tables:
    p_home, outcome = tested["p_home"].to_numpy(), tested["outcome"].to_numpy()
    groups = int(np.clip(len(tested) // _MATCHES_A_GROUP, 2, _MOST_GROUPS))
    return {
        "calibration": reliability(p_home, outcome, np.arange(len(tested)), groups, rng, resamples),
        "calibration_line": bootstrap(
            lambda rows: calibration_line(p_home[rows], outcome[rows]), len(tested), rng, resamples
        ),
    }


def shown_rivals(rivals: pd.DataFrame, most: int = 12) -> pd.DataFrame:
    """Return the rivals to print: the bookmakers, then by matches covered and never by score."""
    coverage = rivals.groupby(["kind", "rival"])["matches"].agg(["size", "max"]).reset_index()
    ranked = coverage.sort_values(
        ["kind", "size", "max", "rival"], ascending=[True, False, False, True]
    )
    return ranked.head(most)[["kind", "rival"]].merge(rivals)
