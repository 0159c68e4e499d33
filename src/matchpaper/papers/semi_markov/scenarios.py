"""A change to the rules or to a side's style, as the study file describes it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from matchpaper.papers.settings import Section
from matchpaper.publish.numbers import label

Factor = Annotated[float, Field(ge=0.01, le=100)]


class Scenario(Section):
    """A change whose effect on scores and win chances is to be estimated."""

    name: str = Field(description="What the paper calls it.")
    period_length: float = Field(
        1, ge=0.25, le=4, description="Factor on the length of a period: 0.8 is a fifth shorter."
    )
    odds: dict[str, Factor] = Field(
        {}, description="Factors on the odds of moving to states, such as `{ball_up: 0.5}`."
    )
    side: Literal["both", "home", "away"] = Field(
        "both", description="Whose odds change: `both`, `home` or `away`."
    )

    @model_validator(mode="after")
    def _check_change(self) -> Self:
        if self.period_length == 1 and not self.odds:
            raise ValueError(f"'{self.name}' changes nothing. Give it period_length or odds.")
        return self

    def describe(self) -> str:
        """Say in plain words what changes."""
        whose = "" if self.side == "both" else f" for the {self.side} side"
        changes = [
            f"the odds of each {label(state).lower()} are multiplied by {factor:g}{whose}"
            for state, factor in self.odds.items()
        ]
        if self.period_length != 1:
            way = "shorter" if self.period_length < 1 else "longer"
            changes.insert(0, f"periods are {100 * abs(self.period_length - 1):.3g}% {way}")
        return " and ".join(changes)


def default_scenarios(sport: str) -> tuple[Scenario, ...]:
    """Return a change to the rules and a change of style that suit the sport."""
    if sport == "afl":
        return (
            Scenario(name="Shorter quarters", period_length=0.8),
            Scenario(name="Home side handballs more", odds={"handball": 1.5}, side="home"),
        )
    return (
        Scenario(name="Shorter halves", period_length=0.8),
        Scenario(name="Home side shoots more", odds={"shot": 1.5}, side="home"),
    )
