"""Recompute the AFL semi-Markov paper's headlines from raw chains: `audit/semi_markov.py STUDY`.

The chains are cleaned, and frequencies smoothed, by simpler rules, so each number has a tolerance.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from scipy import stats

MATCH = ["date", "homeTeam.teamName"]
STATES = {
    **{"Centre Bounce": "centre_bounce", "Ball Up Call": "ball_up", "Out of Bounds": "throw_in"},
    **{"Kick": "kick", "Ground Kick": "kick", "Handball": "handball", "Behind": "behind"},
    **dict.fromkeys(["Kickin play on", "Kickin short", "Kickin long"], "kick_in"),
    **dict.fromkeys(["Kick In Clanger", "Kick In Ineffective"], "kick_in"),
}


def transitions(rows: pd.DataFrame) -> pd.DataFrame:
    """Return each `state` with the `previous` and `next` ones, and the `time` to the next."""
    rows = rows.assign(state=rows["description"].map(STATES))
    rows["goals"] = rows["description"].eq("Goal").cumsum()
    chain = [*MATCH, "period", "chain_number"]
    logged = rows["state"].eq("behind").groupby([rows[key] for key in chain]).transform("any")
    rushed = rows[rows["finalState"].str.startswith("rushed", na=False) & ~logged]
    behinds = rushed.drop_duplicates(chain, keep="last").assign(state="behind")
    play = pd.concat([rows, behinds]).sort_index(kind="stable").dropna(subset="state")
    play = play.reset_index(drop=True)
    same = play[[*MATCH, "period", "periodSeconds", "state", "playerName.surname"]]
    play = play[~(same.eq(same.shift(-1)).all(axis=1) & play["chain_number"].diff(-1).ne(0))]
    kicker = play["playerName.surname"].where(play["description"] == "Kickin play on").shift()
    play = play[~(play["playerName.surname"].eq(kicker) & play["state"].isin(["kick", "handball"]))]
    quarters = play.groupby([*MATCH, "period"])
    play["next"], play["time"] = quarters["state"].shift(-1), -quarters["periodSeconds"].diff(-1)
    lawful = play["next"].eq("kick_in") == play["state"].eq("behind")
    lawful &= play["next"].eq("centre_bounce") | play["goals"].diff(-1).eq(0)
    lawful &= play["next"].notna() & play["time"].between(0, 900)
    return play.assign(previous=play["state"].where(lawful).shift())[lawful]


def held_out_loss(play: pd.DataFrame, history: list[str]) -> float:
    """Return the log loss in nats of frequencies in all other matches, with a tenth added."""

    def others(keys: list[str]) -> pd.Series:
        sizes = [play.groupby([*by, *keys])["next"].transform("size") for by in ([], MATCH)]
        return sizes[0] - sizes[1]

    return float(-np.log((others([*history, "next"]) + 0.1) / (others(history) + 0.7)).mean())


def recompute(rows: pd.DataFrame) -> dict[str, tuple[float, float]]:
    """Return each number and its relative tolerance, under its place in findings.json."""
    every = transitions(rows)
    play = every.dropna(subset="previous")
    gain = held_out_loss(play, ["state"]) - held_out_loss(play, ["state", "previous"])
    tables = (pd.crosstab(own["previous"], own["next"]) for _, own in play.groupby("state"))
    g = sum(stats.chi2_contingency(t, correction=False, lambda_=0).statistic for t in tables)
    waits = play[play["state"] == "throw_in"].groupby("previous")["time"]
    h, n = stats.kruskal(*(times for _, times in waits)).statistic, waits.size().sum()
    kicks, finals = every[every["state"] == "kick"], rows.drop_duplicates(MATCH)
    margins = finals["homeTeamScore.totalScore"] - finals["awayTeamScore.totalScore"]
    live = kicks[kicks["next"] != "centre_bounce"]
    return {
        "data.matches": (len(finals), 0),
        "data.transitions": (len(every), 0.002),
        "matrix.kick.handball.probability": (kicks["next"].eq("handball").mean(), 0.002),
        "measures.kick.time.mean.value": (live["time"].mean(), 0.002),
        "order.saturated.2.statistic": (g, 0.002),
        "order.saturated.2.effect": (gain, 0.01),
        "departures.previous state.effect": ((h - waits.ngroups + 1) / (n - 1), 0.002),
        "simulator.spread.pooled.real": (margins.std(), 0.002),
    }


def main(study: Path) -> bool:
    """Print each number beside the paper's, and return whether all agree."""
    folder = yaml.safe_load((study / "study.yaml").read_bytes())["competitions"]["afl"]["events"]
    rows = pd.concat(map(pd.read_csv, sorted((study / folder).glob("*.csv"))), ignore_index=True)
    findings = json.loads((study / "results/afl/semi-markov/findings.json").read_bytes())
    agree = []
    for place, (ours, tolerance) in recompute(rows).items():
        stated = findings
        for key in place.split("."):
            stated = stated[key]
        agree.append(np.isclose(ours, stated, rtol=tolerance))
        print(f"{place:36} {ours:13.5f} {stated:13.5f} {'' if agree[-1] else 'DIFFERS'}")
    return all(agree)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
