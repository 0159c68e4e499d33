"""The scoring paper's figures."""

import numpy as np
import pandas as pd
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.special import ndtr, ndtri

from matchpaper.papers.interface import Tables
from matchpaper.papers.scoring.forecasts import shown_rivals
from matchpaper.papers.shared.sheet import Scale, sheet
from matchpaper.publish import theme
from matchpaper.publish.numbers import num, pct, signed
from matchpaper.publish.theme import BLUE, GREY, INK, ORANGE, PALE, SKY, Figures, panels
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.moments import moments

_HISTORY_SEASONS, _HISTORY_TEAMS = 12, 24
_CLEARANCE = 1.8  # shots


def figures(tables: Tables) -> Figures:
    """Draw every figure that the data support."""
    drawn: Figures = {
        "margin": _margin(tables["margin_distribution"]),
        "grid": _grid(tables["margin_grid"]),
        "ratings": _ratings(tables["rating_history"], tables["current_ratings"]),
    }
    if "normality" in tables:
        drawn["shot_variance"] = _shot_variance(tables["shot_variance"], tables["shot_assumptions"])
        drawn["normality"] = _normality(tables["_adjusted_margins"])
    if "calibration" in tables:
        drawn["forecasts"] = _forecasts(tables["calibration"], tables["rivals"])
    return drawn


def _normal_density(x: FloatArray, mean: float, sd: float) -> FloatArray:
    return np.asarray(np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi)))


def _margin(mass: pd.DataFrame) -> Figure:
    figure, (density, quantiles) = panels(1, 2, width_ratios=[3, 2])
    shape = moments(mass["margin"].to_numpy(), mass["exact"].to_numpy())
    mean, sd = shape["mean"], shape["sd"]
    shown = mass[(mass["margin"] - mean).abs() < 4 * sd]
    x = shown["margin"].to_numpy()
    density.fill_between(
        x, shown["simulated"], step="mid", color=PALE, linewidth=0, label="Simulated"
    )
    density.plot(x, shown["exact"], color=BLUE, label="Exact")
    density.plot(x, _normal_density(x, mean, sd), "--", color=ORANGE, label="Normal")
    density.set(xlabel="Home margin (points)", ylabel="Chance of each margin", ylim=(0, None))
    theme.percent_axis(density)
    density.legend()
    below = (mass["exact"].cumsum() - mass["exact"] / 2)[shown.index][::6]
    theme.diagonal(quantiles)
    quantiles.plot(mean + sd * ndtri(below), x[::6], "o", markersize=2.5)
    quantiles.set(xlabel="Normal quantile (points)", ylabel="Exact quantile (points)")
    return figure


def _grid(grid: pd.DataFrame) -> Figure:
    figure, axes = panels(2, 2, 4.5, sharex=True, sharey=True)
    measures = {
        "skewness": ("Skewness", lambda level: num(level, 2)),
        "kurtosis": ("Kurtosis", lambda level: num(level, 3)),
        "sd": ("Standard deviation (points)", num),
        "draw": ("Chance of a draw", lambda level: pct(level, 1)),
    }
    for panel, (measure, (title, label)) in zip(axes, measures.items(), strict=True):
        surface = grid.pivot(index="away_shots", columns="home_shots", values=measure)
        field = surface.columns, surface.index, surface
        low, high = np.quantile(surface, [0, 1])
        filled = panel.contourf(
            *field,
            levels=MaxNLocator(9, steps=[1, 2, 5]).tick_values(low, high),
            cmap="Blues",
            vmax=high + 0.9 * (high - low),
        )
        lines = panel.contour(filled, colors=INK, linewidths=0.4, linestyles="solid")
        panel.clabel(lines, fmt=label, fontsize=8, manual=_label_places(lines, surface.index))
        panel.set_title(title)
    figure.supxlabel("Expected home scoring shots")
    figure.supylabel("Expected away scoring shots")
    return figure


