"""The data behind the HTML explorer: a script for each season, so that it also loads from disk."""

import json

import numpy as np
import pandas as pd

from matchpaper.models.in_running.forecast import STEPS
from matchpaper.papers.in_running.one_season import FAN
from matchpaper.papers.in_running.paths import preferred_paths


def explorer_files(paths: pd.DataFrame, matches: pd.DataFrame) -> dict[str, str]:
    """Return the scripts by name. Each series holds changes, and chances are in thousandths."""
    shown = preferred_paths(paths)
    series = {name: _changes(shown, name) for name in ("lead", *FAN)}
    series |= {prior: _changes(rows, "p_home", 1000) for prior, rows in paths.groupby("prior")}
    matches = matches.merge(shown.loc[shown["step"] == 0, ["match", "final_margin", "held_out"]])
    files = {}
    for season, rows in matches.groupby("season"):
        described = [
            {"date": f"{row.date:%Y-%m-%d}", "home": row.home, "away": row.away}
            | {"margin": int(row.final_margin), "heldOut": row.held_out}
            | {name: own[row.match] for name, own in series.items() if row.match in own}
            for row in rows.itertuples()
        ]
        files[f"explorer/{season}.js"] = (
            f"showSeason({season},{json.dumps(described, separators=(',', ':'))});\n"
        )
    return files


def _changes(paths: pd.DataFrame, column: str, scale: int = 1) -> dict[int, list[int]]:
    values = np.rint(scale * paths[column].to_numpy()).astype(int).reshape(-1, STEPS)
    return dict(zip(paths["match"][::STEPS], np.diff(values, prepend=0).tolist(), strict=True))
