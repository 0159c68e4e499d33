"""Write and remove published files, touching none that someone else put among them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from matchpaper.pipeline.folder import write_atomically
from matchpaper.study.files import RESULTS_MARKER


class Ledger:
    """The files that builds have published, as the marker file lists them, relative to results/."""

    def __init__(self, results: Path) -> None:
        self._results = results
        self._ours = set(map(Path, (results / RESULTS_MARKER).read_text("utf-8").splitlines()))

    def mirror(self, sources: Mapping[Path, Path], within: Path | None = None) -> None:
        """Copy each source to its key, and remove our other files that are `within` a folder."""
        self._record(self._ours | set(sources))  # first, so that a kill leaves no stray
        for path, source in sources.items():
            write_if_changed(self._results / path, source.read_bytes())
        if within:
            self._remove({path for path in self._ours - set(sources) if within in path.parents})

    def keep_only(self, places: Iterable[Path]) -> None:
        """Remove our files that are neither among `places` nor under them."""
        kept = set(places)
        self._remove({path for path in self._ours if kept.isdisjoint([path, *path.parents])})

    def _remove(self, paths: set[Path]) -> None:
        for path in paths:
            if (self._results / path).is_file():
                (self._results / path).unlink()
            with suppress(OSError):  # at the first folder that is not empty
                for folder in path.parents[:-1]:
                    (self._results / folder).rmdir()
        self._record(self._ours - paths)

    def _record(self, paths: set[Path]) -> None:
        self._ours = paths
        listing = "".join(sorted(f"{path}\n" for path in paths))
        write_if_changed(self._results / RESULTS_MARKER, listing.encode())


def write_if_changed(path: Path, content: bytes) -> None:
    """Write only what has changed, so that modification times tell the truth."""
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
