"""Recompute the contribution paper's headlines from Wyscout's files: `contribution.py STUDY`.

Duels are paired by a simpler rule and the folds differ, so only plain counts must agree exactly.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

PASSES, SHOTS, LOOSE = [30, 31, 32, 34, 36, *range(80, 87)], [33, 35, 100], [10, 13, 71, 72]
TAKE_ON, GOAL_KICK, CARRY, MISSED, CUT_OUT = 11, 34, -1, 1302, 1401
SET_PIECES = {30: 0, 31: 1, 32: 1, 33: 1, 36: 2, 35: 3}
ALONG = [0, 6, 10, 16, 84, 90, 94, 100], [0, 5.5, 11, 16.5, 88.5, 94, 99.5, 105]
ACROSS = [0, 19, 37, 44, 56, 63, 81, 100], [0, 13.84, 24.84, 30.34, 37.66, 43.16, 54.16, 68]


def read(folder: Path) -> pd.DataFrame:
    """Return the events in metres, without the defender's or loser's record of a duel."""
    rows = [
        (e["matchId"], e["matchPeriod"], e["teamId"], e["playerId"], kind, e["eventSec"],
         at[0]["x"], at[0]["y"], at[-1]["x"], at[-1]["y"], 101 in tags, bool(tags & {701, 1802}))
        for path in sorted(folder.glob("[0-9]*.json"))
        for e in json.loads(path.read_bytes())["events"]
        for sub, at, tags in [(e["subEventId"], e["positions"], {tag["id"] for tag in e["tags"]})]
        for kind in [max(tags & {CUT_OUT, MISSED}, default=72) if sub == 72 else sub]
        if kind not in ("", 12, 40, 50, 51, 70) and not (kind in (10, 13) and 701 in tags)
    ]  # fmt: skip
    names = "match", "period", "team", "player", "kind", "second", "x", "y", "u", "v", "goal", "bad"
    events = pd.DataFrame(rows, columns=names)
    events.loc[events["kind"] == GOAL_KICK, ["x", "y"]] = 6, 50
    at = {axis: np.interp(events[axis], *(ALONG if axis in "xu" else ACROSS)) for axis in "xyuv"}
    return events.assign(**at, side=events.groupby(["match", "period", "team"]).ngroup())


def actions_of(events: pd.DataFrame) -> pd.DataFrame:
    """Infer carries, keep the actions of the side with the ball, and cut them into possessions."""
    last = events.shift()
    passed, held = last["kind"].isin(PASSES), last["kind"].isin([TAKE_ON, CUT_OUT, 10, 13, 72])
    x, y = last["u"].where(passed, last["x"]), last["v"].where(passed, last["y"])
    ran = events["side"].eq(last["side"]) & (passed | (held & last["player"].eq(events["player"])))
    ran &= last["bad"].eq(False) & events["kind"].isin([*range(80, 87), 100, TAKE_ON, 71, 72])
    ran &= np.hypot(events["x"] - x, events["y"] - y).between(3, 60)
    carries = events.assign(kind=CARRY, x=x, y=y, bad=False)[ran & (events["second"].diff() <= 15)]
    rows = pd.concat([carries, events]).sort_index(kind="stable", ignore_index=True)
    rows = rows[rows["kind"].isin([*PASSES, *SHOTS, *LOOSE, TAKE_ON, MISSED, CARRY])]
    had_ball = rows["side"].mask((loose := rows["kind"].isin(LOOSE)) | rows["bad"]).shift()
    rows = rows[~loose | (rows["side"] == had_ball)]
    shot = rows["kind"].isin(SHOTS)
    first = rows["side"].ne(rows["side"].mask(shot).shift()) | (rows["kind"] == GOAL_KICK)
    return rows.assign(first=first, shot=shot, hit=shot.groupby(first.cumsum()).transform("last"))


def chances(rows: pd.DataFrame, chain: dict[str, str], used: pd.Series) -> tuple[pd.Series, ...]:
    """Return the chance of a shot before and after each action, iterating on the actions used."""
    (along, across), alpha = map(int, chain["grid"].split("x")), float(chain["shrinkage"]) + 1e-9
    band, lane = rows["x"] / 105.001 * along // 1, rows["y"] / 68.001 * across // 1
    state = rows["kind"].map(SET_PIECES).fillna(4 + band * across + lane).astype(int)
    previous = state.shift().mask(rows["first"], -1) * (int(chain["order"]) - 1)
    node, last = pd.factorize(previous * 1000 + state)[0], np.roll(rows["first"], -1)
    trust, before = used / (np.bincount(node, used)[node] + alpha), np.zeros(len(rows))
    for _ in range(60):
        after = np.where(last, rows["shot"], np.roll(before, -1))
        pooled = np.bincount(state, trust * after) / np.bincount(state, trust).clip(1e-9)
        before = np.bincount(node, trust * (after - pooled[state]))[node] + pooled[state]
    return pd.Series(before, rows.index), pd.Series(after, rows.index)


def main(study: Path) -> bool:
    """Print each figure beside the paper's, and return whether all are within their margins."""
    source = yaml.safe_load((study / "study.yaml").read_bytes())["competitions"]["england"]
    paper = json.loads((study / "results/england/contribution/findings.json").read_bytes())
    rows, data, top = actions_of(read(study / source["events"])), paper["data"], paper["players"]
    first, second = (chain for chain in paper["chains"] if chain["grid"] == "6x5")
    fold, losses = rows["match"] % 5, []
    for chain in (first, second):
        p = pd.concat(chances(rows, chain, fold != k)[0][fold == k] for k in range(5))
        losses.append(-1000 * np.log(p.where(rows["hit"], 1 - p).clip(1e-4)).mean())
    before, after = chances(rows, paper["leading"], fold >= 0)
    totals = (after - before).groupby(rows["player"]).sum()
    figures = [
        ("Shots", rows["shot"].sum(), data["shots"], 0),
        ("Goals", (rows["shot"] & rows["goal"]).sum(), data["goals"], 0),
        ("Possessions", rows["first"].sum(), data["possessions"], 0.005),
        ("Log loss of first order, x1000", losses[0], 1000 * first["log_loss"]["value"], 0.005),
        ("Change with order", losses[1] - losses[0], second["less_first_order"]["value"], 0.05),
        *((f"Total of {one['player']}", totals[int(one["player_id"])], one["total"], 0.05)
          for one in (top["top"][0], top["best_by"]["total"])),
    ]  # fmt: skip
    for name, ours, theirs, margin in figures:
        print(f"{name:32}{ours:12.2f}{theirs:12.2f}  allowing {margin:.1%}")
    return all(abs(ours - theirs) <= margin * abs(theirs) for _, ours, theirs, margin in figures)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
