"""Read a long table by columns, parsing each distinct value once and as a single row would be."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from matchpaper.readers.layout import TOTALS, Table
from matchpaper.readers.row import Record, Row, to_frame
from matchpaper.stats.arrays import IntArray


class Columns:
    """The cells of a table by field, without its rows of totals."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._lines = [line for line in table.body if not table.is_total(*line)]
        self._totals = len(table.body) - len(self._lines)
        self.where = pd.Series([where for where, _ in self._lines], dtype="str")
        grid = pd.DataFrame([cells for _, cells in self._lines], dtype=object)
        self._codes = {
            field: pd.factorize(grid[position], use_na_sentinel=False)[0]
            for field, position in table.columns.items()
            if position in grid
        }

    def read(
        self, parse: Callable[["Columns"], pd.DataFrame], dtypes: Mapping[str, str]
    ) -> pd.DataFrame:
        """Return `parse(self)` in the columns of `to_frame`, followed by the rows of totals."""
        totals = to_frame([{"left_out": TOTALS}] * self._totals, dtypes)
        if self.where.empty:
            return totals
        rows = parse(self).reindex(columns=totals.columns).astype(totals.dtypes)
        return pd.concat([rows, totals], ignore_index=True)

    def row(self, position: int) -> Row:
        """Return one row, to word an error about it."""
        return self._table.row(*self._lines[position])

    def each(self, parse: Callable[[Row, str], object], field: str, dtype: str) -> pd.Series:
        """Return `parse(row, field)` for every row."""
        return self.joint(lambda row: parse(row, field), [field], dtype)

    def joint(self, parse: Callable[[Row], object], fields: list[str], dtype: str) -> pd.Series:
        """Return `parse(row)` for every row, given that it depends on these fields alone."""
        rows, codes = self._distinct(fields)
        return pd.Series(pd.array(list(map(parse, rows)), dtype=dtype).take(codes))

    def records(self, parse: Callable[[Row], Record], fields: list[str]) -> pd.DataFrame:
        """Return the columns of `parse(row)` for every row, likewise."""
        rows, codes = self._distinct(fields)
        return pd.DataFrame(map(parse, rows)).take(codes).reset_index(drop=True)

    def _distinct(self, fields: list[str]) -> tuple[Iterator[Row], IntArray]:
        """Return the first row with each combination of cells, and each row's combination."""
        codes = np.zeros(len(self._lines), np.int64)
        for field in fields:
            codes = pd.factorize(codes * len(codes) + self._codes.get(field, 0))[0]
        return map(self.row, np.unique(codes, return_index=True)[1]), codes
