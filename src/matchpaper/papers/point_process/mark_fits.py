"""Fit the mark models to the training matches, and score them on the tested ones.

Each `fit_` step returns `_<group>_densities`, with a column of log probabilities for each model and
a row for each tested event, and `_<group>_fits`, with `model, parameters, converged`.
"""

import numpy as np
import pandas as pd

from matchpaper.models.point_process.design import Form
from matchpaper.models.point_process.mark_chain import fit_chains
from matchpaper.models.point_process.mark_fit import Fit
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.point_process.trainer import Trainer, as_start, group_tables, stored
from matchpaper.papers.settings import League

POOLING = (0.05, 0.1, 0.2)  # the prior standard deviations of abilities to choose from
STUDY = Form("matrix", window=5, rules=100)  # the form that the study found best
RECENCY = Form("recency", window=5, rules=50)
_VALIDATION_SHARE = 0.2
_FORM_COLUMNS = ["decay", "window", "rules", "ability_sd"]


def choose_mark_model(
    marks: pd.DataFrame, matches: pd.DataFrame, league: League, remember: Remember
) -> Tables:
    """Return `mark_choice`: each candidate's log density an event on the last training matches.

    They are fitted to the training matches before those. The best that converged is `chosen`, and
    `_chosen_start` has its parameters. With one training match, the plainest is chosen unscored.
    """
    training = matches[~matches["tested"]]
    kept = max(1, int(len(training) * (1 - _VALIDATION_SHARE)))
    split = training.assign(tested=np.arange(len(training)) >= kept)
    trainer = Trainer(marks[marks["match"].isin(split["match"])], split, league, remember)
    forms = {f"{sd}": RECENCY._replace(ability_sd=sd) for sd in (0.0, *POOLING)}
    fits = [*trainer.fit_in_turn(forms).values(), trainer.fit(STUDY)]
    table = pd.DataFrame([fit.design.form for fit in fits])[_FORM_COLUMNS].assign(
        converged=[fit.converged for fit in fits],
        log_density_per_event=[_validation_score(fit, trainer) for fit in fits],
        matches=len(training) - kept,
    )
    best = int(table["log_density_per_event"].fillna(-np.inf).argmax())
    return {
        "mark_choice": table.assign(chosen=table.index == best),
        "_chosen_start": stored(fits[best]),
    }


def fit_simple_models(
    marks: pd.DataFrame, matches: pd.DataFrame, league: League, remember: Remember
) -> Tables:
    """Fit the Markov chains (group `chain`), and scalar and vector decay (group `simple`)."""
    trainer = Trainer(marks, matches, league, remember)
    chains = fit_chains(trainer.marks, neutral=league.neutral)
    found = {name: chain.log_densities(trainer.tested) for name, chain in chains.items()}
    sizes = [(name, chain.parameters, True) for name, chain in chains.items()]
    fits = trainer.fit_in_turn({"scalar": Form("scalar"), "vector": Form("vector")})
    return group_tables("chain", found, sizes) | trainer.score("simple", fits)


def fit_matrix_models(
    marks: pd.DataFrame, matches: pd.DataFrame, league: League, remember: Remember
) -> Tables:
    """Fit the study's four matrix decays. `_study_fit` has its best, for later steps."""
    trainer = Trainer(marks, matches, league, remember)
    study = trainer.fit(STUDY)
    fewer = trainer.fit(Form("matrix", 5, 50), study.parameters)
    longer = trainer.fit(Form("matrix", 10, 100), study.parameters)
    both = trainer.fit(Form("matrix", 10, 50), fewer.parameters.combine_first(longer.parameters))
    fits = {
        f"matrix_{fit.design.form.window}_{fit.design.form.rules}": fit
        for fit in (study, fewer, both, longer)
    }
    return trainer.score("matrix", fits) | {"_study_fit": stored(study)}


def fit_recommended_model(
    marks: pd.DataFrame, matches: pd.DataFrame, tables: Tables, league: League, remember: Remember
) -> Tables:
    """Fit the chosen form as `best`, and again with covariates, no memory and no abilities."""
    trainer = Trainer(marks, matches, league, remember)
    choice = tables["mark_choice"]
    form = Form(**choice.loc[choice["chosen"], _FORM_COLUMNS].to_dict("records")[0])
    best = trainer.fit(form, as_start(tables["_chosen_start"]))
    fits = {
        "best": best,
        "best_covariates": trainer.fit(form._replace(covariates=True), best.parameters),
        "latest_only": trainer.fit(
            form._replace(decay="recency", window=1, rules=0), best.parameters
        ),
    }
    if form.ability_sd:
        fits["best_no_abilities"] = trainer.fit(form._replace(ability_sd=0), best.parameters)
    return trainer.score("recommended", fits)


def ability_form(mark_choice: pd.DataFrame) -> Form:
    """Return the study's ability model, with the amount of pooling that validated best."""
    pooled = mark_choice[mark_choice["ability_sd"] > 0]
    best = pooled["log_density_per_event"].fillna(-np.inf).idxmax()
    return STUDY._replace(ability_sd=float(pooled.loc[best, "ability_sd"]))


def _validation_score(fit: Fit, trainer: Trainer) -> float:
    if trainer.tested.empty or not fit.converged:
        return np.nan
    return float(pd.Series(fit.log_densities(trainer.tested, trainer.all_matches)).mean())
