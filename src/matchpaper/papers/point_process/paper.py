"""The point-process paper's inputs, settings and steps."""

from typing import Literal

from pydantic import Field

from matchpaper.papers.interface import Paper, Step
from matchpaper.papers.settings import ForecastSettings


class Settings(ForecastSettings):
    """Settings of the point-process paper."""

    inference: Literal["laplace", "nuts"] = Field(
        "laplace",
        description="`laplace`, or `nuts` to sample as well, which needs the `nuts` extra.",
    )
    nuts_matches: int = Field(20, ge=1, description="Training matches that NUTS samples on.")
    draws: int = Field(500, ge=20, description="Draws in each of its four chains.")
    simulations: int = Field(200, ge=10, description="Simulated paths for each 30 s interval.")


_MARK_FITS = (
    "fit_simple_models",
    "fit_matrix_models",
    "fit_recommended_model",
    "fit_ability_model",
    "refit_study_models",
)
_EVIDENCE = ("measure_clustering", "fit_ability_model", "compare_models", "score_shots")

PAPER = Paper(
    name="point-process",
    package=__name__.removesuffix(".paper"),
    sports=("soccer",),
    settings=Settings,
    requires=("events",),
    steps=(
        Step("measure_clustering", "clustering"),
        Step("fit_times_and_zones", "times_and_zones"),
        Step("choose_mark_model", "mark_fits"),
        Step("fit_simple_models", "mark_fits"),
        Step("fit_matrix_models", "mark_fits"),
        Step("fit_recommended_model", "mark_fits", needs=("choose_mark_model",)),
        Step("fit_ability_model", "abilities", needs=("choose_mark_model", "fit_matrix_models")),
        Step("refit_study_models", "sensitivity", needs=("fit_matrix_models",)),
        Step("compare_models", "comparison", needs=("fit_times_and_zones", *_MARK_FITS)),
        Step("forecast_shots", "shots", needs=("fit_times_and_zones", "fit_matrix_models")),
        Step("score_shots", "shot_scores", needs=("forecast_shots",)),
        Step("replicate", "replication", needs=_EVIDENCE),
    ),
)
