"""The marks and zones of the process. Mark m is type m % 15, of the home side below 15."""

import numpy as np
import pandas as pd

from matchpaper.stats.arrays import BoolArray

TYPES = (
    "Win",
    "Dribble",
    "Pass_S",
    "Pass_U",
    "Shot",
    "Keeper",
    "Save",
    "Clear",
    "Lose",
    "Goal",
    "Foul",
    "Out_Throw",
    "Out_GK",
    "Out_Corner",
    "Pass_O",
)
MARKS = tuple(f"{side}_{kind}" for side in ("Home", "Away") for kind in TYPES)
OTHER_SIDE = np.roll(np.arange(len(MARKS)), len(TYPES))  # each mark, were the sides swapped
ZONES = 3  # thirds in the home side's frame: 0 is its defence and 2 its attack

# Play stops at these, so no earlier event excites a later one.
RESTARTS = ("Keeper", "Goal", "Foul", "Out_Throw", "Out_GK", "Out_Corner", "Pass_O")


def follows(marks: pd.DataFrame) -> BoolArray:
    """Return whether each event follows another in its half. Only those that do are scored."""
    return np.asarray(marks["sequence"].diff() == 0)
