"""Fit mark models to the training matches, and pass fits between steps as tables."""

import pandas as pd

from matchpaper.models.point_process.design import Design, Form, design
from matchpaper.models.point_process.mark_fit import Fit, fit_marks
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.settings import League
from matchpaper.stats.arrays import FloatArray

_MODEL_COLUMNS = ["match", "sequence", "seconds", "zone", "mark", "lead", "subs", "reds"]


class Trainer:
    """Fits forms to the matches that are not `tested`, and remembers the fits between builds."""

    def __init__(
        self, marks: pd.DataFrame, matches: pd.DataFrame, league: League, remember: Remember
    ) -> None:
        self.all_matches, self.neutral, self._remember = matches, league.neutral, remember
        self.matches = matches.loc[~matches["tested"], ["match", "home", "away"]]
        is_trained = marks["match"].isin(self.matches["match"])
        self.marks, self.tested = (
            marks.loc[rows, _MODEL_COLUMNS] for rows in (is_trained, ~is_trained)
        )
        # The rows are hashed once, and not again for every fit that is remembered.
        hashes = pd.util.hash_pandas_object(self.marks.reset_index(drop=True))
        self._digests = hashes.groupby(self.marks["match"].to_numpy()).sum().to_frame("digest")

    def fit(self, form: Form, start: pd.Series | None = None) -> Fit:
        """Return the fit of `form`, searching from the `parameters` of another if given."""
        plan = self._design(form)

        def search(*_: object) -> Tables:  # its arguments only identify the fit
            return {"fit": stored(fit_marks(plan, self.marks, self.matches, start))}

        given = None if start is None else start.reset_index()
        return _fit(
            plan, self._remember(search, self._digests, self.matches, plan.form, given)["fit"]
        )

    def restore(self, form: Form, table: pd.DataFrame) -> Fit:
        """Return the fit of `form` that another step `stored`."""
        return _fit(self._design(form), table)

    def fit_in_turn(self, forms: dict[str, Form], start: pd.Series | None = None) -> dict[str, Fit]:
        """Fit similar forms, each from where the last ended."""
        fits = {}
        for name, form in forms.items():
            fits[name] = self.fit(form, start)
            start = fits[name].parameters
        return fits

    def score(self, group: str, fits: dict[str, Fit]) -> Tables:
        """Return a group's two tables."""
        found = {
            name: fit.log_densities(self.tested, self.all_matches) for name, fit in fits.items()
        }
        return group_tables(
            group, found, [(name, len(f.mode), f.converged) for name, f in fits.items()]
        )

    def _design(self, form: Form) -> Design:
        return design(self.marks, self.matches, form._replace(neutral=self.neutral))


def stored(fit: Fit) -> pd.DataFrame:
    """Return a fit as a table, with `block, key, value, converged`."""
    return fit.parameters.reset_index().assign(converged=fit.converged)


def as_start(table: pd.DataFrame) -> pd.Series:
    """Return the parameters that a step stored."""
    return table.set_index(["block", "key"])["value"]


def _fit(plan: Design, table: pd.DataFrame) -> Fit:
    return Fit(plan, table["value"].to_numpy(), bool(table["converged"].all()))


def group_tables(
    group: str, found: dict[str, FloatArray], sizes: list[tuple[str, int, bool]]
) -> Tables:
    """Return the log densities `found` by model, and each one's name, size and convergence."""
    return {
        f"_{group}_densities": pd.DataFrame(found),
        f"_{group}_fits": pd.DataFrame(sizes, columns=["model", "parameters", "converged"]),
    }
