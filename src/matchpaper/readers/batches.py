"""Share the reading of many files among cores."""

import multiprocessing
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

from matchpaper.readers.soccer.sources import Source

Batch = dict[str, tuple[Source, list[Path]]]  # by the labels that the sources were given
Result = TypeVar("Result")

_BATCH_BYTES = 4_000_000


def map_batches(
    work: Callable[[Batch], Result],
    sources: Mapping[str, Source],
    files: Mapping[str, Path],
    cores: int,
) -> list[Result]:
    """Return `work(batch)` for runs of sources of a few megabytes, in order."""
    batches: dict[int, Batch] = {}
    size = 0
    for label, source in sources.items():
        paths = [files[name] for name in source.names]
        batches.setdefault(size // _BATCH_BYTES, {})[label] = source, paths
        size += sum(path.stat().st_size for path in paths if path.exists())
    if (workers := min(cores, len(batches))) < 2:
        return list(map(work, batches.values()))
    # A forked worker has the libraries already, which saves it a second.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(work, batches.values()))
