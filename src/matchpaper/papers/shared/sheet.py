"""Small multiples drawn on one pair of axes, which is many times quicker than a pair for each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Transform

from matchpaper.publish.theme import PALE, panels

_GAP = 0.08  # between columns, as a share of a panel's width
_PANEL_INCHES, _LINE_INCHES, _MARGIN_INCHES = 0.56, 0.125, 0.4


class Scale(NamedTuple):
    """The range that every panel shares along one direction, and its labelled ticks."""

    low: float
    high: float
    ticks: Mapping[float, str]

    def share(self, value: float) -> float:
        """Return how far along the range a value lies."""
        return (value - self.low) / (self.high - self.low)


def sheet(
    titles: Sequence[str], columns: int, x: Scale, y: Scale
) -> tuple[Figure, Axes, list[Transform]]:
    """Return a figure, its axes, and for each title the transform that draws in its panel."""
    rows, lines = -(-len(titles) // columns), 1 + max(title.count("\n") for title in titles)
    across, down = 1 + _GAP, 1 + (lines + 1) * _LINE_INCHES / _PANEL_INCHES
    figure, (axes,) = panels(height=_MARGIN_INCHES + rows * down * _PANEL_INCHES)
    corners = [(k % columns * across, -(k // columns) * down) for k in range(len(titles))]
    for title, (left, bottom) in zip(titles, corners, strict=True):
        axes.text(left, bottom + 1.04, title, fontsize=8, va="bottom", in_layout=False)
    lefts, bottoms = zip(*corners, strict=True)
    axes.hlines(bottoms, lefts, [left + 1 for left in lefts], color=PALE, linewidth=0.6)
    for axis, scale, starts in ((axes.xaxis, x, lefts), (axes.yaxis, y, bottoms)):
        places = [start + scale.share(tick) for start in sorted({*starts}) for tick in scale.ticks]
        axis.set_ticks(places, [*scale.ticks.values()] * len({*starts}))
    axes.set(xlim=(-_GAP / 4, columns * across - _GAP), ylim=(bottoms[-1] - 0.01, down - 0.15))
    axes.spines[:].set_visible(False)
    unit = Affine2D().translate(-x.low, -y.low).scale(1 / (x.high - x.low), 1 / (y.high - y.low))
    return figure, axes, [unit + Affine2D().translate(*at) + axes.transData for at in corners]
