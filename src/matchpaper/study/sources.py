"""Read the public sources that a study names in place of files."""

from collections.abc import Callable
from functools import partial

from matchpaper.papers.settings import unknown
from matchpaper.sources.afltables import AflTables
from matchpaper.sources.interface import Source
from matchpaper.sources.squiggle import Squiggle
from matchpaper.sources.statsbomb import StatsBomb
from matchpaper.sources.wyscout import Wyscout

# By service, then by the kind of data that it has.
_PARSERS: dict[str, dict[str, Callable[[object], Source]]] = {
    "squiggle": {
        "results": partial(Squiggle.parse, "games"),
        "tips": partial(Squiggle.parse, "tips"),
    },
    "afltables": {"scores": AflTables.parse},
    "wyscout": {"events": Wyscout.parse},
    "statsbomb": {"events": StatsBomb.parse},
}
FETCHED_FOLDERS = tuple(f"data/{name}/" for name in _PARSERS)


def named_sources(kind: str, given: object) -> list[Source]:
    """Return the sources among what a study gives for one kind of data."""
    return [
        _parse(kind, name, choice)
        for entry in _entries(given)
        if isinstance(entry, dict)
        for name, choice in entry.items()
    ]


def as_patterns(kind: str, given: object) -> list[object]:
    """Return what a study gives for one kind of data, with paths in place of each source."""
    paths = [entry for entry in _entries(given) if not isinstance(entry, dict)]
    return paths + [path for source in named_sources(kind, given) for path in patterns_of(source)]


def patterns_of(source: Source) -> list[str]:
    """Return the paths that a source stands for, relative to the study."""
    return [f"{source.service.folder}/{pattern}" for pattern in source.patterns()]


def _entries(given: object) -> list[object]:
    entries = given if isinstance(given, list | tuple) else [given]
    return [entry for entry in entries if entry != ""]  # a bare dash would name the whole study


def _parse(kind: str, name: str, choice: object) -> Source:
    if name not in _PARSERS:
        raise ValueError(unknown("source", name, list(_PARSERS)))
    if kind not in _PARSERS[name]:
        raise ValueError(f"{name} is a source of {' and '.join(_PARSERS[name])}, not of {kind}.")
    try:
        return _PARSERS[name][kind](choice)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
