"""`matchpaper forecast`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matchpaper.commands.situation import Situation, forecast_live
from matchpaper.errors import UserError
from matchpaper.models.outlook import Outlook
from matchpaper.papers.settings import unknown
from matchpaper.pipeline.folder import STAGED
from matchpaper.pipeline.plan import Plan, open_plan
from matchpaper.pipeline.publishing import publish
from matchpaper.tables.names import team_name, venue_name

Forecast = dict[str, Any]


@dataclass(frozen=True)
class Question:
    """One match or, with no teams, the coming round."""

    home: str | None = None
    away: str | None = None
    venue: str | None = None
    neutral: bool = False
    situation: Situation | None = None


def run(folder: Path, competition: str | None, question: Question, as_json: bool) -> None:
    """Print forecasts from the study's ratings, bringing them up to date first if need be."""
    if question.venue and question.neutral:
        raise UserError("Give --venue or --neutral, not both.")
    if not question.away and (
        question.home or question.venue or question.neutral or question.situation
    ):
        raise UserError("Name both teams, home first, or give neither for the coming round.")
    plan = open_plan(folder.resolve())
    models = {key: _stored(plan, key, "ratings") for key in _competitions(plan, competition)}
    if question.home:
        forecast = _one_match(models, question)
        if question.situation:
            live = _stored(plan, forecast["competition"], "live")["priors"]
            length = models[forecast["competition"]]["outlook"]["length"]
            forecast = forecast_live(forecast, question.situation, live, length)
        print(json.dumps(forecast, indent=1) if as_json else _describe(forecast))
        return
    forecasts = [
        _forecast(key, model, fixture)
        for key, model in models.items()
        for fixture in model["next_round"]
    ]
    text = "\n".join(map(_describe, forecasts)) or "The results list no fixture still to be played."
    print(json.dumps(forecasts, indent=1) if as_json else text)


def _competitions(plan: Plan, chosen: str | None) -> list[str]:
    rated = [key for key in plan.competitions if plan.stored_models(key)]
    if not rated:
        raise UserError("Forecasts need a competition with `sport: afl` and one of its papers.")
    if chosen and chosen not in rated:
        raise UserError(unknown("competition", chosen, rated))
    return [chosen] if chosen else rated


def _stored(plan: Plan, competition: str, name: str) -> dict[str, Any]:
    path = plan.results / competition / f"{name}.json"
    if path.name not in plan.stored_models(competition):
        raise UserError(
            f"A live forecast needs `scores` and the in-running paper in {competition}."
        )
    model: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
    if model.get("stamp") == (stamp := getattr(plan, name)(competition)["stamp"]):
        return model
    from matchpaper.commands.build import Request, build_targets, raise_failures

    raise_failures(build_targets(plan, {f"{STAGED}/{competition}/{path.name}": stamp}, Request()))
    publish(plan, start_site=False)
    return dict(json.loads(path.read_bytes()))


def _one_match(models: dict[str, dict[str, Any]], question: Question) -> Forecast:
    teams = {key: model["outlook"]["shot_difference"]["teams"] for key, model in models.items()}
    everyone = [team for names in teams.values() for team in names]
    home, away = (
        _find("team", team_name(str(name)), everyone) for name in (question.home, question.away)
    )
    if home == away:
        raise UserError(f"{home} cannot play itself.")
    shared = [key for key, names in teams.items() if home in names and away in names]
    if len(shared) != 1:
        raise UserError(
            f"{home} and {away} both play in {' and '.join(shared)}. Choose with --competition."
            if shared
            else f"{home} and {away} do not play in the same competition."
        )
    model = models[shared[0]]
    grounds = Outlook.from_dict(model["outlook"]).grounds
    venues = [*grounds.locations, *(venue for seen in grounds.visits.values() for venue in seen)]
    venue = _find("venue", venue_name(question.venue), venues) if question.venue else None
    match = {"home": home, "away": away, "venue": venue or grounds.usual(home)}
    return _forecast(shared[0], model, match | {"venue": None} if question.neutral else match)


def _find(what: str, name: str, known: list[str]) -> str:
    spellings = {spelling.casefold(): spelling for spelling in known}
    if name.casefold() not in spellings:
        raise UserError(unknown(what, name, sorted(spellings.values())))
    return spellings[name.casefold()]


def _forecast(competition: str, model: dict[str, Any], match: dict[str, Any]) -> Forecast:
    outlook = Outlook.from_dict(model["outlook"])
    neutral, final = match["venue"] is None, match.get("final", False)
    numbers = outlook.forecast(match["home"], match["away"], match["venue"], neutral, final)
    return {"competition": competition, **match, **numbers, "results_to": model["results_to"]}


def _describe(forecast: Forecast) -> str:
    venue = "a neutral ground" if forecast["venue"] is None else forecast["venue"]
    heading = f"{forecast.get('date', '')} {forecast['home']} v {forecast['away']}".strip()
    parts = [f"{forecast['home']} win chance {forecast['p_home']:.1%}"]
    if "expected_home_score" in forecast:
        parts.append(
            "expected score {expected_home_score:.0f} to {expected_away_score:.0f}".format(
                **forecast
            )
        )
    parts.append(
        "margin {expected_margin:+z.1f}, 90% range {margin_low:+z.0f} to "
        "{margin_high:+z.0f}".format(**forecast)
    )
    place = f" at {venue}" if venue else ""
    return f"{heading}{place} (results to {forecast['results_to']})\n  {'; '.join(parts)}"
