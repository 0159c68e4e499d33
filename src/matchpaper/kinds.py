"""The kinds of data file and their providers, as studies and the command line name them."""

from enum import StrEnum


class Kind(StrEnum):
    """The kinds of data file."""

    results = "results"
    odds = "odds"
    tips = "tips"
    scores = "scores"
    events = "events"


class Provider(StrEnum):
    """The sources of soccer events."""

    statsbomb = "statsbomb"
    wyscout = "wyscout"
    opta = "opta"
    statsperform = "statsperform"
    sportec = "sportec"
    plain = "plain"
    marks = "marks"
