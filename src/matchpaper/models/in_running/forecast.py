"""What every in-running model reads and returns."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from matchpaper.laws import QUARTERS
from matchpaper.stats.arrays import FloatArray

STEPS_A_QUARTER = 50
STEPS = QUARTERS * STEPS_A_QUARTER
LEVELS = np.arange(1, 100) / 100
_BATCH_MATCHES = 10

# Equal-length arrays, one entry a moment of a match. From the home side's view:
#   left: share of the match still to play       lead, shot_lead: in points and scoring shots
#   points, shots: both sides' totals so far     run: scoring shots in a row, negative for away
#   prior_margin: what the prior expected        expected_margin, _shots, _points: from the ratings
#   final_margin, final_shots: at the end of the fourth quarter, for fitting only
States = Mapping[str, FloatArray]


class Forecast(NamedTuple):
    """The home side's chance, with a draw counting half, and the margin's quantiles at LEVELS."""

    p_home: FloatArray
    quantiles: FloatArray


def batches(states: States) -> Iterator[States]:
    """Yield a few whole matches at a time, so that their percentiles stay in the cache."""
    size = _BATCH_MATCHES * STEPS
    for start in range(0, len(states["lead"]), size):
        yield {name: values[start : start + size] for name, values in states.items()}


def blend(first: Forecast, second: Forecast) -> Forecast:
    """Average chances, and average quantiles level by level."""
    return Forecast((first.p_home + second.p_home) / 2, (first.quantiles + second.quantiles) / 2)
