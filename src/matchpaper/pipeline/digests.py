"""Digests of data and code. They, and never times or paths, decide what must rerun."""

import hashlib
import json
import time
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from platform import python_version

import grimp

from matchpaper.pipeline.folder import CACHE, write_atomically
from matchpaper.resources import PACKAGE

_LIBRARIES = ("matchpaper", "numpy", "scipy", "pandas", "numba", "matplotlib")
_PLUMBING = ("pyarrow", "jinja2", "lxml", "python-calamine", "charset-normalizer", "mplsoccer")
# Coarse file systems give two writes within this time the same stamp.
_SETTLING_NANOSECONDS = 2_000_000_000


def digest(value: object) -> str:
    """Return a digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    """Return a digest of a file's bytes and suffix, which are all that a reader sees."""
    return hashlib.sha256(path.read_bytes() + path.suffix.encode()).hexdigest()[:16]


def data_digest(kind: str, files: Mapping[str, str]) -> str:
    """Return one digest from those of files by name. Names count only where they give match ids."""
    return digest(sorted(files.items() if kind == "events" else files.values()))


@cache
def resource_digest(*paths: Path) -> str:
    """Return one digest of some of the project's own files and folders."""
    files = [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
    return digest([(file.name, file_digest(file)) for file in files])


@cache
def code_digest(*modules: str) -> str:
    """Return a digest of modules, all of the package that they import, and library versions."""
    graph = _import_graph()
    used = set(modules).union(*map(graph.find_upstream_modules, modules))
    sources = [resource_digest(_source(module)) for module in sorted(used)]
    return digest([sources, versions(), versions(_PLUMBING)])


def package_digest() -> str:
    """Return a digest of the whole package, for code whose imports are not known."""
    return code_digest(*sorted(_import_graph().modules))


@cache
def versions(libraries: tuple[str, ...] = _LIBRARIES) -> dict[str, str]:
    """Return the versions of Python and of the libraries that compute results."""
    return {"Python": python_version()} | {name: version(name) for name in libraries}


@cache
def _import_graph() -> grimp.ImportGraph:
    return grimp.build_graph("matchpaper", exclude_type_checking_imports=True, cache_dir=None)


def _source(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


class DataDigests:
    """Digests of data files, read again only when a file's inode has changed."""

    def __init__(self, results: Path) -> None:
        self._path = results / CACHE / "digests.json"
        self._stored: dict[str, str] = (
            json.loads(self._path.read_bytes()) if self._path.exists() else {}
        )
        self._seen: dict[str, str] = {}

    def of(self, path: Path) -> str:
        """Return one file's digest."""
        status = path.stat()
        # ctime, which cannot be set back, catches an edit that keeps the size and mtime.
        key = str(
            (path.name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        )
        found = self._stored.get(key) or file_digest(path)
        if time.time_ns() - status.st_ctime_ns > _SETTLING_NANOSECONDS:
            self._seen[key] = found
        return found

    def save(self) -> None:
        """Keep the digests for the next build."""
        if self._seen != self._stored:
            write_atomically(self._path, json.dumps(self._seen).encode())
