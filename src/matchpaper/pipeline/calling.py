"""Call one of a paper's functions with the arguments that it names."""

import inspect
from collections import ChainMap
from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any

import numpy as np

from matchpaper.papers.catalogue import catalogue
from matchpaper.papers.settings import League
from matchpaper.pipeline.bundles import Bundles
from matchpaper.pipeline.job import Job
from matchpaper.pipeline.memory import Memory


def call_paper(job: Job) -> Any:
    """Call the function in the job's spec. Its generator is seeded by the study and its name."""
    paper = catalogue(job.study if job.spec["own"] else None)[job.spec["paper"]]
    function = resolve_name(job.spec["function"])
    tables = Bundles(*(path for path in job.inputs if path.is_file()))
    memory = Memory(job.outputs[0], job.spec["code"])
    name = f"{job.spec['paper']} {function.__name__}"
    context = {
        "settings": paper.settings.model_validate(job.spec["settings"]),
        "league": League.model_validate(job.spec["league"]),
        "rng": np.random.default_rng([job.spec["seed"], *name.encode()]),
        "remember": memory,
        "tables": tables,
    }
    result = call_by_name(function, ChainMap(context, tables))  # type: ignore[arg-type]
    memory.forget_unused()
    return result


def call_by_name(function: Callable[..., Any], offered: Mapping[str, Any]) -> Any:
    """Call a function with whichever of the offered values its parameters name."""
    asked = inspect.signature(function).parameters
    return function(**{name: offered[name] for name in asked if name in offered})
