"""Say what each job depends on, as a spec: named settings with digests of code and data.

A spec is a rule's one Snakemake param and all that its job is told, so a job reruns exactly when
something that it can see has changed.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from matchpaper.errors import UserError
from matchpaper.papers.catalogue import catalogue
from matchpaper.papers.interface import Paper
from matchpaper.papers.settings import League, PaperSettings
from matchpaper.pipeline.digests import (
    DataDigests,
    code_digest,
    data_digest,
    digest,
    package_digest,
    resource_digest,
    versions,
)
from matchpaper.pipeline.folder import check_ownership
from matchpaper.publish.quarto import quarto_version
from matchpaper.publish.sources import text_sources
from matchpaper.resources import DATA
from matchpaper.study.files import find_files
from matchpaper.study.loading import load_study

Spec = dict[str, Any]
JOBS = "matchpaper.pipeline.jobs"
_FILES_A_CORE = 200
_EVENT_FILES_A_CORE = 10


class Plan:
    """A study, and the spec of every job in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.results = folder / "results"
        self.study = load_study(folder)
        self.catalogue = catalogue(folder)
        check_ownership(self.results)
        self.competitions = self.study.competitions
        self.papers: dict[tuple[str, str], PaperSettings] = {
            (key, name): settings
            for key, competition in self.competitions.items()
            for name, settings in competition.chosen_papers(self.catalogue).items()
        }
        self.digests = DataDigests(self.results)
        self._data = {
            (key, kind): self._find_data(key, competition.origin(kind))
            for key, competition in self.competitions.items()
            for kind in competition.kinds()
        }

    def spec(self, step: str, wildcards: dict[str, str]) -> Spec:
        """Return the spec of a job, from the name of its step and its rule's wildcards."""
        stages: dict[str, Callable[..., Spec]] = {
            "simulate_league": self.simulate,
            "read": self.read,
            "ratings": self.ratings,
            "live_model": self.live,
            "findings": self.report,
            "render": self.render,
            "publish": lambda: {"job": "publish"},
        }
        return stages.get(step, partial(self.step, name=step))(**wildcards)

    def simulate(self, competition: str) -> Spec:
        """Return the spec for simulating a demo league."""
        demo = self.competitions[competition].demo
        return {
            "job": "simulate",
            "code": code_digest(f"{JOBS}.simulate") + resource_digest(DATA / "demo"),
            "seed": self.study.seed,
            "sport": self.competitions[competition].sport,
            "settings": demo.model_dump() if demo else None,
        }

    def read(self, competition: str, kind: str) -> Spec:
        """Return the spec for reading one kind of data."""
        if (origin := self.competitions[competition].origin(kind)) != kind:
            code = code_digest(f"{JOBS}.final_scores")
            return {"job": "final_scores", "code": code, "data": self.read(competition, origin)}
        return {
            "job": "read",
            "code": code_digest(f"{JOBS}.read")
            + resource_digest(DATA / "names")
            + version("kloppy"),
            "kind": kind,
            **self.competitions[competition].model_dump(include={"sport", "provider"}),
            "paths": getattr(self.competitions[competition], kind),
            "data": self._data[competition, kind],
        }

    def ratings(self, competition: str) -> Spec:
        """Return the spec for a competition's ratings."""
        windows = [
            _dump(settings, only={"start", "to", "test_from"})
            for (key, name), settings in self.papers.items()
            if key == competition and self.catalogue[name].uses_ratings
        ]
        spec = {
            "job": "ratings",
            "code": code_digest(f"{JOBS}.ratings") + resource_digest(DATA / "afl", DATA / "names"),
            "league": self._league(competition),
            "settings": self.competitions[competition].ratings.model_dump(),
            "windows": windows,
        }
        return spec | {"stamp": digest([spec, self.read(competition, "results")])}

    def live(self, competition: str) -> Spec:
        """Return the spec for a competition's live model."""
        spec = {
            "job": "live",
            "code": code_digest(f"{JOBS}.live"),
            **_dump(self.papers[competition, "in-running"], only={"training_seasons"}),
        }
        data = [self.read(competition, kind) for kind in self.kinds(competition, "in-running")]
        return spec | {"stamp": digest([spec, data, self.ratings(competition)])}

    def step(self, competition: str, paper: str, name: str) -> Spec:
        """Return the spec for a paper's `select`, `figures`, `findings` or one of its own steps."""
        declared = self.catalogue[paper]
        job = "step" if any(step.name == name for step in declared.steps) else name
        module = declared.module_of(name)
        return {
            "job": job,
            "code": self._paper_code(declared, f"{JOBS}.{job}", module),
            "own": bool(declared.file),
            "paper": paper,
            "function": f"{module}:{name}",
            "league": self._league(competition),
            "settings": _dump(self.papers[competition, paper]),
            "seed": self.study.seed,
        }

    def report(self, competition: str, paper: str) -> Spec:
        """Return the spec for a paper's findings, stamped with all that they depend on."""
        declared = self.catalogue[paper]
        steps = ["select", *(step.name for step in declared.steps), "figures", "findings"]
        upstream = [self.read(competition, kind) for kind in self.kinds(competition, paper)]
        upstream += [self.ratings(competition)] if declared.uses_ratings else []
        upstream += [self.step(competition, paper, name) for name in steps]
        return upstream[-1] | {"stamp": digest(upstream)}

    def render(self, competition: str, paper: str) -> Spec:
        """Return the spec for a paper's HTML and PDF, stamped likewise."""
        details = self.competitions[competition]
        spec = {
            "job": "render",
            "code": code_digest(f"{JOBS}.render"),
            "text": resource_digest(*text_sources(self.folder, paper), DATA / "credits.yaml"),
            "paper": paper,
            "study": self.study.model_dump(include={"title", "authors", "seed"}),
            "competition": {
                "name": details.name or competition,
                "simulated": details.simulated or details.demo is not None,
                "credit": details.credit,
                **self._league(competition),
            },
            "settings": _dump(self.papers[competition, paper]),
            "data": {
                kind: self._data[competition, kind] for kind in self.kinds(competition, paper)
            },
            "versions": versions() | {"Quarto": quarto_version()},
        }
        return spec | {"stamp": digest([spec, self.report(competition, paper)])}

    def reading_cores(self, competition: str, kind: str) -> int:
        """Return how many cores the files of one kind can keep busy."""
        share = _EVENT_FILES_A_CORE if kind == "events" else _FILES_A_CORE
        return min(8, 1 + int(self._data[competition, kind]["files"]) // share)

    def stored_models(self, competition: str) -> list[str]:
        """Return the file names of the models that a competition keeps for forecasts."""
        papers = (self.catalogue[name] for key, name in self.papers if key == competition)
        return sorted({f"{model}.json" for paper in papers for model in paper.stores})

    def kinds(self, competition: str, paper: str) -> list[str]:
        """Return the kinds of data that a paper reads in a competition."""
        wanted = self.catalogue[paper].requires + self.catalogue[paper].accepts
        return [kind for kind in wanted if kind in self.competitions[competition].kinds()]

    def _paper_code(self, paper: Paper, job: str, module: str) -> str:
        if paper.file:
            return package_digest() + resource_digest(self.folder / paper.file, DATA)
        published = DATA / "published" / f"{paper.name}.yaml"
        return code_digest(job, f"{paper.package}.paper", module) + resource_digest(
            published, DATA / "names"
        )

    def _league(self, competition: str) -> Spec:
        return self.competitions[competition].model_dump(include=set(League.model_fields))

    def _find_data(self, competition: str, kind: str) -> Spec:
        if self.competitions[competition].demo:
            return {"files": 0, "digest": digest([kind, self.simulate(competition)])}
        patterns = getattr(self.competitions[competition], kind)
        for pattern in patterns:
            if (self.folder / pattern).resolve().is_relative_to(self.results.resolve()):
                raise UserError(
                    f"{pattern} is inside results/, which matchpaper overwrites. Move it out "
                    "(to data/, say) and update study.yaml to match. Nothing was changed."
                )
        try:
            files = find_files(patterns, self.folder)
            digests = {name: self.digests.of(path) for name, path in files.items()}
            return {"files": len(files), "digest": data_digest(kind, digests)}
        except (UserError, OSError):
            # The job that reads them reports this, so that other papers still build.
            return {"files": 0, "digest": "unreadable"}


@cache
def open_plan(folder: Path) -> Plan:
    """Return the plan that a command and the Snakefile which it starts both use."""
    return Plan(folder)


def _dump(settings: PaperSettings, only: set[str] | None = None) -> Spec:
    return settings.model_dump(mode="json", by_alias=True, include=only)
