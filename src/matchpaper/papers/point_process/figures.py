"""The point-process paper's figures."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from matchpaper.models.point_process.intervals import INTERVAL_SECONDS, SIDES
from matchpaper.papers.interface import Tables
from matchpaper.papers.point_process.abilities import ranked
from matchpaper.papers.point_process.clustering import CLOCKS
from matchpaper.papers.point_process.shot_scores import NAMES, charted
from matchpaper.papers.settings import League
from matchpaper.publish import theme
from matchpaper.publish.numbers import num, pct
from matchpaper.publish.theme import (
    BLUE,
    GOLD,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    PINK,
    Figures,
    panels,
)
from matchpaper.stats.roc import roc_curve

_CLOCK_TITLES = {"real": "Real clock", "live": "Live play", "study": "The study’s clock"}
_MOVE_TITLES = {
    "pass_to_pass": "Pass to pass, in midfield",
    "pass_to_shot": "Pass to unscored shot, in attack",
}
_COLORS = {
    "best": BLUE,
    "study": ORANGE,
    "last_event": GREEN,
    "side_and_zone": PINK,
    "average_10": GOLD,
}
_ROC_POINTS = 300


def figures(tables: Tables, league: League) -> Figures:
    """Draw the times, the forecasts of shots and, if it is described, the ability model."""
    forecasts, match = tables["_shot_forecasts"], charted(tables["matches"])
    drawn: Figures = {
        "ripley": _ripley(tables["ripley_k"]),
        "gaps": _gaps(tables["gap_densities"]),
        "shot_roc": _roc(forecasts),
        "shot_calibration": _calibration(tables["shot_calibration"]),
        "shot_timeline": _timeline(forecasts[forecasts["match"] == match["match"]], match),
    }
    if ranked(tables["team_abilities"]):
        drawn["abilities"] = _abilities(tables["team_abilities"], league.neutral)
    if not tables["genealogy"].empty:
        drawn["genealogy"] = _genealogy(tables["genealogy"])
    return drawn


def _ripley(ripley: pd.DataFrame) -> Figure:
    figure, all_axes = panels(1, len(CLOCKS), 2.4, sharex=True, sharey=True)
    for axes, clock in zip(all_axes, CLOCKS, strict=True):
        rows = ripley[ripley["clock"] == clock]
        lags, low, high = rows["lag_seconds"], rows["envelope_low"], rows["envelope_high"]
        theme.band(axes, lags, rows, BLUE, label="Mean of matches", zorder=3)
        axes.plot(lags, rows["first_match"], "--", color=ORANGE, lw=1, label="First match")
        axes.fill_between(lags, low, high, color=PALE, lw=0, zorder=0, label="Its Poisson envelope")
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.set(title=_CLOCK_TITLES[clock], xlabel="Lag t (s)")
    all_axes[0].set_ylabel("K(t) − 2t (s)")
    figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def _gaps(densities: pd.DataFrame) -> Figure:
    figure, all_axes = panels(1, 2, 2.3, sharey=True)
    for axes, clock in zip(all_axes, CLOCKS, strict=False):
        rows = densities[densities["clock"] == clock]
        edges = np.r_[0, rows["to_seconds"]]
        axes.stairs(rows["observed"], edges, fill=True, color=PALE, label="Observed")
        axes.stairs(rows["poisson"], edges, color=ORANGE, ls="--", baseline=None, label="Poisson")
        axes.stairs(rows["gamma"], edges, color=BLUE, baseline=None, label="Gamma")
        axes.set(title=_CLOCK_TITLES[clock], xlabel="Gap (s)", yscale="log", ylim=(1e-5, 1))
    theme.percent_axis(all_axes[0])
    all_axes[0].set_ylabel("Share of gaps in each second")
    all_axes[1].legend()
    return figure


def _abilities(abilities: pd.DataFrame, neutral: bool) -> Figure:
    rankings = ranked(abilities)
    figure, row = panels(1, len(rankings), 1.0 + 0.145 * abilities["team"].nunique())
    venues = [("home", 0.0, BLUE)] if neutral else [("home", -0.17, BLUE), ("away", 0.17, ORANGE)]
    for axes, (move, means) in zip(row, rankings.items(), strict=True):
        for venue, shift, color in venues:
            own = abilities[(abilities["move"] == move) & (abilities["venue"] == venue)]
            own, y = own.set_index("team").loc[means.index], np.arange(len(means)) + shift
            axes.hlines(y, own["low"], own["high"], color=color, linewidth=0.8)
            axes.plot(own["value"], y, "o", color=color, markersize=2.5, label=venue.capitalize())
        axes.set_yticks(range(len(means)), list(means.index))
        axes.set(
            ylim=(len(means) - 0.4, -0.6),
            title=_MOVE_TITLES[move],
            xlabel="Share of the excitation",
        )
        axes.tick_params(axis="y", length=0)
        theme.percent_axis(axes, "x")
    if not neutral:
        row[-1].legend(loc="lower right")
    return figure


def _genealogy(genealogy: pd.DataFrame) -> Figure:
    events = genealogy.drop_duplicates("event")
    # Column 0 is the background, and column 1 all that came before the passage.
    cause = np.where(genealogy["lag"] == 0, 0, (genealogy["event"] - genealogy["lag"]).clip(0) + 1)
    chances = np.zeros((len(events), len(events) + 1))
    np.add.at(chances, (genealogy["event"] - 1, cause), genealogy["chance"])
    figure, (axes,) = panels(height=2.4)
    axes.pcolormesh(
        *(np.arange(size) for size in chances.shape[::-1]), chances, cmap="Blues", vmin=0, vmax=1
    )
    for row, column in np.argwhere(chances >= 0.005):
        color = "white" if chances[row, column] > 0.55 else INK
        axes.text(column, row, pct(chances[row, column]), ha="center", va="center", color=color)
    start = events["seconds"].iloc[0]
    names = [
        f"{event.event}. {event.mark.replace('_', ' ')}, {num(event.seconds - start, 1)} s"
        for event in events.itertuples()
    ]
    axes.set_yticks(range(len(events)), names)
    axes.set_xticks(
        range(len(events) + 1), ["Background", "Earlier", *map(str, range(1, len(events)))]
    )
    axes.set(xlabel="Cause", ylim=(len(events) - 0.5, -0.5))
    axes.tick_params(length=0)
    return figure


def _roc(forecasts: pd.DataFrame) -> Figure:
    figure, both = panels(1, 2, 2.8, sharey=True, gridspec_kw={"wspace": 0.06})
    for axes, side in zip(both, SIDES, strict=True):
        for model, color in _COLORS.items():
            rows = forecasts.query(f"side == '{side}' and model == '{model}'")
            if rows["shot"].nunique() == 2:
                curve = roc_curve(rows["p"].to_numpy(), rows["shot"].to_numpy())
                shown = curve.iloc[
                    np.unique(np.linspace(0, len(curve) - 1, _ROC_POINTS, dtype=int))
                ]
                axes.plot(*shown.to_numpy().T, color=color, linewidth=1, label=NAMES[model])
        theme.diagonal(axes)
        axes.set(title=f"{side.capitalize()} shots", xlim=(0, 1), ylim=(0, 1))
        axes.set_xlabel("Intervals without a shot that are flagged")
        theme.percent_axis(axes, "xy")
    both[0].set_ylabel("Intervals with a shot that are flagged")
    both[1].legend(*both[1].get_legend_handles_labels(), loc="lower right")
    return figure


def _calibration(table: pd.DataFrame) -> Figure:
    models = [model for model in NAMES if model in set(table["model"])]
    figure, row = panels(1, len(models), 2.1, sharex=True, sharey=True)
    for axes, model in zip(row, models, strict=True):
        groups = table[table["model"] == model]
        theme.diagonal(axes)
        theme.intervals(axes, groups["forecast"], groups, _COLORS[model], markersize=2.5)
        axes.set(title=NAMES[model], xlabel="Forecast chance")
        theme.percent_axis(axes, "xy")
    row[0].set_ylabel("Intervals with a shot")
    return figure


def _timeline(forecasts: pd.DataFrame, match: pd.Series) -> Figure:
    halves = forecasts.query("model == 'best' and period <= period.min() + 1").groupby("period")
    figure, rows = panels(len(halves), 1, 3.0, sharex=True, sharey=True)
    for axes, (period, half) in zip(rows, halves, strict=True):
        for side, sign, color in zip(SIDES, (1, -1), (BLUE, ORANGE), strict=True):
            own = half[half["side"] == side]
            minute, height = (own["start_seconds"] + INTERVAL_SECONDS / 2) / 60, sign * own["p"]
            axes.vlines(minute, 0, height, color=color, linewidth=2.8, label=match[side])
            axes.plot(minute[own["shot"]], height[own["shot"]], "o", color=INK, markersize=3)
        axes.set(title=f"Period {period}", ylabel="Chance of a shot")
        axes.yaxis.set_major_formatter(lambda share, _: pct(abs(share)))
    rows[-1].set_xlabel("Minutes into the period")
    figure.legend(*rows[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure
