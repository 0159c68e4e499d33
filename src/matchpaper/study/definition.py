"""What a study file can say."""

import re
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from matchpaper.kinds import Kind, Provider
from matchpaper.papers.catalogue import catalogue
from matchpaper.papers.interface import Paper
from matchpaper.papers.settings import League, PaperSettings, Section, unknown
from matchpaper.papers.shared.settings import RatingsSettings
from matchpaper.sources.interface import Source
from matchpaper.study.sources import as_patterns, named_sources

KINDS = tuple(kind.value for kind in Kind)
_FOLDER_NAME = re.compile(r"\w[\w-]*")
_RESERVED = ("site", "logs")
_SOCCER_DEMO = {"teams": 8, "seasons": 1}
_SWITCHES: dict[str, Any] = {"": {}, "true": {}, "yes": {}, "false": None, "no": None}

Paths = Annotated[
    tuple[str, ...], BeforeValidator(lambda given, info: as_patterns(info.field_name, given))
]


class Author(Section):
    """One author of the papers."""

    name: str = Field(description="As it should be printed.")
    affiliation: str = Field("", description="Printed under the name.")


class Demo(Section):
    """The size of a built-in simulated league."""

    teams: int = Field(16, ge=4, le=18, multiple_of=2, description="Number of teams (soccer: 8).")
    seasons: int = Field(12, ge=1, le=200, description="Seasons, ending in 2024 (soccer: 1).")


