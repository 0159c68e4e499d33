"""Recompute the scoring paper's headline numbers from the raw files: `audit/scoring.py STUDY`."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from _compare import agree
from scipy import optimize, stats

SHORT_SEASON = 2020


def results(folder: Path) -> pd.DataFrame:
    """Read Squiggle's games."""
    files = sorted(folder.glob("*.json"))
    games = pd.DataFrame(game for file in files for game in json.loads(file.read_bytes())["games"])
    return games.assign(
        date=games["date"].str[:10],
        home=games["hteam"],
        margin=games["hscore"] - games["ascore"],
        home_shots=games["hgoals"] + games["hbehinds"],
        away_shots=games["agoals"] + games["abehinds"],
    )


def conversion(goals: pd.Series, shots: pd.Series) -> tuple[float, float]:
    """Return the Beta-Binomial's mean and dispersion, by a general optimiser."""

    def cost(x: list[float]) -> float:
        return -float(stats.betabinom.logpmf(goals, shots, x[0] * x[1], (1 - x[0]) * x[1]).sum())

    p, theta = optimize.minimize(cost, [0.5, 200], method="Nelder-Mead", tol=1e-6).x
    return p, theta


def recompute(study: Path) -> dict[str, float]:
    """Return each number under its place in findings.json."""
    afl = yaml.safe_load((study / "study.yaml").read_bytes())["competitions"]["afl"]
    settings = afl["papers"]["scoring"]
    games = results(study / afl["results"]).query(f"year >= {settings['from']}")
    usual = games[games["year"] != SHORT_SEASON]
    p, theta = conversion(usual["hgoals"], usual["home_shots"])

    pregame = pd.read_csv(study / "results/afl/scoring/tables/pregame.csv")
    tested = games[games["year"] >= settings["test_from"]].merge(pregame, on=["date", "home"])
    won, chance = (np.sign(tested["margin"]) + 1) / 2, tested["p_home"]
    error = tested["margin"] - tested["expected_margin"]

    odds = pd.read_excel(study / afl["odds"], header=1, engine="calamine")
    season = odds["Date"].dt.year
    # The workbook has the other side at home in a few finals, which barely moves the sd.
    beyond_line = odds["Home Score"] - odds["Away Score"] + odds["Home Line Close"]
    scaled = beyond_line / np.sqrt(np.where(season == SHORT_SEASON, 0.8, 1))
    line_error = beyond_line[season >= settings["test_from"]].abs().mean()
    return {
        "data.matches": len(games),
        "data.tested": len(tested),
        "model.home_shots.value": usual["home_shots"].mean(),
        "model.correlation.value": usual["home_shots"].corr(usual["away_shots"]),
        "model.home_conversion.value": p,
        "model.home_dispersion.value": theta,
        "normality.0.sd.value": scaled.std(ddof=0),
        "forecasts.absolute_error.value": error.abs().mean(),
        "forecasts.log_loss.value": -np.mean(won * np.log(chance) + (1 - won) * np.log1p(-chance)),
        "forecasts.market.absolute_error.theirs": line_error,
    }


def main(study: Path) -> bool:
    """Print each number beside the paper's, and return whether all agree to a part in 10,000."""
    return agree(study / "results/afl/scoring", recompute(study), rtol=1e-4)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
