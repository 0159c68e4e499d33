"""Time the kernels and studies named on the command line, or all, and print Markdown tables."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

# Kernels are compared on one core. This must come before NumPy is imported.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")

from benchmarks.commands import STUDIES, time_study
from benchmarks.timing import REFERENCE
from matchpaper.publish.numbers import sig

KERNELS = sorted(path.stem[len("bench_") :] for path in Path(__file__).parent.glob("bench_*.py"))


def row(*cells: object) -> None:
    """Print one row of a table."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def compare_kernels(names: list[str]) -> None:
    """Print each kernel's time beside its peer's."""
    print("\n| Task | Ours | Peer | Theirs | Theirs / ours | Note |\n|:--|--:|:--|--:|--:|:--|")
    for name in names:
        for task, ours, peer, theirs, note in import_module(
            f"benchmarks.bench_{name}"
        ).comparisons():
            row(task, f"{ours:.3g} s", peer, f"{theirs:.3g} s", f"{theirs / ours:,.1f}", note)


def describe_study(name: str, folder: Path) -> None:
    """Print the cost of each command on a study, and of each step of its cold build."""
    (folder / name).mkdir(parents=True)
    commands, steps = time_study(name, folder / name)
    print(f"\n| {name} | Time | Peak memory | Note |\n|:--|--:|--:|:--|")
    for command, cost, note in commands:
        row(command, f"{sig(cost.seconds)} s", f"{cost.peak_mb:,.0f} MB", note)
    print(f"\n| {name}: step | Time | Processor time | Peak memory |\n|:--|--:|--:|--:|")
    for step, seconds, cpu, peak in steps.sort_values("cpu_seconds", ascending=False).itertuples():
        row(f"`{step}`", f"{seconds:.1f} s", f"{cpu:.1f} s", f"{peak:,.0f} MB")


parser = ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(KERNELS + STUDIES))
parser.add_argument("--keep", type=Path, metavar="DIR", help="Build the studies here, to keep.")
options = parser.parse_args()
available = KERNELS + (STUDIES if REFERENCE else ["demo"])
if absent := set(options.names) - set(available):
    sys.exit(f"No such benchmark, or it needs MATCHPAPER_REFERENCE: {', '.join(sorted(absent))}")
chosen = options.names or available
if kernels := [name for name in chosen if name in KERNELS]:
    compare_kernels(kernels)
for study in (name for name in chosen if name in STUDIES):
    with TemporaryDirectory() as scratch:
        describe_study(study, options.keep or Path(scratch))
