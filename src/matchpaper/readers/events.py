"""Read a file of play by play: AFL match chains, a soccer provider's, or a plain table."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.readers import chains, marks, plain_events
from matchpaper.readers.columns import Columns
from matchpaper.readers.content import load
from matchpaper.readers.layout import Header, find_tables
from matchpaper.readers.row import to_frame
from matchpaper.readers.soccer.sources import Source
from matchpaper.tables import events, soccer
from matchpaper.tables.merging import Merged

_DTYPES = events.COLUMNS | {"format": "str"}
_HEADERS = [chains.CSV, chains.JSON, marks.HEADER, plain_events.HEADER]
_SPORTS = {"afl": "AFL", "soccer": "soccer"}


def read_source(
    source: Source, paths: Sequence[Path], sport: str | None, provider: str | None
) -> pd.DataFrame:
    """Return the rows of a source, which must be of the sport and provider that are given."""
    sport = "soccer" if provider else sport
    if source.provider:
        _require_sport("soccer", sport)
        from matchpaper.readers.soccer import providers

        return providers.read(source, paths)
    if provider not in (None, "plain", "marks"):
        raise UserError(
            f"is not a {provider} file of events, lineups or matches. Download it again, "
            "remove it, or correct the provider."
        )
    rows = read(paths[0], sport, [marks.HEADER] if provider == "marks" else _HEADERS)
    for found in rows["format"].dropna().unique():
        _require_sport("soccer" if found in soccer.FORMATS else "afl", sport)
    return rows


def merge(rows: pd.DataFrame) -> Merged:
    """Merge the rows of files by the rules of their sport."""
    is_soccer = rows["format"].isin(soccer.FORMATS)
    if not is_soccer.any():
        return events.merge(rows)
    if len(others := rows.loc[~is_soccer & rows["format"].notna(), "file"]):
        raise UserError(
            f"{rows.loc[is_soccer, 'file'].iloc[0]} holds soccer events and {others.iloc[0]} AFL "
            "events. Give each sport a competition of its own."
        )
    return soccer.merge(rows)


def read(
    path: Path, sport: str | None = None, headers: Sequence[Header] = _HEADERS
) -> pd.DataFrame:
    """Return the canonical columns of events, with each row's `format`, `row` and `left_out`."""
    tables = find_tables(load(path, unpack=chains.unpack), headers)
    frames = [
        Columns(table).read(partial(_parse, header, sport), _DTYPES) for header, table in tables
    ]
    return pd.concat([to_frame([], _DTYPES), *frames], ignore_index=True)


def _parse(header: Header, sport: str | None, cells: Columns) -> pd.DataFrame:
    if header is plain_events.HEADER:
        return plain_events.read(cells, sport)
    if header is marks.HEADER:
        return marks.read(cells)
    return chains.read_csv(cells) if header is chains.CSV else chains.read_json(cells)


def _require_sport(found: str, wanted: str | None) -> None:
    if wanted not in (None, found):
        raise UserError(
            f"holds {_SPORTS[found]} events, but the sport is {wanted}. "
            "Correct the sport or the path."
        )
