"""What a ground is worth to each side: being named at home, knowing it, and not travelling."""

import math
from dataclasses import dataclass, field
from functools import cache

EDGES = ("home", "familiarity", "travel")
NO_EDGE = (0.0, 0.0, 0.0)

_HALF_LIFE_DAYS = 4 * 365
_EARTH_RADIUS_KM = 6371


@dataclass
class Grounds:
    """Where each team has played. A visit's weight halves every four years."""

    locations: dict[str, tuple[float, float]]  # latitude and longitude in degrees, where known
    visits: dict[str, dict[str, float]] = field(default_factory=dict)
    home_games: dict[str, dict[str, float]] = field(default_factory=dict)

    def usual(self, team: str) -> str:
        """Return the ground where a team has lately been at home most often."""
        games = self.home_games.get(team)
        return max(games, key=games.__getitem__) if games else f"{team}'s ground"

    def edges(
        self, home: str, away: str, venue: str | None, day: int, *, final: bool = False
    ) -> tuple[float, ...]:
        """Return the home side's edges, as in EDGES, on a day counted from 1970.

        Familiarity is the difference in log(1 + weighted visits). Travel is the difference in
        sqrt(distance from the usual ground, in 1,000 km), away minus home. Being named first
        counts for nothing in a final, because some archives name the winner first.
        """
        if final and not venue:
            return NO_EDGE
        venue = venue or self.usual(home)
        known_home, known_away = (
            math.log1p(self.visits.get(team, {}).get(venue, 0) / _weight(day))
            for team in (home, away)
        )
        return (
            float(not final),
            known_home - known_away,
            self._journey(away, venue) - self._journey(home, venue),
        )

    def record(self, home: str, away: str, venue: str | None, day: int) -> None:
        """Remember a match that was played."""
        venue = venue or self.usual(home)
        for ledger, team in ((self.visits, home), (self.visits, away), (self.home_games, home)):
            weights = ledger.setdefault(team, {})
            weights[venue] = weights.get(venue, 0) + _weight(day)

    def _journey(self, team: str, venue: str) -> float:
        ends = self.locations.get(self.usual(team)), self.locations.get(venue)
        return math.sqrt(_kilometres(*ends[0], *ends[1]) / 1000) if ends[0] and ends[1] else 0.0


@cache
def _kilometres(*degrees: float) -> float:
    """Return the great-circle distance between two pairs of latitude and longitude."""
    north, east, to_north, to_east = map(math.radians, degrees)
    across = math.cos(north) * math.cos(to_north) * math.sin((to_east - east) / 2) ** 2
    angle = 2 * math.asin(math.sqrt(math.sin((to_north - north) / 2) ** 2 + across))
    return angle * _EARTH_RADIUS_KM


def _weight(day: int) -> float:
    """Give later visits more weight, which saves fading the earlier ones."""
    return math.exp2(day / _HALF_LIFE_DAYS)