class Competition(League):
    """One competition: its data and its papers."""

    name: str = Field("", description="Printed name. Default: the competition's key.")
    results: Paths = Field((), description="Final scores and fixtures. Default: from `scores`.")
    odds: Paths = Field((), description="Bookmakers' prices and handicaps.")
    tips: Paths = Field((), description="Other people's forecasts.")
    scores: Paths = Field((), description="Every goal and behind, with its time.")
    events: Paths = Field((), description="Play by play.")
    provider: Provider | None = Field(
        None,
        description=f"Whose soccer events these are: `{'`, `'.join(Provider)}`. "
        "Default: recognised from the files.",
    )
    credit: str = Field("", description="A sentence that credits the data's owners.")
    simulated: bool = Field(False, description="Mark the papers as built on simulated data.")
    demo: Demo | None = Field(None, description="Simulate a league in place of reading files.")
    ratings: RatingsSettings = Field(default_factory=RatingsSettings, description="See below.")
    papers: dict[str, Any] | None = Field(
        None, description="Settings by paper. Default: every paper that the data support."
    )
    _sources: tuple[Source, ...] = PrivateAttr(())

    @model_validator(mode="before")
    @classmethod
    def _fill_in_demo(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        size = _SWITCHES.get(str(given.get("demo")).lower(), given.get("demo"))
        usual = _SOCCER_DEMO if given.get("sport") == "soccer" else {}
        return given | {"demo": usual | size if isinstance(size, dict) else size}

    @field_validator("papers", mode="before")
    @classmethod
    def _read_papers(cls, given: Any, info: ValidationInfo) -> dict[str, PaperSettings]:
        if not isinstance(given, dict):
            given = dict.fromkeys(map(str, given if isinstance(given, list) else [given]), "")
        return {
            name: _paper_settings(name, settings, _known(info)) for name, settings in given.items()
        }

    @model_validator(mode="after")
    def _check_support(self, info: ValidationInfo) -> Self:
        if self.demo and any(getattr(self, kind) for kind in KINDS):
            raise ValueError("`demo` simulates its own data. Remove it to read your files.")
        if self.provider and (self.sport != "soccer" or not self.events):
            raise ValueError("`provider` is for the `events` files of `sport: soccer`. Remove it.")
        known = _known(info)
        for name in self.papers or ():
            if obstacle := self._obstacle(known[name]):
                raise ValueError(f"the {name} paper {obstacle}.")
        if self.papers is None and not self.chosen_papers(known):
            reasons = (f"{name} {self._obstacle(paper)}" for name, paper in known.items())
            raise ValueError(f"no paper can be built: {'; '.join(reasons)}.")
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _keep_sources(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        competition = validate(given)
        competition._sources = tuple(
            source for kind in KINDS for source in named_sources(kind, given.get(kind))
        )
        for service in (source.service for source in competition._sources):
            if service.sport != competition.sport:
                raise ValueError(f"{service.name} is a source for `sport: {service.sport}`.")
        return competition

    def sources(self) -> tuple[Source, ...]:
        """Return the public sources that some of this competition's paths stand for."""
        return self._sources

    def kinds(self) -> tuple[str, ...]:
        """Return the kinds of data that this competition has."""
        if self.demo:
            return ("events",) if self.sport == "soccer" else KINDS
        return tuple(kind for kind in KINDS if getattr(self, self.origin(kind)))

    def origin(self, kind: str) -> str:
        """Return the kind of file that a kind of data comes from."""
        return "scores" if kind == "results" and self.scores and not self.results else kind

    def chosen_papers(self, known: dict[str, Paper]) -> dict[str, PaperSettings]:
        """Return the settings of each paper to build."""
        if self.papers is not None:
            return self.papers
        supported = (paper for paper in known.values() if not self._obstacle(paper))
        return {paper.name: paper.settings.model_validate({}) for paper in supported}

    def _obstacle(self, paper: Paper) -> str:
        if self.sport not in paper.sports:
            return f"needs `sport: {paper.sports[0]}`"
        missing = [kind for kind in paper.requires if kind not in self.kinds()]
        return f"needs `{missing[0]}` files" if missing else ""


class Study(Section):
    """A whole study file."""

    title: str = Field("Match papers", description="Title of the site.")
    authors: tuple[Author, ...] = Field((), description="A list of `{name, affiliation}`.")
    contact: str = Field(
        "", description="Your email address, which `fetch` sends to Squiggle. Never published."
    )
    seed: int = Field(0, ge=0, description="Seeds every random step.")
    competitions: dict[str, Competition] = Field(
        min_length=1, description="Competitions by key. The key names their folder of results."
    )

    @field_validator("contact")
    @classmethod
    def _check_contact_fits_a_header(cls, given: str) -> str:
        if not (given.isascii() and given.isprintable()):
            raise ValueError("write an email address, on one line and without accents.")
        return given.strip()

    @field_validator("competitions")
    @classmethod
    def _check_keys_name_folders(cls, given: dict[str, Competition]) -> dict[str, Competition]:
        for key in given:
            if not _FOLDER_NAME.fullmatch(key) or key.lower() in _RESERVED:
                raise ValueError(
                    f"'{key}' cannot name a folder of results. Use letters, digits, - and _ "
                    "(but not site or logs), and put the full name in `name`."
                )
        return given


def describe(error: ValidationError) -> str:
    """Word the first fault that validation found, after the path of its key."""
    fault = error.errors()[0]
    wording = {
        "missing": "this key is required.",
        "model_type": "expected `key: value` lines here.",
        "dict_type": "expected `key: value` lines here.",
        "value_error": fault["msg"].removeprefix("Value error, "),
    }
    message = wording.get(fault["type"], f"{fault['msg']}, not {fault['input']!r}.")
    place = ".".join(map(str, fault["loc"]))
    return f"{place}: {message}" if place else message


def _known(info: ValidationInfo) -> dict[str, Paper]:
    """Return the papers of the study whose folder is the validation's context."""
    return catalogue(info.context)


def _paper_settings(name: str, given: Any, known: dict[str, Paper]) -> PaperSettings:
    if name not in known:
        raise ValueError(unknown("paper", name, list(known)))
    try:
        return known[name].settings.model_validate(given)
    except ValidationError as error:
        raise ValueError(f"{name}: {describe(error)}") from None
