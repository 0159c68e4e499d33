"""The study's `results/` folder: its layout, who owns it, and who is building in it."""

import fcntl
import os
import shutil
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

from matchpaper.errors import UserError
from matchpaper.study.files import RESULTS_MARKER

# Relative to results/. Rule outputs lie beside Snakemake's record of how they were made, so that
# none can outlive its record and pass for fresh.
STAGED = Path(".snakemake/staged")
# What the last build brought up to date, if it succeeded and Snakemake has not been started since.
SETTLED = STAGED / ".settled"
CACHE = Path(".cache")
SITE = Path("site")


def check_ownership(results: Path) -> None:
    """Refuse a `results` that someone else made."""
    if not results.exists() or (results / RESULTS_MARKER).exists():
        return
    if results.is_file() or any(results.iterdir()):
        raise UserError(
            f"{results} was not made by matchpaper, which keeps its output there. Rename it "
            "(to data, say) and update study.yaml to match. Nothing was changed."
        )


@cache
def claim(results: Path) -> IO[bytes]:
    """Take the folder until this process ends. The system frees the lock even after a kill."""
    check_ownership(results)
    results.mkdir(exist_ok=True)
    (results / RESULTS_MARKER).touch()
    (results / CACHE).mkdir(exist_ok=True)
    lock = (results / CACHE / "build.lock").open("ab")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UserError(f"Another build is running in {results}. Wait for it to end.") from None
    # Jobs that outlived a killed build must not write over this one's work.
    with _jobs_lock(results, fcntl.LOCK_EX):
        _discard_unfinished(results)
    return lock


def _discard_unfinished(results: Path) -> None:
    """Remove what killed jobs wrote. Snakemake marks it, but overlooks marks past a checkpoint."""
    marks = results / ".snakemake" / "incomplete"
    for mark in filter(Path.is_file, marks.rglob("[!.]*")):
        with suppress(ValueError):  # a mark that was itself half written
            name = urlsafe_b64decode("".join(mark.relative_to(marks).parts).replace("@", ""))
            if Path(name.decode()).is_relative_to(STAGED):
                remove(results / name.decode())


def remove(path: Path) -> None:
    """Remove a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def working_in(results: Path) -> Iterator[None]:
    """Tell later builds that a job is still running."""
    with _jobs_lock(results, fcntl.LOCK_SH):
        yield


@contextmanager
def _jobs_lock(results: Path, mode: int) -> Iterator[None]:
    with (results / CACHE / "jobs.lock").open("ab+") as lock:
        fcntl.flock(lock, mode)
        yield


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that a kill leaves either the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    partial.write_bytes(content)
    partial.replace(path)
