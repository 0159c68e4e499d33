"""`matchpaper check`: say what data files hold and what is wrong with them."""

import os
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.publish.csv import to_csv
from matchpaper.readers.batches import Batch, map_batches
from matchpaper.readers.files import Reader, combine
from matchpaper.study.files import find_files
from matchpaper.tables import events, soccer
from matchpaper.tables.merging import Merged
from matchpaper.tables.scores import KEY
from matchpaper.tables.sides import sides
from matchpaper.tables.soccer_types import POINTS, SHOTS

MAX_NAMES_LISTED = 30


def run(kind: str, paths: list[str], as_csv: bool, provider: str | None = None) -> None:
    """Describe the files, or print their canonical table. One error reports every bad file."""
    if provider and kind != "events":
        raise UserError("--provider is for soccer events. Leave it out.")
    frames, files, problems = _read_all(Reader(kind, None, provider), find_files(paths, Path.cwd()))
    if frames:
        rows = pd.concat(frames, names=["file"]).reset_index("file").reset_index(drop=True)
        try:
            merged = combine(kind, rows)
        except UserError as error:
            problems.append(str(error))
        else:
            if not as_csv:
                _write("\n".join(_describe(kind, files, rows, merged)) + "\n")
            elif not problems:
                _write(_as_csv(kind, merged.table))
    if problems:
        raise UserError("\n".join(problems))


def _write(text: str) -> None:
    # UTF-8 whatever the locale, which may be unable to spell a team's name.
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def _read_all(
    reader: Reader, files: Mapping[str, Path]
) -> tuple[dict[str, pd.DataFrame], int, list[str]]:
    """Return the rows of each source that can be read, its number of files, and the faults."""
    sources = {source.names[0]: source for source in reader.sources(files)}
    batches = map_batches(partial(_attempt, reader), sources, files, os.cpu_count() or 1)
    frames = {name: rows for read, _ in batches for name, rows in read.items()}
    problems = [problem for _, faults in batches for problem in faults]
    if not problems and all(rows.empty for rows in frames.values()):
        listed = ", ".join(files)
        return {}, 0, [f"{listed}: no rows of {reader.kind}. Check that this is the right path."]
    return frames, sum(len(sources[name].names) for name in frames), problems


def _attempt(reader: Reader, batch: Batch) -> tuple[dict[str, pd.DataFrame], list[str]]:
    frames, problems = {}, []
    for name, (source, paths) in batch.items():
        try:
            frames[name] = reader.read(source, paths)
        except UserError as error:
            problems.append(str(error))
    return frames, problems


def _as_csv(kind: str, table: pd.DataFrame) -> str:
    # Only one format of results has ids, and the same matches should print alike from any.
    return to_csv(table.drop(columns="squiggle_id") if kind == "results" else table)


def _describe(kind: str, files: int, rows: pd.DataFrame, merged: Merged) -> Iterator[str]:
    table = merged.table
    facts = {"Files": f"{files:,}", "Rows": f"{len(rows):,}"}
    facts["Matches" if kind in ("results", "odds") else kind.title()] = f"{len(table):,}"
    if kind == "events":
        is_soccer = rows["format"].isin(soccer.FORMATS).any()
        facts |= _describe_events(table, POINTS if is_soccer else events.AFL_POINTS)
        facts |= _describe_soccer(table) if is_soccer else {}
    if kind == "scores":
        facts["Matches"] = f"{len(table.drop_duplicates(KEY)):,}"
    if "home_goals" in table:
        facts["Unplayed"] = f"{table['home_goals'].isna().sum():,}"
    years = table["date"].dt.year
    seasons = table.get("season", years).fillna(years).dropna().astype(int)
    if len(seasons):
        first, last = seasons.min(), seasons.max()
        facts["Seasons"] = (
            str(first) if first == last else f"{seasons.nunique()}, {first} to {last}"
        )
    facts["Teams"] = _listing(pd.concat([table["home"], table["away"]]))
    if "source" in table:
        facts["Sources"] = _listing(table["source"])
    facts["Left out"] = f"{merged.left_out['count'].sum():,}"
    yield from (f"{label + ':':<10}{value}" for label, value in facts.items())
    for reason, count in merged.left_out.itertuples(index=False):
        yield f"  {reason}: {count:,}"


def _describe_events(table: pd.DataFrame, points: Mapping[str, int]) -> dict[str, str]:
    """Count the matches and types, and test the events against the final scores and the frame."""
    totals = events.totals(table, points)
    facts = {"Matches": f"{len(totals):,}"}
    if len(known := totals.dropna(subset=events.FINALS)):
        adds_up = (known[["home_points", "away_points"]].to_numpy() == known[events.FINALS]).all(
            axis=1
        )
        facts["Matches"] += (
            f" (events add up to the final score in {adds_up.sum():,} of {len(known):,})"
        )
    counts = table["type"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    listed = [f"{name} {count:,}" for name, count in counts.items()]
    facts["Types"] = f"{len(counts)} ({'; '.join(listed)})"
    ends = (events.signed_points(table, points) * table["x"])[lambda x: x.abs() > 0]
    if (wrong := (ends < 0).sum()) > 0:
        facts["Warning"] = (
            f"{wrong:,} of {len(ends):,} scores are at the wrong end. "
            "Measure x from the centre, with the home team attacking +x in every period."
        )
    return facts


def _describe_soccer(table: pd.DataFrame) -> dict[str, str]:
    """Count the players, and the shots that lie at the attacking end."""
    shots = table[table["type"].isin(SHOTS)]
    forward = (sides(shots) * shots["x"] > 0).sum()
    facts = {
        "Shots": f"{len(shots):,} ({forward:,} in the attacking half)",
        "Players": f"{table['player_id'].nunique():,}",
    }
    if undated := table.loc[table["date"].isna(), "match"].nunique():
        facts["Undated"] = f"{undated:,} (give a date column, or the provider's list of matches)"
    return facts


def _listing(names: pd.Series) -> str:
    """Count the names and list them, so that a misspelt one stands out."""
    unique = sorted(names.dropna().unique())
    more = ", ..." if len(unique) > MAX_NAMES_LISTED else ""
    return f"{len(unique)} ({', '.join(unique[:MAX_NAMES_LISTED])}{more})" if unique else "0"
