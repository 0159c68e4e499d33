"""The in-running paper's figures."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from matchpaper.laws import QUARTERS
from matchpaper.models.in_running.forecast import STEPS, STEPS_A_QUARTER
from matchpaper.papers.in_running.calibration import PARTS
from matchpaper.papers.in_running.explorer import explorer_files
from matchpaper.papers.in_running.one_season import SEGMENT_STEPS
from matchpaper.papers.in_running.paths import gather, leading_prior
from matchpaper.papers.interface import Tables
from matchpaper.papers.shared.sheet import Scale, sheet
from matchpaper.publish import theme
from matchpaper.publish.theme import BLUE, GREEN, GREY, INK, ORANGE, PALE, Figures, panels
from matchpaper.stats.scores import home_result

_PRIOR_COLORS = {"odds": ORANGE, "ratings": BLUE}
_SHEET_COLUMNS, _SHEET_MATCHES = 5, 35


def figures(tables: Tables) -> Figures:
    """Draw the figures, and add the explorer's data."""
    paths, calibration = gather(tables, "paths"), tables["calibration"]
    prior = leading_prior(tables["model_scores"])
    charts = {
        f"match_{number}": _match_chart(match, paths[paths["match"] == match["match"]])
        for number, match in enumerate(tables["_charted"].to_dict("records"), start=1)
    }
    return {
        **charts,
        "season": _season_sheet(tables["_season_sheet"]),
        "loss_by_time": _loss_by_time(tables["loss_by_time"].query(f"prior == '{prior}'")),
        "calibration": _calibration(calibration[calibration["prior"] == prior]),
        "in_sample": _in_sample(tables["in_sample_calibration"]),
        **explorer_files(paths, tables["matches"]),
    }


def _quarters(axes: Axes) -> None:
    starts = np.arange(QUARTERS) * STEPS_A_QUARTER
    for start in starts[1:]:
        axes.axvline(start, color=PALE, linewidth=0.6, zorder=0)
    labels = [f"Quarter {quarter + 1}" for quarter in range(QUARTERS)]
    axes.set_xticks(starts + STEPS_A_QUARTER / 2, labels)
    axes.tick_params(axis="x", length=0)
    axes.set_xlim(0, STEPS)


def _match_chart(match: dict[str, str], paths: pd.DataFrame) -> Figure:
    figure, (lead, chance, fan) = panels(3, 1, 3.5, sharex=True, height_ratios=[2, 3, 3])
    shown = paths[paths["prior"] == match["prior"]]
    steps = np.arange(STEPS + 1)
    lead.fill_between(
        steps, [*shown["lead"], match["final_margin"]], step="post", color=GREY, linewidth=0
    )
    lead.set(
        title=f"{match['home']} v {match['away']}, from the first side’s view",
        ylabel="Lead\n(points)",
    )
    for prior, rows in paths.groupby("prior"):
        chances = [*rows["p_home"], home_result(rows["final_margin"].to_numpy())[0]]
        chance.plot(steps, chances, color=_PRIOR_COLORS[prior], label=f"From {prior}")
    chance.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1], ylabel="Chance of\nwinning")
    theme.percent_axis(chance)
    chance.legend(ncols=2)
    _fan(fan, shown)
    for axes, level in ((lead, 0), (chance, 0.5), (fan, 0)):
        axes.axhline(level, color=GREY, linewidth=0.5)
        _quarters(axes)
    figure.align_ylabels()
    return figure


def _fan(axes: Axes, path: pd.DataFrame) -> None:
    for low, high, alpha, label in (("q05", "q95", 0.2, "90%"), ("q25", "q75", 0.4, "50%")):
        axes.fill_between("step", low, high, data=path, color=GREEN, alpha=alpha, lw=0, label=label)
    axes.plot(path["step"], path["q50"], color=INK, linewidth=0.9, label="Median")
    axes.set_ylabel("Final margin\n(points)")
    axes.legend(ncols=3)


