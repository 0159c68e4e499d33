"""The semi-Markov paper's inputs, settings and steps."""

from pydantic import Field

from matchpaper.papers.interface import Paper, Step
from matchpaper.papers.semi_markov.scenarios import Scenario
from matchpaper.papers.settings import PaperSettings

STUDY_MATCHES = 4


class Settings(PaperSettings):
    """Settings of the semi-Markov paper."""

    states: dict[str, tuple[str, ...]] | None = Field(
        None,
        min_length=2,
        description="Event types by state, such as `{disposal: [kick, handball], restart: "
        "[ball_up, throw_in]}`. Default: the sport's own.",
    )
    alpha: float = Field(0.05, gt=0, lt=0.5, description="Significance level.")
    least_gain: float = Field(
        0.01,
        ge=0,
        description="Smallest gain in held-out log loss that counts, in nats a transition.",
    )
    least_epsilon_squared: float = Field(
        0.01, ge=0, description="Smallest share of rank variance that counts."
    )
    least_gap: float = Field(
        0.05, ge=0, description="Smallest gap between distribution functions that counts."
    )
    fit_resamples: int = Field(199, ge=19, description="Bootstrap refits for each distribution.")
    simulations: int = Field(
        2000,
        ge=100,
        description="A check plays ten times this many matches, but 50 to 200 for each real one.",
    )
    scenarios: tuple[Scenario, ...] | None = Field(
        None,
        description="A list of changes to simulate; see below. Default: two that suit the sport.",
    )


_EVIDENCE = ("fit_distributions", "check_homogeneity", "find_change_points", "check_dependence")

PAPER = Paper(
    name="semi-markov",
    package=__name__.removesuffix(".paper"),
    sports=("afl", "soccer"),
    settings=Settings,
    requires=("events",),
    steps=(
        Step("describe", "description"),
        Step("fit_distributions", "distributions"),
        Step("check_homogeneity", "homogeneity"),
        Step("find_change_points", "changes"),
        Step("check_dependence", "dependence"),
        Step("restore_markov", "dependence"),
        Step("merge_instants", "instants"),
        Step("decide", "procedure", needs=_EVIDENCE),
        Step("repeat_on_samples", "samples"),
        Step("validate_simulator", "simulation", memory_mb=2000),
        Step("run_scenarios", "what_if", memory_mb=2000),
        Step(
            "replicate", "replication", needs=("describe", "check_dependence", "repeat_on_samples")
        ),
    ),
)
