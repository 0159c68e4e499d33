"""The scoring paper's inputs, settings and steps."""

from pydantic import Field

from matchpaper.papers.interface import Paper, Step
from matchpaper.papers.settings import ForecastSettings


class Settings(ForecastSettings):
    """Settings of the scoring paper."""

    games: int = Field(
        1_000_000, ge=1000, le=20_000_000, description="Games simulated to check the exact margin."
    )


PAPER = Paper(
    name="scoring",
    package=__name__.removesuffix(".paper"),
    sports=("afl",),
    settings=Settings,
    requires=("results",),
    accepts=("odds", "tips"),
    uses_ratings=True,
    stores=("ratings",),
    steps=(
        Step("fit_shot_model", "study_model"),
        Step("exact_margin", "study_model", needs=("fit_shot_model",)),
        Step("replicate", "replication", needs=("fit_shot_model",)),
        Step("check_assumptions", "assumptions", needs=("fit_shot_model",)),
        Step("score_forecasts", "forecasts"),
    ),
)
