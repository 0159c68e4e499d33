"""What the study's ability model says about play, with intervals clustered by match."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from matchpaper.models.point_process.design import Form, design
from matchpaper.models.point_process.excitation import MarkModel, contributions
from matchpaper.models.point_process.mark_fit import Fit, clustered_root
from matchpaper.models.point_process.marks import MARKS, TYPES, ZONES
from matchpaper.models.point_process.posterior import mark_model
from matchpaper.papers.interface import Findings, Remember, Tables
from matchpaper.papers.point_process.mark_fits import ability_form
from matchpaper.papers.point_process.paper import Settings
from matchpaper.papers.point_process.sampling import sample_posterior
from matchpaper.papers.point_process.trainer import Trainer, as_start, stored
from matchpaper.papers.settings import League
from matchpaper.papers.verdicts import nest
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.by_match import FEWEST_MATCHES
from matchpaper.stats.resample import percentile_intervals

# One side's earlier event, the zone as it sees the pitch, and its later event.
MOVES = {
    "win_to_pass": ("Win", 1, "Pass_S"),
    "pass_to_pass": ("Pass_S", 1, "Pass_S"),
    "pass_to_shot": ("Pass_S", 2, "Shot"),
}
VENUES = ("home", "away")
_PASSAGE = 8
_MOST_DRAWS = 1000
_WIDEST_DECAY = 7  # the ratio of an interval's ends that is half as wide as the prior's, in logs

Interval = Callable[[Callable[[MarkModel], FloatArray]], pd.DataFrame]


def fit_ability_model(
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    tables: Tables,
    settings: Settings,
    league: League,
    remember: Remember,
    rng: np.random.Generator,
) -> Tables:
    """Fit matrix decay with abilities, score it like the other fits, and describe it.

    `background_probabilities`, `conversion_probabilities`, `sequel_shares` and `decay_rates` (a
    second) are between average teams, and `excitation_strength` is alpha. `team_abilities` has each
    team's share for some moves against an average opponent, with its rank, and `home_advantage` an
    average team's at home less away. `genealogy` has the causes of the events that led to one goal.
    All are empty if the fit did not converge or had too few matches. With `inference: nuts`, the
    model is sampled too.
    """
    trainer = Trainer(marks, matches, league, remember)
    fit = trainer.fit(ability_form(tables["mark_choice"]), as_start(tables["_study_fit"]))
    root = remember(_root, trainer.marks, trainer.matches, fit.design.form, stored(fit))["root"]
    noise = rng.standard_normal((min(settings.resamples, _MOST_DRAWS), len(fit.mode)))
    draws = fit.mode + noise @ root["value"].to_numpy().reshape(len(fit.mode), -1).T
    interval = partial(_interval, [mark_model(fit.design, at) for at in (fit.mode, *draws)])
    found = _rules(fit, interval) | _teams(fit.model, interval, league.neutral)
    found["genealogy"] = genealogy(fit.model, trainer.tested, matches)
    if not fit.converged or len(trainer.matches) < FEWEST_MATCHES:
        found = {name: table[:0] for name, table in found.items()}
    if settings.inference == "nuts":
        form = fit.design.form
        found |= sample_posterior(trainer.marks, trainer.matches, form, settings, remember, rng)
    return trainer.score("ability", {"abilities": fit}) | found


def ranked(team_abilities: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the teams' mean conversions over both venues, best first, for each move of a pass."""
    passes = team_abilities[team_abilities["move"].str.startswith("pass")]
    return {
        str(move): rows.groupby("team")["value"].mean().sort_values(ascending=False, kind="stable")
        for move, rows in passes.groupby("move")
    }


def corner_decays(decay_rates: pd.DataFrame) -> Findings:
    """Return the decay from a corner to a pass and to a shot, where the data have measured it."""
    rows = decay_rates.query("source == 'Home_Out_Corner' and zone == 2")
    rates = nest(rows[rows["high"] < _WIDEST_DECAY * rows["low"]], ["mark"])
    return {kind: rates[f"Home_{kind}"] for kind in ("Pass_S", "Shot") if f"Home_{kind}" in rates}


def sequels(model: MarkModel) -> FloatArray:
    """Return each sequel's share of the excitation after one second, as [source, zone, mark].

    Gamma itself can mislead: a rule that fades at once takes much of its row, and excites nothing.
    """
    left = model.conversion * np.exp(-model.decay)
    return np.asarray(left / left.sum(axis=2, keepdims=True).clip(np.finfo(float).tiny))


