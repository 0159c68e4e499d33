"""The contribution paper's figures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, Normalize, PowerNorm
from matplotlib.figure import Figure
from mplsoccer import Pitch

from matchpaper.laws import PITCH_LENGTH, PITCH_WIDTH
from matchpaper.models.possession.actions import PARTS
from matchpaper.papers.contribution.comparison import leading_chain
from matchpaper.papers.contribution.pitch import FEWEST_TO_MAP, GRID
from matchpaper.papers.interface import Tables
from matchpaper.publish import theme
from matchpaper.publish.numbers import num, signed
from matchpaper.publish.theme import BLUE, GREEN, GREY, INK, ORANGE, PALE, SKY, Figures, panels

_RISING = LinearSegmentedColormap.from_list("rising", ["white", SKY])
_SIGNED = LinearSegmentedColormap.from_list("signed", [theme.GOLD, "white", SKY])
_ORIGIN_TITLES = {
    "possession start": "First action of a possession",
    "behind": "From nearer the side’s own goal",
    "same zone": "From within the zone",
    "beside": "From across the pitch",
    "ahead": "From further forward",
    "set piece": "From a set piece",
}
_CHANGE_TITLES = {
    "study": "Second order, 18 zones",
    "grid": "First order, 18 zones",
    "order": "Second order, 30 zones",
}
_CHARTED = 20


def figures(tables: Tables) -> Figures:
    """Draw the figures that the data allow."""
    drawn: Figures = {
        "zones": _zones(tables["states"]),
        "origins": _origins(tables["origin_zones"]),
    }
    if len(tables["chain_scores"]):
        drawn["chains"] = _chains(tables["chains"], tables["chain_scores"], tables["calibration"])
    if len(ranked := tables["player_parts"].query("ranked")):
        drawn["players"] = _players(ranked.head(_CHARTED))
    if len(tables["agreement"]):
        drawn["changes"] = _changes(tables["player_changes"])
    return drawn


def _pitch_map(
    axes: Axes, percent: pd.Series, norm: Normalize, title: str, size: float = 8
) -> None:
    """Shade and label the zones, given a value for each in order and the labels' size in points."""
    Pitch(
        "custom", pitch_length=PITCH_LENGTH, pitch_width=PITCH_WIDTH, line_color="#BBBBBB",
        linewidth=0.6, line_zorder=2, pad_left=1, pad_right=1, pad_top=1, pad_bottom=1,
    ).draw(axes)  # fmt: skip
    diverging = isinstance(norm, CenteredNorm)
    x, y = (
        np.linspace(0, PITCH_LENGTH, GRID.along + 1),
        np.linspace(0, PITCH_WIDTH, GRID.across + 1),
    )
    cells = percent.to_numpy(float)[GRID.cells]
    axes.pcolormesh(x, y, cells.T, norm=norm, cmap=_SIGNED if diverging else _RISING)
    for band, lane in np.argwhere(np.isfinite(cells)):
        text = (signed if diverging else num)(cells[band, lane], 1)
        centre = x[band : band + 2].mean(), y[lane : lane + 2].mean()
        axes.text(*centre, text, ha="center", va="center", fontsize=size, zorder=3)
    axes.set_title(title, fontsize=size + 2)


def _zones(states: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(1, 2, height=2.35)
    zones = states.head(GRID.zones)
    shown = 100 * zones[["value", "threat"]].where(zones["actions"] >= FEWEST_TO_MAP)
    _pitch_map(left, shown["value"], PowerNorm(0.7, vmin=0), "Chance of a shot (%)")
    _pitch_map(
        right, shown["threat"], PowerNorm(0.7, vmin=0), "Expected threat: chance of a goal (%)"
    )
    return figure


def _origins(gaps: pd.DataFrame) -> Figure:
    figure, all_axes = panels(2, 3, height=3.3)
    gaps = gaps[(gaps["actions"] >= FEWEST_TO_MAP) & gaps["origin"].isin(_ORIGIN_TITLES)]
    norm = CenteredNorm(halfrange=100 * gaps["value"].abs().to_numpy().max(initial=0.01))
    for axes, (origin, title) in zip(all_axes, _ORIGIN_TITLES.items(), strict=True):
        by_zone = gaps[gaps["origin"] == origin].set_index("zone")["value"]
        _pitch_map(axes, 100 * by_zone.reindex(range(1, GRID.zones + 1)), norm, title, 6.5)
    return figure


def _chains(chains: pd.DataFrame, scores: pd.DataFrame, calibration: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(1, 2, height=2.7, width_ratios=(3, 2))
    grids = chains.drop_duplicates("grid")
    for order, name, color in ((1, "First order", ORANGE), (2, "Second order", BLUE)):
        gaps = scores.query(f"order == {order} and quantity == 'less_study_first'")
        places = np.arange(len(grids)) + 0.16 * (order - 1.5)
        theme.intervals(left, places, 1000 * gaps[["value", "low", "high"]], color, label=name)
    left.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    left.set_xticks(range(len(grids)), [str(zones) for zones in grids["zones"]])
    left.set(xlabel="Zones", ylabel="Difference in log loss (×1,000)", title="Held-out loss")
    left.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, columnspacing=0.6)
    grid, _ = leading_chain(chains)
    theme.diagonal(right)
    for each, color in enumerate((ORANGE, BLUE), start=1):
        curve = calibration.query(
            f"grid == '{grid}' and order == {each} and actions >= {FEWEST_TO_MAP}"
        )
        theme.intervals(right, curve["forecast"], curve, color)
    theme.percent_axis(right, "xy")
    right.set(xlabel="Forecast chance of a shot", ylabel="Observed", title="Calibration")
    return figure


def _players(top: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(1, 2, height=1.1 + 0.15 * len(top), sharey=True)
    theme.forest(left, top["player"], top.rename(columns={"per_90": "value"}))
    left.set_xlabel("Contribution (shots per 90 minutes)")
    # The interval of someone with two matches would squeeze all the others.
    if (reach := 3 * (top["high"] - top["per_90"]).median()) > 0:
        widest = min(top["per_90"].min(), 0) - reach, top["per_90"].max() + reach
        left.set_xlim(*np.clip(left.get_xlim(), *widest))
    parts = top[list(PARTS)]
    ends = parts.clip(lower=0).cumsum(axis=1).where(parts > 0, parts.clip(upper=0).cumsum(axis=1))
    for part, color in zip(PARTS, (BLUE, GREEN, ORANGE, PALE), strict=True):
        start = ends[part] - parts[part]
        right.barh(range(len(top)), parts[part], 0.7, start, color=color, label=part.capitalize())
    right.axvline(0, color=INK, linewidth=0.6)
    right.use_sticky_edges = False
    right.tick_params(axis="y", length=0)
    right.spines["left"].set_visible(False)
    right.set_xlabel("Its parts (shots per 90 minutes)")
    figure.legend(loc="outside upper right", ncols=len(PARTS), columnspacing=1)
    return figure


def _changes(changes: pd.DataFrame) -> Figure:
    figure, all_axes = panels(1, 3, height=2.4, sharex=True, sharey=True)
    for axes, (change, title) in zip(all_axes, _CHANGE_TITLES.items(), strict=True):
        rows = changes[changes["change"] == change]
        theme.diagonal(axes)
        axes.scatter(rows["before"], rows["after"], s=7, color=BLUE, alpha=0.6, linewidth=0)
        axes.set_title(title)
    all_axes[0].set_ylabel("Shots per 90 minutes")
    figure.supxlabel("Contribution under first order on 30 zones (shots per 90 minutes)")
    return figure
