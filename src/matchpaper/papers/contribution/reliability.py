"""Whether a player's rate in half of the matches says anything about the other half."""

import numpy as np
import pandas as pd

from matchpaper.models.possession.players import nineties
from matchpaper.papers.contribution.comparison import FEWEST_MATCHES
from matchpaper.papers.contribution.players import FEWEST_PLAYERS, measures
from matchpaper.papers.interface import Tables
from matchpaper.stats.resample import NORMAL_95

SPLITS = 20
ROLES = 5
LEAST_SHARE = 0.25  # of a player's minutes, in each half

_Row = dict[str, object]
_COLUMNS = ["among", "measure", "players", "value", "low", "high"]


def split_halves(
    actions: pd.DataFrame,
    appearances: pd.DataFrame,
    people: pd.DataFrame,
    chains: pd.DataFrame,
    rng: np.random.Generator,
) -> Tables:
    """Correlate ranked players' rates between random halves, with the chain fitted to each alone.

    `reliability` has the mean over the splits, `among` all players and within each role or team.
    Its interval is Fisher's for one split, as resampling matches would add noise and so lower it.
    """
    matches, role = actions["match"].max() + 1, _roles(actions, appearances, people)
    halves = np.array([rng.permutation(matches) % 2 for _ in range(SPLITS)], float)
    found = []
    if matches >= FEWEST_MATCHES:
        shares = 90 * nineties(appearances, halves) / people["minutes"].to_numpy()
        usable = (shares >= LEAST_SHARE) & (shares <= 1 - LEAST_SHARE) & role.notna().to_numpy()
        rates = measures(chains, actions, appearances, np.vstack([halves, 1 - halves]))
        groupings = {"all": role * 0, "role": role, "team": people.groupby("team").ngroup()}
        found = [
            {"among": among} | row
            for one, other, used in zip(rates[:SPLITS], rates[SPLITS:], usable, strict=True)
            for among, groups in groupings.items()
            for row in _correlations(one[used], other[used], groups[used])
        ]
    return {"reliability": _pooled(found) if found else pd.DataFrame(columns=_COLUMNS)}


def _roles(actions: pd.DataFrame, appearances: pd.DataFrame, people: pd.DataFrame) -> pd.Series:
    """Sort ranked players into equal groups by how far up the pitch they act on average."""
    depth = actions["x"].groupby(actions["appearance"].map(appearances["person"])).mean()
    place = depth.reindex(people.index).where(people["ranked"]).rank(pct=True)
    return pd.Series(np.ceil(place * ROLES))


def _correlations(one: pd.DataFrame, other: pd.DataFrame, groups: pd.Series) -> list[_Row]:
    """Return each measure's correlation about the groups' means, if the players are enough."""
    if (free := len(groups) - groups.nunique()) < FEWEST_PLAYERS:
        return []
    a, b = (
        half.to_numpy() - half.groupby(groups).transform("mean").to_numpy() for half in (one, other)
    )
    with np.errstate(invalid="ignore"):
        values = (a * b).sum(axis=0) / np.sqrt((a**2).sum(axis=0) * (b**2).sum(axis=0))
    size = {"players": len(groups), "freedom": free - 2}
    return [{"measure": name, "value": r, **size} for name, r in zip(one, values, strict=True)]


def _pooled(splits: list[_Row]) -> pd.DataFrame:
    means = pd.DataFrame(splits).groupby(["among", "measure"], sort=False, as_index=False).mean()
    with np.errstate(divide="ignore"):
        z, reach = np.arctanh(means["value"].clip(-1, 1)), NORMAL_95 / np.sqrt(means["freedom"])
    players = means["players"].round().astype(int)
    return means.assign(players=players, low=np.tanh(z - reach), high=np.tanh(z + reach))[_COLUMNS]
