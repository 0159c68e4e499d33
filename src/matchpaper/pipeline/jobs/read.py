"""Read one kind of data into its canonical table, parsing only the files that are new."""

from pathlib import Path

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.pipeline.bundles import write_bundle
from matchpaper.pipeline.digests import DataDigests, data_digest, digest
from matchpaper.pipeline.folder import CACHE, STAGED
from matchpaper.pipeline.job import Job
from matchpaper.pipeline.parse_cache import parse
from matchpaper.readers.files import Reader, combine
from matchpaper.study.files import find_files


def run(job: Job) -> None:
    """Store the canonical table under the kind's name, with its formats and what was left out."""
    kind, simulated = job.spec["kind"], bool(job.inputs)
    base, patterns = (job.inputs[0], [f"{kind}.*"]) if simulated else (job.study, job.spec["paths"])
    files = find_files(patterns, base)
    digests = _digests(files)
    if not simulated and data_digest(kind, digests) != job.spec["data"]["digest"]:
        raise UserError(f"The {kind} files changed during the build. Run it again.")
    reader = Reader(kind, job.spec["sport"], job.spec["provider"])
    keys = {
        source: digest([job.spec["code"], reader, [digests[n] for n in source.names], source[1:]])
        for source in reader.sources(files)
    }
    cache = CACHE / "parsed" / job.outputs[0].relative_to(STAGED).with_suffix("")
    rows = parse(reader, files, keys, cache, job.cores)
    formats = pd.DataFrame({"format": rows["format"].dropna().unique()}).sort_values("format")
    table, left_out = combine(kind, rows)
    del rows  # so that they and the table's Parquet are not held at once
    about = {f"{kind}_left_out": left_out, f"{kind}_formats": formats}
    write_bundle(job.outputs[0], {kind: table, **about})


def _digests(files: dict[str, Path]) -> dict[str, str]:
    known = DataDigests(Path())
    try:
        return {name: known.of(path) for name, path in files.items()}
    except OSError as error:
        raise UserError(f"{error.filename}: cannot be read ({error.strerror}).") from None