def _label_places(lines: ContourSet, shots: pd.Index) -> list[FloatArray]:
    """Return the middle of each contour's stretch that is clear of the frame, if it has one."""
    clear = (
        line[((line > shots.min() + _CLEARANCE) & (line < shots.max() - _CLEARANCE)).all(axis=1)]
        for level in lines.allsegs
        for line in level
    )
    return [line[len(line) // 2] for line in clear if len(line)]


def _shot_variance(groups: pd.DataFrame, assumptions: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(height=2.3)
    dispersion = assumptions.set_index("quantity").loc["dispersion", "value"]
    ends = groups["expected_shots"].agg(["min", "max"]).to_numpy() + np.array([-1, 1])
    axes.plot(ends, dispersion * ends, color=ORANGE, label=f"{num(dispersion, 2)} times the mean")
    axes.plot(ends, ends, "--", color=GREY, label="Poisson: equal to the mean")
    theme.intervals(axes, groups["expected_shots"], groups, label="Observed")
    axes.set(xlabel="Expected scoring shots", ylabel="Variance (shots²)")
    axes.legend(loc="upper left")
    return figure


def _normality(adjusted: pd.DataFrame) -> Figure:
    figure, (density, quantiles) = panels(1, 2, width_ratios=[3, 2])
    series = {name: rows["residual"] for name, rows in adjusted.groupby("handicap", sort=False)}
    name, first = next(iter(series.items()))
    x = first.mean() + first.std() * np.linspace(-4, 4, 161)
    density.hist(
        first, np.arange(x[0] // 12, x[-1] // 12 + 2) * 12 - 5.75, density=True, color=PALE
    )
    density.plot(x, _normal_density(x, first.mean(), first.std()), "--", color=ORANGE)
    density.set(xlabel=f"Margin less the {name}’ handicap (points)", ylabel="Share for each point")
    theme.percent_axis(density)
    theme.diagonal(quantiles)
    for (name, residuals), color in zip(series.items(), (BLUE, SKY), strict=False):
        reach = -ndtri(1 / len(residuals))
        z = np.linspace(-reach, reach, 41)
        observed = np.quantile((residuals - residuals.mean()) / residuals.std(), ndtr(z))
        quantiles.plot(z, observed, "o", color=color, markersize=2.5, label=name.capitalize())
    quantiles.set(xlabel="Normal quantile (sd)", ylabel="Observed quantile (sd)")
    quantiles.legend(handletextpad=0)
    return figure


def _forecasts(calibration: pd.DataFrame, rivals: pd.DataFrame) -> Figure:
    errors = (
        shown_rivals(rivals)
        .query("score == 'absolute_error'")
        .sort_values("value", ascending=False)
    )
    figure, (curve, *rest) = panels(1, 1 if errors.empty else 2, 2.8)
    theme.diagonal(curve)
    theme.intervals(curve, calibration["forecast"], calibration)
    curve.set(xlim=(0, 1), ylim=(0, 1), xlabel="Forecast chance of a home win", ylabel="Home wins")
    theme.percent_axis(curve, "xy")
    for gaps in rest:
        colors = [ORANGE if kind == "market" else BLUE for kind in errors["kind"]]
        theme.forest(gaps, errors["rival"], errors, colors)
        gaps.set_xlabel("Our error minus theirs (points)")
    return figure


def _ratings(history: pd.DataFrame, current: pd.DataFrame) -> Figure:
    recent = history[history["season"] > history["season"].max() - _HISTORY_SEASONS]
    days = recent.groupby("season")["date"]
    progress = (days.rank(method="dense") - 1) / days.transform("nunique")
    recent = recent.assign(time=recent["season"] + progress)
    teams = list(current["team"].head(_HISTORY_TEAMS))
    first, end = recent["season"].min(), recent["season"].max() + 1
    years = {float(year): str(year) for year in range(first, end, -(-(end - first) // 3))}
    tick = 10 * max(1, int(recent["rating"].abs().max() * 0.08))
    levels = {float(level): signed(level) for level in (-tick, 0, tick)}
    reach = max(tick, recent["rating"].abs().max())
    columns = 3 if len(teams) % 3 == 0 and len(teams) < 21 else 4
    scales = Scale(first, end, years), Scale(-reach, reach, levels)
    figure, axes, places = sheet(teams, columns, *scales)
    for place, team in zip(places, teams, strict=True):
        own = recent[recent["team"] == team]
        axes.plot([first, end], [0, 0], color=GREY, linewidth=0.4, transform=place)
        axes.plot(own["time"], own["rating"], color=BLUE, linewidth=0.8, transform=place)
    axes.set(xlabel="Season", ylabel="Rating (points a match)")
    return figure
