"""Keep the results of costly fits, so that a step which reruns repeats only those that changed."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from matchpaper.errors import UserError
from matchpaper.papers.interface import Tables
from matchpaper.pipeline.bundles import Bundles, parquet_bytes, write_bundle
from matchpaper.pipeline.folder import CACHE, STAGED


class Memory:
    """One job's remembered calls. A function may depend on nothing but its arguments."""

    def __init__(self, output: Path, code: str) -> None:
        self._folder = CACHE / "fits" / output.relative_to(STAGED)
        self._code = code
        self._used: set[Path] = set()

    def __call__(self, function: Callable[..., Tables], /, *arguments: Any) -> Tables:
        """Return `function(*arguments)`, from an earlier build if there was one."""
        name = getattr(function, "__qualname__", "<lambda>")
        if name.endswith("<lambda>"):
            raise UserError("`remember` tells functions apart by name. Define this one with `def`.")
        path = self._folder / f"{_fingerprint((self._code, name, arguments))[:32]}.zip"
        if not path.exists():
            write_bundle(path, function(*arguments))
        self._used.add(path)
        return dict(Bundles(path))

    def forget_unused(self) -> None:
        """Drop what this run did not ask for, so that the cache does not grow without end."""
        for path in set(self._folder.glob("*")) - self._used:
            path.unlink()


def _fingerprint(value: Any) -> str:
    """Return a digest of a value. Arrays and tables count whole, since their repr is abridged."""
    match value:
        case pd.DataFrame():
            content = parquet_bytes(value)
        case pd.Series():
            return _fingerprint((value.index, value.array))
        case np.ndarray() | pd.Index() | pd.api.extensions.ExtensionArray():
            return _fingerprint((str(value.dtype), repr(value.tolist())))
        case dict():
            return _fingerprint(list(value.items()))
        case list() | tuple():
            content = " ".join(map(_fingerprint, value)).encode()
        case _:
            content = repr(value).encode()
    return hashlib.sha256(content).hexdigest()
