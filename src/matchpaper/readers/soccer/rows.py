"""Lay out a provider's match as the rows that `tables.soccer_feeds` merges."""

from collections.abc import Mapping
from operator import attrgetter

import numpy as np
import pandas as pd
from kloppy.domain import CoordinateSystem, VerticalOrientation

from matchpaper.laws import HALF_LENGTH, HALF_WIDTH
from matchpaper.readers.row import Record, to_frame
from matchpaper.readers.soccer.actions import Action
from matchpaper.stats.arrays import FloatArray
from matchpaper.tables.events import POSITIONS
from matchpaper.tables.soccer_feeds import COLUMNS, HEADER, SQUAD

# Metres from the centre of the goal line, the goal area, the penalty spot and the penalty area.
_ALONG = -HALF_LENGTH + np.array([0, 5.5, 11, 16.5])
# And of the touchline, the penalty area, the goal area and the post.
_ACROSS = -np.array([HALF_WIDTH, 20.16, 9.16, 3.66])
_FIELDS = {name: name for name in ("period", "seconds", "team", "type", "outcome")} | {
    "player_id": "player"
}


def match_rows(
    details: Record, names: Mapping[str, str], actions: list[Action], system: CoordinateSystem
) -> pd.DataFrame:
    """Return a match's header, its players' `names` by id, and its actions in metres."""
    squads: list[Record] = [
        {"type": SQUAD, "player_id": key, "player": name} for key, name in names.items()
    ]
    head = to_frame([details | {"type": HEADER}, *squads], COLUMNS)
    # By column, as a record for each action would take several times as long.
    fields = {
        column: pd.array([*head[column], *map(attrgetter(field), actions)], head[column].dtype)
        for column, field in _FIELDS.items()
    }
    places = np.vstack([np.full((len(head), 4), np.nan), _metres(actions, system)])
    rows = head.reindex(range(len(places)))
    return rows.assign(
        match=details["match"], **fields, **dict(zip(POSITIONS, places.T, strict=True))
    )


def record_of(action: Action) -> Record:
    """Return an action as a record, without its position."""
    return {column: getattr(action, field) for column, field in _FIELDS.items()}


def _metres(actions: list[Action], system: CoordinateSystem) -> FloatArray:
    """Map the provider's markings onto a standard pitch's, and what is off it onto its edge."""
    pitch = system.pitch_dimensions
    length, width = pitch.x_dim.max - pitch.x_dim.min, pitch.y_dim.max - pitch.y_dim.min
    depths = [0, pitch.six_yard_length, pitch.penalty_spot_distance, pitch.penalty_area_length]
    widths = [width, pitch.penalty_area_width, pitch.six_yard_width, pitch.goal_width]
    places = np.array([action.start + action.end for action in actions], float).reshape(-1, 4)
    x, y = places[:, ::2] - pitch.x_dim.min, places[:, 1::2] - pitch.y_dim.min
    places[:, ::2] = _stretch(x - length / 2, np.array(depths) - length / 2, _ALONG)
    places[:, 1::2] = _stretch(y - width / 2, np.array(widths) / -2, _ACROSS)
    if system.vertical_orientation == VerticalOrientation.TOP_TO_BOTTOM:
        places[:, 1::2] *= -1
    return places.round(2)


def _stretch(values: FloatArray, marks: FloatArray, metres: FloatArray) -> FloatArray:
    """Interpolate between markings, given those on the negative side of the centre."""
    return np.asarray(np.interp(values, np.r_[marks, -marks[::-1]], np.r_[metres, -metres[::-1]]))
