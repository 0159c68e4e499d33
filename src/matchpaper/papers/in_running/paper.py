"""The in-running paper's inputs, settings and steps."""

import datetime

from pydantic import Field

from matchpaper.papers.interface import Paper, Step
from matchpaper.papers.settings import ForecastSettings, Section


class NamedMatch(Section):
    """A match, by its date and either team."""

    date: datetime.date
    team: str


class Settings(ForecastSettings):
    """Settings of the in-running paper."""

    training_seasons: int = Field(10, ge=1, description="Most earlier seasons that a fit uses.")
    charts: tuple[NamedMatch, ...] = Field(
        (),
        max_length=12,
        description="Matches to chart, as a list of `{date, team}`. Default: the latest grand "
        "final and the biggest comeback.",
    )
    team: str = Field("", description="Whose season to chart. Default: the last match's winner.")
    season: int | None = Field(None, description="Which season to chart. Default: its latest.")


_FORECASTS = ("forecast_from_odds", "forecast_from_ratings")

PAPER = Paper(
    name="in-running",
    package=__name__.removesuffix(".paper"),
    sports=("afl",),
    settings=Settings,
    requires=("scores", "results"),
    accepts=("odds",),
    uses_ratings=True,
    stores=("ratings", "live"),
    steps=(
        *(Step(name, "walk_forward") for name in _FORECASTS),
        Step("refit_in_sample", "in_sample"),
        Step("compare_models", "comparison", needs=_FORECASTS),
        Step("calibrate", "calibration", needs=_FORECASTS),
        Step("leads_and_comebacks", "leads", needs=_FORECASTS),
        Step("replicate", "replication", needs=("refit_in_sample", "compare_models")),
    ),
)
