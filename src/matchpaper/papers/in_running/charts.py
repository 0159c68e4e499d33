"""Choose the matches and the season that the paper charts."""

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.in_running.paths import for_side
from matchpaper.papers.settings import unknown
from matchpaper.papers.shared.matches import MATCH_KEY
from matchpaper.tables.names import identity, team_name


def charted_matches(
    matches: pd.DataFrame, comebacks: pd.DataFrame, paths: pd.DataFrame, settings: Settings
) -> pd.DataFrame:
    """Return the named matches, or else the latest grand final and the biggest comeback."""
    reasons = {}
    for named in settings.charts:
        team, own = _involving(matches, named.team)
        found = own.loc[own["date"] == pd.Timestamp(named.date), "match"]
        if found.empty:
            raise UserError(f"study.yaml: charts: {team} has no match with scores on {named.date}.")
        reasons[found.iloc[0]] = "named"
    if not settings.charts:
        finals = matches.loc[matches["round"] == "Grand Final", "match"]
        reasons = (
            {finals.max(): "grand final"} if len(finals) else {matches["match"].max(): "latest"}
        )
        reasons |= dict.fromkeys(comebacks["match"].head(1), "comeback")
    chosen = pd.DataFrame({"match": list(reasons), "reason": list(reasons.values())})
    opening = paths.loc[
        paths["step"] == 0, ["match", "prior", "held_out", "p_home", "final_margin"]
    ]
    return chosen.merge(matches[["match", *MATCH_KEY]]).merge(opening)


def charted_season(matches: pd.DataFrame, paths: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Return one team's chance through each match of one season."""
    last_winner = matches.iloc[-1]["home" if paths["final_margin"].iloc[-1] >= 0 else "away"]
    team, own = _involving(matches, settings.team or last_winner)
    own = own[own["season"] == (settings.season or own["season"].max())]
    if own.empty:
        raise UserError(
            f"study.yaml: season: {team} has no match with scores in {settings.season}."
        )
    rows = own[["match", "season", *MATCH_KEY]].merge(paths)
    at_home = rows["home"] == team
    rows = for_side(rows, at_home * 2 - 1).assign(
        team=team, opponent=rows["away"].where(at_home, rows["home"])
    )
    return rows[
        ["match", "season", "date", "team", "opponent", "step", "chance", "won", "final_margin"]
    ]


def _involving(matches: pd.DataFrame, name: str) -> tuple[str, pd.DataFrame]:
    teams = {identity(team): team for team in sorted({*matches["home"], *matches["away"]})}
    team = teams.get(identity(team_name(name)))
    if team is None:
        raise UserError(f"study.yaml: in-running: {unknown('team', name, list(teams.values()))}")
    return team, matches[(matches["home"] == team) | (matches["away"] == team)]
