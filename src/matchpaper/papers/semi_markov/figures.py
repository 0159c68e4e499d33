"""The semi-Markov paper's figures."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import ALL
from matchpaper.papers.semi_markov.simulation import MODELS
from matchpaper.papers.settings import League
from matchpaper.publish import theme
from matchpaper.publish.numbers import label
from matchpaper.publish.theme import BLUE, GREEN, GREY, INK, ORANGE, PALE, SKY, Figures, panels

_AXES = {"time": "Time (s)", "distance": "Distance (m)", "speed": "Speed (m/s)"}
_MODEL_LABELS = dict(zip(MODELS, ("Equal teams", "Team effects", "And form"), strict=True))
_COLUMNS = 4


def figures(tables: Tables, league: League) -> Figures:
    """Draw every figure that the data support."""
    drawn: Figures = {
        "measures": _measures(tables["_histograms"], tables["_curves_by_match"]),
        "time_plot": _time_plot(
            tables["_time_plot"], "Quarter" if league.sport == "afl" else "Half"
        ),
        "autocorrelation": _autocorrelation(tables["autocorrelation"]),
    }
    fits = tables["distribution_fits"].dropna(subset="rank")
    if len(fits):
        curves = tables["_fitted_curves"].merge(fits[["state", "measure", "family", "rank"]])
        drawn |= {
            "fitted_curves": _fitted_curves(curves),
            "probability_plots": _probability_plots(curves),
        }
    if "simulator_check" in tables:
        drawn["simulator"] = _simulator(tables)
    return drawn


def _grid(count: int, height: float) -> tuple[Figure, list[Axes]]:
    """Return `count` small panels, up to four to a row."""
    rows = -(-count // _COLUMNS)
    figure = Figure((theme.TEXT_WIDTH_INCHES, 0.5 + height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, min(count, _COLUMNS), i + 1) for i in range(count)]


def _few_ticks(axes: list[Axes]) -> None:
    """Small panels have room for few, and ticks are most of the cost of drawing."""
    for panel in axes:
        panel.locator_params(nbins=3, steps=[1, 2, 5, 10])


def _measures(histograms: pd.DataFrame, by_match: pd.DataFrame) -> Figure:
    measures = histograms.groupby("measure", sort=False)
    figure, axes = panels(1, len(measures), 1.7)
    for panel, (measure, bars) in zip(axes, measures, strict=True):
        # Whole numbers sit in the middle of their bar.
        edges = np.r_[0, bars["end"]] - 0.5 * bars["whole"].all()
        panel.stairs(bars["density"], edges, fill=True, color=PALE)
        curves = by_match[by_match["measure"] == measure]
        lines = curves[["x", "density"]].to_numpy().reshape(-1, max(curves["x"].nunique(), 1), 2)
        panel.add_collection(LineCollection(list(lines), color=BLUE, linewidth=0.3, alpha=0.5))
        panel.set(xlabel=_AXES[str(measure)], xlim=edges[[0, -1]], ylim=(0, None))
    axes[0].set_ylabel("Density")
    _few_ticks(axes)
    return figure


def _time_plot(counts: pd.DataFrame, period: str) -> Figure:
    states = counts.groupby("state")
    figure, axes = _grid(len(states), 0.95)
    _few_ticks(axes)
    for panel, (state, rows) in zip(axes, states, strict=True):
        lines = rows.pivot(index="period", columns="match", values="count")
        panel.plot(lines.index, lines.drop(columns="mean"), color=SKY, linewidth=0.5)
        panel.plot(lines.index, lines["mean"], color=INK)
        periods = range(1, int(lines.index.max()) + 1)
        panel.set_xticks([number + 0.5 for number in periods], map(str, periods))
        panel.tick_params(axis="x", length=0)
        panel.set(title=label(state), ylim=(0, None))
    figure.supxlabel(period)
    figure.supylabel("Events")
    return figure


def _fitted_curves(curves: pd.DataFrame) -> Figure:
    """Show each state's times, with the exponential and the best family."""
    states = curves[curves["measure"] == curves["measure"].iloc[0]].groupby("state", sort=False)
    figure, axes = _grid(len(states), 1.15)
    _few_ticks(axes)
    for panel, (state, rows) in zip(axes, states, strict=True):
        rows = rows[rows["observed_cumulative"] - rows["observed"] < 0.985]
        best, middle = rows[rows["rank"] == 1], rows["x"] - rows["width"] / 2
        heights = best["observed"] / best["width"]
        panel.stairs(
            heights, np.r_[best["x"] - best["width"], best["x"].max()], fill=True, color=PALE
        )
        for fit, color, style in (
            (rows[rows["family"] == "exponential"], ORANGE, "--"),
            (best, BLUE, "-"),
        ):
            panel.plot(
                middle[fit.index], fit["fitted"] / fit["width"], style, color=color, linewidth=1
            )
        # On a fine clock, the bin of simultaneous events is too thin and tall to show.
        tallest = heights[best["width"] >= best["width"].median() / 4].max()
        panel.set(title=label(state), ylim=(0, 1.3 * tallest))
    figure.supxlabel(_AXES[curves["measure"].iloc[0]])
    figure.supylabel("Density")
    return figure


