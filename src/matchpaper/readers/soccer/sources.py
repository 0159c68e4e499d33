"""Tell providers' files by their first bytes, and pair those that a match needs."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from matchpaper.errors import UserError

EVENTS, LINEUPS, MATCHES, UNLISTED, UNUSED = "events", "lineups", "matches", "unlisted", "unused"

# Provider, role, and what the start of such a file has. The first that fits wins.
_SIGNATURES = [
    ("statsbomb", LINEUPS, [r"^\s*\[", r'"lineup"\s*:', r'"player_name"']),
    ("statsbomb", EVENTS, [r"^\s*\[", r'"possession_team"|"Starting XI"']),
    ("statsbomb", MATCHES, [r"^\s*\[", r'"match_id"', r'"home_team_name"']),
    ("statsbomb", UNUSED, [r"^\s*\[", r'"event_uuid"|"competition_id"']),
    ("wyscout", MATCHES, [r"^\s*\[", r'"teamsData"']),
    ("wyscout", EVENTS, [r"^\s*[\[{]", r'"matchPeriod"|"wyId"']),
    ("statsperform", EVENTS, [r'[<"]matchInfo\b', r'"event"\s*:|<event ']),
    ("statsperform", LINEUPS, [r'[<"]matchInfo\b']),
    ("opta", EVENTS, [r"<Games\b"]),
    ("opta", LINEUPS, [r"<SoccerFeed\b"]),
    ("sportec", LINEUPS, [r"<PutDataRequest\b", r"<MatchInformation\b"]),
    ("sportec", EVENTS, [r"<PutDataRequest\b", r"<Event\b"]),
]
_MATCH_IDS = {
    "statsperform": r'(?s)matchInfo\b.*?\bid"?\s*[:=]\s*"(\w+)"',
    "opta": r'<(?:Game|SoccerDocument)\b[^>]*?\s(?:id|uID)="f?(\d+)"',
    "sportec": r'MatchId="([\w-]+)"',
}
_PARTNERS = {
    "statsbomb": "lineups file",
    "statsperform": "MA1 file",
    "opta": "F7 file",
    "sportec": "match information",
}
_ROLE_WORDS = re.compile(r"[\W_]*(events?|lineups?|f24|f73?)(?![a-z\d])", re.IGNORECASE)
_HEAD_BYTES = 8192


class Source(NamedTuple):
    """The files that are parsed together, main one first. Most formats have no `provider`."""

    names: tuple[str, ...]
    provider: str = ""
    role: str = ""
    match: str = ""


def find_sources(files: Mapping[str, Path], provider: str | None) -> list[Source]:
    """Group files of events into sources. A file that is not the named provider's is an error."""
    found = [_recognise(name, path) for name, path in files.items()]
    if any(source.provider == "statsbomb" for source in found):
        found = _without_extras(found, files)
    for source in found:
        if provider and source.provider not in ("", provider):
            raise UserError(
                f"{source.names[0]}: is a {source.provider} file, but the provider is {provider}. "
                "Correct the provider or leave it out."
            )
    lineups = [source for source in found if source.role == LINEUPS]
    events = [source for source in found if source.role == EVENTS]
    if not events and (known := [source for source in found if source.provider]):
        raise UserError(
            f"{known[0].names[0]}: is a {known[0].provider} file, but there are no events to read. "
            "Give the events as well, and a list of matches that names them."
        )
    partners = {(source.provider, source.match): source for source in reversed(lineups)}
    if len(events) == len(lineups) == 1 and not events[0].match.isdecimal():
        partners[lineups[0].provider, events[0].match] = lineups[0]
    others = [source for source in found if source.role in ("", MATCHES, UNLISTED)]
    return others + [_paired(source, partners) for source in events]


def _recognise(name: str, path: Path) -> Source:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace")
    except OSError:  # reported when the file is parsed
        return Source((name,))
    for provider, role, patterns in _SIGNATURES:
        if all(re.search(pattern, head) for pattern in patterns):
            return Source((name,), provider, role, _match_id(provider, head, path))
    return Source((name,))


def _match_id(provider: str, head: str, path: Path) -> str:
    """Return the id in the file, or else what its name shares with its partner's."""
    if provider not in _PARTNERS:
        return ""
    if provider in _MATCH_IDS and (found := re.search(_MATCH_IDS[provider], head)):
        return found[1]
    # The longest number, and of those the last, because a year often comes first.
    number = max(reversed(re.findall(r"\d{3,}", path.stem)), key=len, default="")
    return number or _ROLE_WORDS.sub("", path.stem) or path.absolute().parent.name


def _without_extras(found: list[Source], files: Mapping[str, Path]) -> list[Source]:
    """Pass over the rest of StatsBomb's download, and over matches that its lists do not name."""
    lists = [files[source.names[0]] for source in found if source.role == MATCHES]
    listed = {
        number.decode()
        for path in lists
        for number in re.findall(rb'"match_id"\s*:\s*"?(\d+)', path.read_bytes())
    }

    def is_extra(source: Source) -> bool:
        path = files[source.names[0]]
        return path.suffix in (".pdf", ".png", ".jpg", ".svg") or path.parent.name == "three-sixty"

    def is_unlisted(source: Source) -> bool:
        is_match = (source.provider, source.role) == ("statsbomb", EVENTS)
        return is_match and bool(lists) and source.match not in listed

    return [
        Source(source.names, source.provider, UNLISTED) if is_unlisted(source) else source
        for source in found
        if not is_extra(source)
    ]


def _paired(events: Source, partners: Mapping[tuple[str, str], Source]) -> Source:
    if events.provider not in _PARTNERS:
        return events
    if (partner := partners.get((events.provider, events.match))) is None:
        raise UserError(
            f"{events.names[0]}: these {events.provider} events need the "
            f"{_PARTNERS[events.provider]} of match {events.match}. Add it to the paths."
        )
    return events._replace(names=events.names + partner.names)
