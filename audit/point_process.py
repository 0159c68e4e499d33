"""Recompute the point-process paper's headline numbers: `point_process.py STUDY`.

Matches, shots and the outcomes of forecasts come from the raw files. Ripley's K and the Markov
chains start from the marks that the build selected, so they check the models and not the reader.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import yaml
from _compare import agree
from scipy.stats import mannwhitneyu

SHOTS, OWN_GOAL = (33, 35, 100), {"id": 102}  # Wyscout's sub-events, and its tag
GAP_EDGES = (0.02, 0.5, 1, 1.5, 2, 3, 5, 8, 15, 30)
KEYS = ["date", "home", "period", "start_seconds", "side"]


def raw_shots(folder: Path) -> Iterator[tuple[pd.Timestamp, str, int, float, str]]:
    """Yield `KEYS` for every shot, and for every own goal as the other side's."""
    for match in json.loads(next(folder.glob("matches_*.json")).read_bytes()):
        raw = json.loads((folder / f"{match['wyId']}.json").read_bytes())
        (home,) = (key for key, team in match["teamsData"].items() if team["side"] == "home")
        about = pd.Timestamp(match["dateutc"][:10]), raw["teams"][home]["team"]["name"]
        for event in raw["events"]:
            if (own := OWN_GOAL in event["tags"]) or event["subEventId"] in SHOTS:
                side = "home" if (str(event["teamId"]) == home) != own else "away"
                yield *about, int(event["matchPeriod"][0]), event["eventSec"] // 30 * 30, side


def shot_scores(forecasts: pd.DataFrame, shots: pd.DataFrame) -> Iterator[tuple[str, float]]:
    """Yield each main model's area for home shots, and its log loss for both sides."""
    shot = pd.MultiIndex.from_frame(forecasts[KEYS]).isin(pd.MultiIndex.from_frame(shots))
    for model in ("best", "study", "last_event", "average_10"):
        rows = forecasts.assign(shot=shot).loc[forecasts["model"] == model]
        home, p = rows[rows["side"] == "home"], rows["p"].clip(1e-4, 1 - 1e-4)
        hit, missed = home["p"][home["shot"]], home["p"][~home["shot"]]
        place = f"shots.scores.{model}.nothing"
        yield f"{place}.home.auc.value", mannwhitneyu(hit, missed)[0] / len(hit) / len(missed)
        yield f"{place}.both.log_loss.value", -np.log(p.where(rows["shot"], 1 - p)).mean()


def gain_from_gap(marks: pd.DataFrame, trained: int) -> float:
    """Return the held-out gain of the chain with the zone and gap on that with the zone."""
    before = marks.groupby("sequence")[["mark", "seconds"]].shift()
    gap = np.digitize((marks["seconds"] - before["seconds"]).round(6), GAP_EDGES)
    rows = marks.assign(last=before["mark"], gap=gap).dropna(subset="last")
    training = rows["match"] < trained

    def count(*keys: str) -> pd.Series:
        return training.groupby([rows[key] for key in ("last", "zone", *keys)]).transform("sum")

    zoned = (count("mark") + 1) / (count() + 30)
    timed = (count("gap", "mark") + 30 * zoned) / (count("gap") + 30)
    return float(np.log(timed / zoned)[~training].mean())


def excess_k(match: pd.DataFrame, lag: float = 20.02) -> float:
    """Return K(t) - 2t from every pair of events, with each half wrapped into a circle."""
    pairs = expected = 0.0
    for _, half in match.groupby("sequence")["seconds"]:
        times, length = half.to_numpy()[:-1], half.max() - half.min()
        apart = np.abs(times - times[:, None])
        pairs += (np.minimum(apart, length - apart) <= lag).sum() - len(times)
        expected += len(times) * (len(times) - 1) / length
    return pairs / expected - 2 * lag


def main(study: Path) -> bool:
    """Print each number beside the paper's, and return whether all agree to 1 part in 10,000."""
    england = yaml.safe_load((study / "study.yaml").read_bytes())["competitions"]["england"]
    shots = pd.DataFrame(raw_shots(study / england["events"]), columns=KEYS)
    dates = shots.drop_duplicates(["date", "home"])["date"]
    trained = (dates < pd.Timestamp(england["papers"]["point-process"]["test_from"])).sum()
    with ZipFile(study / "results/.snakemake/staged/england/point-process/rows.zip") as rows:
        marks = pd.read_parquet(rows.open("marks.parquet"))
    curves = marks[marks["match"] < trained].groupby("match").apply(excess_k)
    found = {"matches": len(dates), "timing.trained": trained}
    found["timing.clocks.real.middle.value"] = curves.mean()
    found["marks.contrasts.gap.value"] = gain_from_gap(marks, trained)
    paper = study / "results/england/point-process"
    found |= shot_scores(pd.read_parquet(paper / "tables/shot_forecasts.parquet"), shots)
    return agree(paper, found, rtol=1e-4)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
