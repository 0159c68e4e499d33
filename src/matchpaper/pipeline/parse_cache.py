"""Parse each source once, keeping each batch's rows in a file of its own under their digests."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from uuid import uuid4

import pandas as pd

from matchpaper.pipeline.bundles import Bundles, write_bundle
from matchpaper.readers.batches import Batch, map_batches
from matchpaper.readers.files import Reader
from matchpaper.readers.soccer.sources import Source


def parse(
    reader: Reader,
    files: Mapping[str, Path],
    digests: Mapping[Source, str],
    cache: Path,
    cores: int,
) -> pd.DataFrame:
    """Return the rows of the sources in order, each marked with its main `file`.

    Only sources whose digests are not in the `cache` folder are read.
    """
    known = _prune(cache, set(digests.values()))
    new = {key: source for source, key in digests.items() if key not in known}
    names = [name for source in new.values() for name in source.names]
    print(f"Parsing {len(names)} of {len(files)} files", *names, sep="\n", flush=True)
    map_batches(partial(_store, reader, cache), new, files, cores)

    rows = pd.concat([Bundles(path)["rows"] for path in cache.glob("*.zip")])
    named = {"file": [source.names[0] for source in digests], "digest": digests.values()}
    return pd.DataFrame(named).merge(rows, on="digest").drop(columns="digest")


def _prune(cache: Path, wanted: set[str]) -> set[str]:
    """Drop what is no longer wanted, and return the digests that remain."""
    known: set[str] = set()
    for path in cache.glob("*.zip"):
        bundle = Bundles(path)
        held = set(bundle["sources"]["digest"])
        known |= (kept := held & wanted)
        if not kept:
            path.unlink()
        elif kept != held:
            write_bundle(path, {name: t[t["digest"].isin(kept)] for name, t in bundle.items()})
    return known


def _store(reader: Reader, cache: Path, batch: Batch) -> None:
    parsed = {key: reader.read(source, paths) for key, (source, paths) in batch.items()}
    rows = pd.concat(parsed, names=["digest"]).reset_index("digest")
    sources = pd.DataFrame({"digest": list(parsed)})
    write_bundle(cache / f"{uuid4().hex}.zip", {"sources": sources, "rows": rows})
