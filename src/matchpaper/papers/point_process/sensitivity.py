"""Refit the study's mark models in two ways that might be fairer to them."""

import pandas as pd

from matchpaper.models.point_process.design import Form
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.point_process.clustering import on_clock
from matchpaper.papers.point_process.mark_fits import STUDY
from matchpaper.papers.point_process.trainer import Trainer, as_start
from matchpaper.papers.settings import League


def refit_study_models(
    marks: pd.DataFrame, matches: pd.DataFrame, tables: Tables, league: League, remember: Remember
) -> Tables:
    """Return two groups of fits, in the tables that `mark_fits` describes.

    `restored` is the study's best model with each mark's commonest sequel exempt from the screen.
    `clock` has its scalar, vector and best matrix decays on its own shortened clock.
    """
    start = as_start(tables["_study_fit"])
    real = Trainer(marks, matches, league, remember)
    restored = {"matrix_restored": real.fit(STUDY._replace(commonest=True), start)}

    seconds = on_clock(marks, "study")["gap"].fillna(0).groupby(marks["sequence"]).cumsum()
    short = Trainer(marks.assign(seconds=seconds), matches, league, remember)
    fits = short.fit_in_turn({"scalar": Form("scalar"), "vector": Form("vector")})
    fits["matrix_5_100"] = short.fit(STUDY, start)
    return real.score("restored", restored) | short.score("clock", fits)
