"""The source study's model: fit it, and derive the margins that it implies."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import approx_fprime

from matchpaper.models.scoring import (
    ScoringModel,
    Side,
    fit_parameters,
    margin_distribution,
    margin_grid,
    simulate_margins,
)
from matchpaper.papers.interface import Tables
from matchpaper.papers.scoring.paper import Settings
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.beta_binomial import BetaBinomial, Likelihood
from matchpaper.stats.resample import bootstrap_weights, percentile_intervals

SIDES = ("home", "away")
GRID = range(15, 41)
_SAMPLES = 400  # from the exact distribution, whose spread is the simulation's error
_QUOTED_CELLS = ((15, 15), (25, 25), (35, 35), (40, 40), (25, 20))


def fit_shot_model(matches: pd.DataFrame, settings: Settings, rng: np.random.Generator) -> Tables:
    """Estimate the model and the margin that it implies, and test for extra-Binomial conversion."""
    matches = matches[matches["usual"]]
    tests = [
        (side, float(Likelihood(*_conversions(matches, side)).binomial_p_value())) for side in SIDES
    ]
    return {
        "shot_model": estimate_model(matches, rng, settings.resamples),
        "binomial_tests": pd.DataFrame(tests, columns=["side", "p_value"]),
    }


def exact_margin(shot_model: pd.DataFrame, settings: Settings, rng: np.random.Generator) -> Tables:
    """Compute the margin exactly, here and over the grid, and confirm it by simulation."""
    model = fitted_model(shot_model)
    exact, simulated = margin_distribution(model), simulate_margins(model, settings.games, rng)
    share = np.bincount(simulated - exact.margins[0], minlength=len(exact.margins)) / len(simulated)
    samples = rng.multinomial(settings.games, exact.mass / exact.mass.sum(), _SAMPLES)
    noise = pd.DataFrame(replace(exact, mass=row / settings.games).summary() for row in samples)
    check = {
        "exact": exact.summary(),
        "simulated": replace(exact, mass=share).summary(),
        "standard_error": noise.std(),
    }
    mass = pd.DataFrame({"margin": exact.margins, "exact": exact.mass, "simulated": share})
    return {
        "margin_distribution": mass[(mass["exact"] > 1e-12) | (mass["simulated"] > 0)],
        "simulation_check": pd.DataFrame(check).reset_index(names="quantity"),
        "margin_grid": margin_grid(model, GRID),
    }


def fitted_model(shot_model: pd.DataFrame) -> ScoringModel:
    """Rebuild the model from its table of estimates."""
    value = shot_model.set_index("quantity")["value"]
    home, away = (
        Side(
            value[f"{side}_shots"],
            BetaBinomial(value[f"{side}_conversion"], value[f"{side}_dispersion"]),
        )
        for side in SIDES
    )
    return ScoringModel(home, away, value["correlation"])


def estimate_model(matches: pd.DataFrame, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    """Return profile intervals for conversion, and bootstrap intervals for everything else."""
    weights = bootstrap_weights(len(matches), rng, resamples)
    goals = matches[["home_goals", "away_goals"]].to_numpy("int64")
    fits = fit_parameters(goals, matches[["home_shots", "away_shots"]].to_numpy("int64"), weights)
    profiles = pd.concat(_profile_intervals(matches, side) for side in SIDES)
    return pd.concat([profiles, _through(_implications, fits[0], fits[1:])], ignore_index=True)


def _profile_intervals(matches: pd.DataFrame, side: str) -> pd.DataFrame:
    likelihood = Likelihood(*_conversions(matches, side))
    fit = likelihood.fit()
    rows = [
        (f"{side}_conversion", fit.probability, *likelihood.probability_interval()),
        (f"{side}_dispersion", fit.dispersion, *likelihood.dispersion_interval()),
    ]
    return pd.DataFrame(rows, columns=["quantity", "value", "low", "high"])


def _conversions(matches: pd.DataFrame, side: str) -> np.ndarray:
    return np.asarray(matches[[f"{side}_goals", f"{side}_shots"]].to_numpy("int64").T)


def _through(
    function: Callable[[FloatArray], dict[str, float]], fitted: FloatArray, refits: FloatArray
) -> pd.DataFrame:
    """Carry bootstrap refits through the tangent of a smooth function that is costly to call."""
    at_fit = function(fitted)
    values = np.array(list(at_fit.values()))
    slopes = approx_fprime(fitted, lambda vector: list(function(vector).values()), 1e-5)
    return percentile_intervals(np.vstack([values, values + (refits - fitted) @ slopes.T]), at_fit)


def _implications(vector: FloatArray) -> dict[str, float]:
    model = ScoringModel.from_parameters(vector)
    cells = {pair: margin_distribution(model.expecting(*pair)).summary() for pair in _QUOTED_CELLS}
    return {
        "home_shots": model.home.shots,
        "away_shots": model.away.shots,
        "correlation": model.correlation,
        **margin_distribution(model).summary(),
        **{f"draw_{shots}": cells[shots, shots]["draw"] for shots in (15, 25, 35)},
        **{f"sd_{shots}": cells[shots, shots]["sd"] for shots in (15, 40)},
        "mismatch_draws": 100 * (cells[25, 20]["draw"] - cells[35, 35]["draw"]),
    }
