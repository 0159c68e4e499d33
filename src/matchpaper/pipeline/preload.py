"""Pay once, in the server that jobs are forked from, for the start-up that most of them share."""

import gc
from importlib import import_module

import numba

from matchpaper.papers.catalogue import catalogue

_MODULES = (
    "matchpaper.cli",
    "matchpaper.pipeline.launch",
    "matchpaper.pipeline.calling",
    "matchpaper.publish.theme",
    "pyarrow.pandas_compat",
    "scipy.optimize",
    "scipy.stats",
)

# Jobs make millions of short-lived objects and few cycles, so collecting often only slows them.
gc.set_threshold(100_000)
for module in _MODULES:
    import_module(module)
catalogue()
numba.njit("int64()")(lambda: 0)  # numba loads most of itself for its first kernel
gc.freeze()
