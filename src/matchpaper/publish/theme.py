"""One look for every figure: the text's font, and the Okabe-Ito colours."""

import logging
import warnings
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.transforms import Bbox

BLUE, ORANGE, GREEN, PINK, SKY, GOLD = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#E69F00",
)
INK, GREY, PALE = "#222222", "#777777", "#D5D5D5"
PALETTE = (BLUE, ORANGE, GREEN, PINK, GOLD, SKY, INK, GREY)
TEXT_WIDTH_INCHES = 6.3
_POINTS_AN_INCH = 72

# By name. Text is a file for the HTML to load, under its path.
Figures = dict[str, Figure | str]

# Browsers without STIX fall back on Times, which has nearly the same shapes and widths.
_FALLBACK_FONTS = "'STIXGeneral', 'STIX Two Text', 'Times New Roman', 'Liberation Serif', serif"


def use_theme() -> None:
    """Set matplotlib's defaults, whatever the user's own are."""
    mpl.rcdefaults()
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    mpl.rcParams.update(
        {
            "font.family": "STIXGeneral",
            "font.size": 9.5,
            "text.parse_math": False,
            "text.color": INK,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.linewidth": 0.6,
            "axes.titlesize": 10,
            "axes.titlelocation": "left",
            "xtick.major.width": 0.6,
            "ytick.major.width": 0.6,
            "xtick.labelsize": 8.5,
            "ytick.labelsize": 8.5,
            "lines.linewidth": 1.3,
            "lines.markersize": 3.5,
            "legend.frameon": False,
            "legend.fontsize": 8.5,
            "legend.handlelength": 1.4,
            "figure.labelsize": 9.5,
            "svg.fonttype": "none",
            "svg.hashsalt": "matchpaper",
        }
    )


def panels(
    rows: int = 1, columns: int = 1, height: float = 2.6, **options: Any
) -> tuple[Figure, list[Axes]]:
    """Return a figure as wide as the text and `height` inches tall, and its axes by row."""
    figure = Figure((TEXT_WIDTH_INCHES, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def percent_axis(axes: Axes, which: str = "y") -> None:
    """Show the proportions on the axes named in `which` as percentages."""
    for name in which:
        getattr(axes, f"{name}axis").set_major_formatter(
            lambda share, _: f"{100 * share:g}%".replace("-", "−")
        )


def intervals(axes: Axes, x: Any, estimates: pd.DataFrame, color: str = BLUE, **style: Any) -> None:
    """Draw `value` as points with vertical lines from `low` to `high`."""
    axes.vlines(x, estimates["low"], estimates["high"], color=color, linewidth=0.9)
    axes.plot(x, estimates["value"], "o", color=color, **style)


def band(axes: Axes, x: Any, estimates: pd.DataFrame, color: str = BLUE, **style: Any) -> None:
    """Draw `value` as a line in a band from `low` to `high`."""
    axes.fill_between(x, estimates["low"], estimates["high"], color=color, alpha=0.2, linewidth=0)
    axes.plot(x, estimates["value"], color=color, **style)


def forest(axes: Axes, labels: Any, estimates: pd.DataFrame, color: Any = BLUE) -> None:
    """Draw one labelled row for each estimate, first at the top, against a line at zero."""
    rows = range(len(estimates))
    axes.axvline(0, color=GREY, linewidth=0.6)
    axes.hlines(rows, estimates["low"], estimates["high"], color=color, linewidth=0.9)
    axes.scatter(estimates["value"], rows, s=12, color=color, zorder=3)
    axes.set_yticks(rows, list(labels))
    axes.set_ylim(len(estimates) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def diagonal(axes: Axes) -> None:
    """Draw the line y = x."""
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.7, zorder=0)


def save_svg(figure: Figure, path: Path) -> None:
    """Write an SVG whose bytes depend on the figure alone."""
    with warnings.catch_warnings():
        # Text stays text in the SVG, so the viewer's own fonts supply other scripts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        _fix_layout(figure)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
    svg = path.read_text("utf-8").replace("'STIXGeneral'", _FALLBACK_FONTS)
    path.write_text(svg, "utf-8")


def _fix_layout(figure: Figure) -> None:
    """Lay a figure out once, and round away the solver's last bits, which vary from run to run."""
    if (engine := figure.get_layout_engine()) is None:
        return
    FigureCanvasSVG(figure)
    figure.set_dpi(_POINTS_AN_INCH)
    engine.execute(figure)
    figure.set_layout_engine(None)
    for axes in figure.axes:
        axes.set_position(Bbox(axes.get_position(original=True).get_points().round(6)))
