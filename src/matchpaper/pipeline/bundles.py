"""Named tables in one file: a zip of Parquet whose bytes depend on the tables alone."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from matchpaper.pipeline.folder import write_atomically


def parquet_bytes(table: pd.DataFrame) -> bytes:
    """Return a table as Parquet. A named index becomes columns, and any other is dropped."""
    if named := [name for name in table.index.names if name is not None and name not in table]:
        table = table.reset_index(named)
    buffer = io.BytesIO()
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    pq.write_table(arrow.combine_chunks(), buffer)
    return buffer.getvalue()


def write_bundle(path: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    """Store tables under their names."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as bundle:
        for name, table in tables.items():
            bundle.writestr(ZipInfo(f"{name}.parquet"), parquet_bytes(table))
    write_atomically(path, buffer.getvalue())


class Bundles(Mapping[str, pd.DataFrame]):
    """The tables of several bundles, read when asked for. A later bundle's name wins."""

    def __init__(self, *paths: Path) -> None:
        self._homes: dict[str, Path] = {}
        for path in paths:
            with ZipFile(path) as bundle:
                self._homes |= {name.removesuffix(".parquet"): path for name in bundle.namelist()}

    def parquet(self, name: str) -> bytes:
        """Return a table as it is stored."""
        with ZipFile(self._homes[name]) as bundle:
            return bundle.read(f"{name}.parquet")

    def __getitem__(self, name: str) -> pd.DataFrame:
        content = pa.BufferReader(self.parquet(name))
        return pq.ParquetFile(content).read(use_threads=False).to_pandas(use_threads=False)

    def __contains__(self, name: object) -> bool:
        return name in self._homes

    def __iter__(self) -> Iterator[str]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)