def _season_sheet(paths: pd.DataFrame) -> Figure:
    matches = [rows for _, rows in paths.groupby("match")][-_SHEET_MATCHES:]
    titles = [_result(rows.iloc[0]) for rows in matches]
    scales = Scale(0, STEPS, {}), Scale(0, 1, {0: "0%", 1: "100%"})
    figure, axes, places = sheet(titles, _SHEET_COLUMNS, *scales)
    breaks = [[(step, 0), (step, 1)] for step in range(0, STEPS + 1, STEPS_A_QUARTER)]
    for place, rows in zip(places, matches, strict=True):
        color = BLUE if rows["won"].iloc[0] == 1 else ORANGE
        outline = [(0, 0.5), *rows[["step", "chance"]].to_numpy(), (STEPS - 1, 0.5)]
        axes.add_artist(LineCollection(breaks, color=PALE, lw=0.6, zorder=0, transform=place))
        axes.add_artist(Polygon(outline, color=color, linewidth=0, transform=place))
    return figure


def _result(match: pd.Series) -> str:
    margin = abs(match["final_margin"])
    result = {1: f"won by {margin:.0f}", 0: f"lost by {margin:.0f}", 0.5: "drawn"}[match["won"]]
    opponent = textwrap.shorten(match["opponent"], 24, placeholder="…")
    return f"{opponent}\n{match['date'].day} {match['date']:%b}, {result}"


def _loss_by_time(losses: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, 2.1, sharey=True)
    names = {
        "quantile": "Quantile regression",
        "shots": "Scoring shots",
        "live": "Scoring shots, live clock",
    }
    for panel, (model, name) in zip(axes, names.items(), strict=True):
        rows = losses[losses["model"] == model].sort_values("step")
        theme.band(panel, rows["step"] + SEGMENT_STEPS / 2, rows)
        panel.axhline(0, color=GREY, linewidth=0.6)
        _quarters(panel)
        panel.set(title=name, xticklabels=range(1, QUARTERS + 1), xlabel="Quarter")
    axes[0].set_ylabel("Log loss less baseline’s")
    return figure


def _calibration_panels() -> tuple[Figure, dict[str, Axes]]:
    """Return a large panel for the whole match, beside one for each quarter."""
    whole, *quarters = PARTS
    figure = Figure((theme.TEXT_WIDTH_INCHES, 3.1), layout="constrained")
    layout: list[Any] = [[whole, *quarters[:2]], [whole, *quarters[2:]]]
    axes = figure.subplot_mosaic(layout, width_ratios=[2.3, 1, 1])
    for part, panel in axes.items():
        theme.diagonal(panel)
        panel.set(
            xlim=(0, 1), ylim=(0, 1), title="Whole match" if part == whole else part.capitalize()
        )
        theme.percent_axis(panel, "xy")
        if part != whole:
            panel.set(xticks=[0, 1], yticks=[0, 1])
    axes[whole].set(xlabel="Forecast chance of a home win", ylabel="Home wins")
    return figure, axes


def _calibration(curves: pd.DataFrame) -> Figure:
    figure, axes = _calibration_panels()
    for part, rows in curves.groupby("part"):
        panel, x = axes[part], rows["forecast"]
        panel.fill_between(
            x,
            rows["perfect_low"],
            rows["perfect_high"],
            color=PALE,
            linewidth=0,
            label="A perfect forecaster",
        )
        panel.plot(x, rows["observed"], ".", color=INK, markersize=1.5, label="1% bins")
        panel.plot(x, rows["value"], color=BLUE, linewidth=1, label="Isotonic fit")
    whole = curves[curves["part"] == "match"]
    axes["match"].plot(whole["forecast"], whole[["low", "high"]], ":", color=BLUE, linewidth=0.7)
    axes["match"].legend(loc="upper left")
    return figure


def _in_sample(bins: pd.DataFrame) -> Figure:
    figure, axes = _calibration_panels()
    for (part, prior), rows in bins.groupby(["part", "prior"]):
        axes[part].plot(
            rows["forecast"],
            rows["observed"],
            color=_PRIOR_COLORS[prior],
            linewidth=0.8,
            label=f"From {prior}",
        )
    for panel in axes.values():
        panel.axvspan(0.15, 0.4, color=PALE, alpha=0.5, linewidth=0, zorder=0)
    axes["match"].legend(loc="lower right")
    return figure
