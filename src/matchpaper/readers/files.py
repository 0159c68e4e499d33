"""Read and merge files by their kind, as the study file and `matchpaper check` name it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.readers import events, odds, results, scores, tips
from matchpaper.readers.soccer.sources import Source, find_sources
from matchpaper.tables import matches
from matchpaper.tables import odds as odds_table
from matchpaper.tables import scores as scores_table
from matchpaper.tables import tips as tips_table
from matchpaper.tables.merging import Merged

_READ_TABLE = {"results": results.read, "odds": odds.read, "tips": tips.read, "scores": scores.read}
_MERGE = {
    "results": matches.merge,
    "odds": odds_table.merge,
    "tips": tips_table.merge,
    "scores": scores_table.merge,
    "events": events.merge,
}


class Reader(NamedTuple):
    """Reads files of one kind. The sport and provider of events are recognised if not given."""

    kind: str
    sport: str | None = None
    provider: str | None = None

    def sources(self, files: Mapping[str, Path]) -> list[Source]:
        """Group the files into those that must be parsed together."""
        if self.kind != "events":
            return [Source((name,)) for name in files]
        return find_sources(files, self.provider)

    def read(self, source: Source, paths: Sequence[Path]) -> pd.DataFrame:
        """Return the rows of one source. Any fault is a UserError that starts with its name."""
        name = source.names[0]
        try:
            if self.kind == "events":
                return events.read_source(source, paths, self.sport, self.provider)
            return _READ_TABLE[self.kind](paths[0])
        except UserError as error:
            raise UserError(f"{name}: {error}") from None
        except UnicodeError:  # JSON can escape half a character, which no table can hold
            raise UserError(
                f"{name}: has a broken character in a name. Download it again."
            ) from None
        except OSError as error:
            raise UserError(
                f"{name}: cannot be read ({error.strerror}). Check its path and permissions."
            ) from None


def combine(kind: str, rows: pd.DataFrame) -> Merged:
    """Merge the concatenated rows of files, with a `file` column, into the canonical table."""
    return _MERGE[kind](rows)
