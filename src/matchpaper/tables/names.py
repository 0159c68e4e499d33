"""Canonical names of teams, venues and rounds. Free of pandas, so that it imports quickly."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

from matchpaper.resources import DATA

FINALS = ("Finals Week 1", "Semi Final", "Preliminary Final", "Grand Final")

_NUMBERED_ROUND = re.compile(r"(?:round|rnd|rd|r)?[ .]*(\d{1,3})(?:[.,]0+)?", re.IGNORECASE)
_NAMED_ROUNDS = {
    "0": r"or|opening(round)?",
    "Finals Week 1": r"[eq]f|fw1|finalsweek1|(elimination|qualifying)finals?",
    "Semi Final": r"sf|semifinals?",
    "Preliminary Final": r"pf|prelim(inary)?finals?",
    "Grand Final": r"gf|grandfinal(replay)?",
}


@cache
def team_name(text: str) -> str:
    """Return the canonical name of a known team, or else the text with its spacing tidied."""
    return _aliases("teams").get(letters(text)) or tidy(text)


@cache
def venue_name(text: str) -> str:
    """Return the sponsor-free name of a known venue, or else the text with its spacing tidied."""
    return _aliases("venues").get(letters(text)) or tidy(text)


@cache
def round_name(text: str) -> str:
    """Return a round's number, one of `FINALS`, or else the league's own label."""
    if numbered := _NUMBERED_ROUND.fullmatch(tidy(text)):
        return str(int(numbered[1]))
    for name, pattern in _NAMED_ROUNDS.items():
        if re.fullmatch(pattern, letters(text)):
            return name
    return tidy(text)


def known_teams() -> frozenset[str]:
    """Return the canonical names of the teams that have played in the VFL or AFL."""
    return frozenset(_aliases("teams").values())


@cache
def identity(name: str) -> str:
    """Return a name without its case, spacing and full stops. Equal identities are one team."""
    return re.sub(r"\s|\.(?!\d)", "", unicodedata.normalize("NFKC", name).casefold())


@cache
def letters(text: str) -> str:
    """Return what is left of an alias or heading without case, spacing and punctuation."""
    return "".join(filter(str.isalnum, identity(text)))


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name to the best spelling of its identity: in mixed case, then the commonest."""
    counts = Counter(names)
    ranked = sorted(
        counts, key=lambda name: (name.isupper() or name.islower(), -counts[name], name)
    )
    best = {identity(name): name for name in reversed(ranked)}
    return {name: best[identity(name)] for name in counts}


def tidy(text: str) -> str:
    """Return the text with single spaces, and accents composed with their letters."""
    return " ".join(unicodedata.normalize("NFC", text).split())


@cache
def _aliases(kind: str) -> dict[str, str]:
    with (DATA / "names" / f"{kind}.csv").open(encoding="utf-8", newline="") as file:
        return {
            letters(alias): row["name"]
            for row in csv.DictReader(file)
            for alias in (row["name"], *row["aliases"].split("|"))
            if alias
        }
