"""Timing helpers, and the row that each benchmark reports."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

REFERENCE = Path(folder).resolve() if (folder := os.environ.get("MATCHPAPER_REFERENCE")) else None


class Comparison(NamedTuple):
    """Our time and a peer's for the same work, in seconds."""

    task: str
    ours: float
    peer: str
    theirs: float
    note: str = ""


def fastest(work: Callable[[], object], repeats: int = 5) -> float:
    """Return the shortest of several timings, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(arguments: Sequence[object], folder: Path | None = None) -> Callable[[], object]:
    """Return a function that runs a whole process."""
    words = list(map(str, arguments))
    return lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True)