def conversions(model: MarkModel, *, by_team: bool) -> FloatArray:
    """Return `sequels` [move, venue, team] against an average opponent, or NaN without a rule.

    Without `by_team`, the one team is an average one.
    """
    found, shares = [], sequels(model)
    for earlier, zone, later in MOVES.values():
        for side, tilts in enumerate((model.at_home, model.away)):
            source, mark = (TYPES.index(kind) + side * len(TYPES) for kind in (earlier, later))
            row = shares[source, ZONES - 1 - zone if side else zone]
            tilted = row * np.exp(tilts if by_team else np.zeros((1, len(MARKS))))
            found.append(tilted[:, mark] / (tilted.sum(axis=1) if row[mark] else np.nan))
    return np.reshape(found, (len(MOVES), len(VENUES), -1))


def genealogy(model: MarkModel, marks: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """Return the chance of each cause of the events up to the first goal, or else the last event.

    `lag` counts back to the earlier event, and is 0 for the background.
    """
    is_goal = (marks["mark"] % len(TYPES) == TYPES.index("Goal")).to_numpy()
    so_far = marks[: is_goal.argmax() + 1] if is_goal.any() else marks
    half = so_far[so_far["sequence"] == so_far["sequence"].iloc[-1]]
    match = matches.set_index("match").loc[half["match"].iloc[0]]
    excitation = model.excitation(match["home"], match["away"])
    mark, zone, seconds = (half[name].to_numpy() for name in ("mark", "zone", "seconds"))
    rows = []
    for event, i in enumerate(range(len(half))[-_PASSAGE:], start=1):
        terms = contributions(model, excitation, mark[:i], seconds[i] - seconds[:i], zone[i])
        shares = terms[:, mark[i]] / terms[:, mark[i]].sum()
        rows += [(event, MARKS[mark[i]], seconds[i], *cause) for cause in enumerate(shares)]
    table = pd.DataFrame(rows, columns=["event", "mark", "seconds", "lag", "chance"])
    return table.assign(**match[["date", "home", "away"]])


def _root(marks: pd.DataFrame, matches: pd.DataFrame, form: Form, mode: pd.DataFrame) -> Tables:
    fit = Fit(design(marks, matches, form), mode["value"].to_numpy(), converged=True)
    return {"root": pd.DataFrame({"value": clustered_root(fit, marks, matches).ravel()})}


def _interval(models: list[MarkModel], quantity: Callable[[MarkModel], FloatArray]) -> pd.DataFrame:
    """Return `value, low, high` from the mode, which comes first, and the draws."""
    return percentile_intervals(np.array([np.ravel(quantity(model)) for model in models]))


def _rules(fit: Fit, interval: Interval) -> Tables:
    plan, names = fit.design, np.array(MARKS)
    cells = tuple(part[plan.source < len(MARKS)] for part in (plan.source, plan.zone, plan.mark))
    rules = pd.DataFrame({"source": names[cells[0]], "zone": cells[1], "mark": names[cells[2]]})
    return {
        "background_probabilities": _grid(zone=range(ZONES), mark=MARKS).join(
            interval(lambda model: model.background)
        ),
        "conversion_probabilities": rules.join(interval(lambda model: model.conversion[cells])),
        "sequel_shares": rules.join(interval(lambda model: sequels(model)[cells])),
        "decay_rates": rules.join(interval(lambda model: model.decay[cells])),
        "excitation_strength": interval(lambda model: np.log(model.strength.max())),
    }


def _teams(mode: MarkModel, interval: Interval, neutral: bool) -> Tables:
    teams = _grid(move=MOVES, venue=VENUES, team=mode.teams)
    teams = teams.join(interval(lambda model: conversions(model, by_team=True))).dropna()
    teams["rank"] = (
        teams.groupby(["move", "venue"])["value"].rank("min", ascending=False).astype(int)
    )
    gaps = interval(lambda model: -np.diff(conversions(model, by_team=False), axis=1))
    at_home, away = conversions(mode, by_team=True).swapaxes(0, 1)
    advantage = _grid(move=MOVES).join(gaps).assign(better_at_home=(at_home > away).sum(axis=1))
    return {
        "team_abilities": teams,
        "home_advantage": advantage[:0] if neutral else advantage.dropna(),
    }


def _grid(**levels: Iterable[object]) -> pd.DataFrame:
    return pd.DataFrame(product(*levels.values()), columns=list(levels))