def _probability_plots(curves: pd.DataFrame) -> Figure:
    """Plot fitted against observed cumulative shares: a column a measure, and a line a state."""
    measures = list(curves["measure"].unique())
    states = list(curves["state"].unique())
    figure, axes = panels(2, len(measures), 3.5, sharex=True, sharey=True)
    kinds = {"exponential": curves["family"] == "exponential", "best family": curves["rank"] == 1}
    cells = [(kind, measure) for kind in kinds for measure in measures]
    handles = {}
    for panel, (kind, measure) in zip(axes, cells, strict=True):
        theme.diagonal(panel)
        for state, rows in curves[kinds[kind] & (curves["measure"] == measure)].groupby("state"):
            turn, place = divmod(states.index(state), len(theme.PALETTE))
            style: dict[str, Any] = {
                "color": theme.PALETTE[place],
                "linestyle": "--" if turn else "-",
                "linewidth": 0.9,
            }
            (handles[state],) = panel.plot(
                rows["observed_cumulative"], rows["fitted_cumulative"], **style
            )
        panel.set(
            title=f"{label(measure)}: {kind}",
            xlim=(0, 1),
            ylim=(0, 1),
            xticks=[0, 0.5, 1],
            yticks=[0, 0.5, 1],
        )
    figure.legend(
        [handles[state] for state in states], map(label, states), loc="outside right center"
    )
    figure.supxlabel("Observed cumulative share")
    figure.supylabel("Fitted cumulative share")
    return figure


def _autocorrelation(table: pd.DataFrame) -> Figure:
    ranks = table.query("scale == 'ranks'").rename(columns={"effect": "value"})
    measures = list(ranks.dropna(subset="value")["measure"].unique()) or ["time"]
    commonest = ranks[ranks["state"] != ALL].groupby("state")["n"].max().nlargest(2).index
    figure, axes = panels(1, len(measures), 1.9, sharey=True)
    for panel, measure in zip(axes, measures, strict=True):
        panel.axhline(0, color=GREY, linewidth=0.6)
        for place, (state, color) in enumerate(
            zip([ALL, *commonest], (INK, BLUE, ORANGE), strict=False)
        ):
            rows = ranks[(ranks["measure"] == measure) & (ranks["state"] == state)]
            theme.intervals(
                panel,
                rows["lag"] + 0.18 * (place - 1),
                rows,
                color,
                label=label(state),
                markersize=2.5,
            )
        panel.set(title=label(measure), xlabel="Lag", xticks=ranks["lag"].unique())
    axes[0].set_ylabel("Rank correlation")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", handletextpad=0)
    return figure


def _simulator(tables: Tables) -> Figure:
    figure = Figure((theme.TEXT_WIDTH_INCHES, 3.4), layout="constrained")
    axes = figure.subplot_mosaic("mb;ll", height_ratios=[3, 2])
    margins = tables["_simulated_margins"].pivot(index="margin", columns="model", values="share")
    axes["m"].fill_between(
        margins.index, margins["real"], step="mid", color=PALE, linewidth=0, label="Observed"
    )
    for model, color in zip(MODELS, (ORANGE, GREEN, BLUE), strict=True):
        axes["m"].plot(
            margins.index, margins[model], color=color, linewidth=1, label=_MODEL_LABELS[model]
        )
    axes["m"].set(xlabel="Home margin", ylabel="Share of matches")
    figure.legend(loc="outside upper center", ncols=4)
    places = tables["_ball_position"].pivot(index="x", columns="source", values="share")
    if len(places):
        axes["b"].fill_between(places.index, places["real"], step="mid", color=PALE, linewidth=0)
        axes["b"].plot(places.index, places["simulated"], color=BLUE, linewidth=1)
    axes["b"].set(
        xlabel="Position along the ground (m)", ylabel="Share of events", visible=bool(len(places))
    )
    for name in "mb":
        theme.percent_axis(axes[name])
    axes["m"].locator_params(axis="x", integer=True)
    _lead(axes["l"], tables["_simulated_match"])
    return figure


def _lead(panel: Axes, match: pd.DataFrame) -> None:
    """Follow the lead, on an axis that reaches a score either way even if the match has none."""
    minutes = match["seconds"] / 60
    panel.axhline(0, color=GREY, linewidth=0.6)
    panel.fill_between(minutes, match["lead"], step="post", color=SKY, linewidth=0)
    panel.step(minutes, match["lead"], where="post", color=BLUE, linewidth=1)
    panel.update_datalim([(0, -1), (0, 1)])
    panel.locator_params(axis="y", integer=True)
    panel.set(xlabel="Minutes of one simulated match", ylabel="Home lead", xlim=(0, minutes.max()))
