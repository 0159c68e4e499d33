"""Run each job in a process of its own, forked from one that has already imported the libraries."""

import json
import os
import resource
import sys
import time
from importlib import import_module
from multiprocessing import forkserver, get_context
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Lock

from matchpaper.errors import UserError
from matchpaper.pipeline.folder import working_in
from matchpaper.pipeline.job import USER_ERROR, Job, peak_mb

_NEED_NO_LIBRARIES = ("render", "publish")
# Results must not depend on the number of cores, and a sum's order does.
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Starting a process also reads the exit codes of the others. If a thread is joining one just then,
# one of the two finds the pipe empty, and records a failure.
_REAPING = Lock()


def start_server() -> None:
    """Have the server start importing, without waiting for it."""
    os.environ |= dict.fromkeys(_ONE_THREAD, "1")
    os.environ["PYTHONSAFEPATH"] = "1"  # or a user's script could pass for a library
    forkserver.set_forkserver_preload(["matchpaper.pipeline.preload"])
    forkserver.ensure_running()


def launch(job: Job, log: Path) -> None:
    """Run a job to its end. Its log starts with its spec and ends with its cost or its error."""
    light = job.spec["job"] in _NEED_NO_LIBRARIES
    if not light:
        start_server()
    context = get_context("spawn") if light else get_context("forkserver")
    if exit_code(context.Process(target=_work, args=(job, log))):
        raise ChildProcessError(f"The job failed. See {log}")


def exit_code(process: BaseProcess) -> int | None:
    """Run a process to its end, from any thread."""
    with _REAPING:
        process.start()
    wait([process.sentinel])
    with _REAPING:
        process.join()
    return process.exitcode


def _work(job: Job, log: Path) -> None:
    with log.open("wb") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    print(json.dumps(job.spec), flush=True)
    started = time.time()
    try:
        with working_in(Path()):
            import_module(f"matchpaper.pipeline.jobs.{job.spec['job']}").run(job)
    except UserError as error:
        sys.exit(f"{USER_ERROR}{error}")
    print(json.dumps(_cost(started)), flush=True)


def _cost(started: float) -> dict[str, float]:
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return {
        "started": started,
        "seconds": time.time() - started,
        "cpu_seconds": sum(part.ru_utime + part.ru_stime for part in used),
        "peak_mb": max(map(peak_mb, used)),
    }
