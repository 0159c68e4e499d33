"""What a rule hands to its job, and what the job reports."""

import resource
import sys
from pathlib import Path
from typing import Any, NamedTuple

USER_ERROR = "Cannot go on: "


class Job(NamedTuple):
    """A spec, the study's folder, the rule's files, and the cores that it may use."""

    spec: dict[str, Any]
    study: Path
    inputs: list[Path]
    outputs: list[Path]
    cores: int


def peak_mb(usage: resource.struct_rusage) -> float:
    """Return a process's largest resident memory, in megabytes."""
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
