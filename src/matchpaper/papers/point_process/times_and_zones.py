"""Fit the time and zone parts and the two classical models, and score them on held-out events."""

import numpy as np
import pandas as pd

from matchpaper.models.point_process import classical
from matchpaper.models.point_process.marks import MARKS, TYPES, ZONES
from matchpaper.models.point_process.times import Times, fit_times, gaps_before
from matchpaper.models.point_process.zones import fit_zones
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.point_process.paper import Settings
from matchpaper.papers.settings import League
from matchpaper.stats.by_match import means_by_match, ratios_by_match
from matchpaper.stats.hawkes import Hawkes

_RATES = ["background", "excitation", "decay", "converged"]


def fit_times_and_zones(
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    settings: Settings,
    league: League,
    remember: Remember,
    rng: np.random.Generator,
) -> Tables:
    """Return the log densities of each tested event, and the fits to the training matches.

    In `_time_zone_densities`, `time` and `zone` are the parts that the mark models share, and the
    columns `poisson_*` and `hawkes_*` are all three parts of those models. The Hawkes intensity has
    no zones, so it borrows the shared part. The first event of a sequence has NaN throughout.
    `gap_fits` has the Gamma after each mark, and `mark_frequencies` counts all matches' events.
    `time_gains` are in held-out log density an event, and `mean_gaps` follow each type of event.
    """
    resolution = float(matches["time_resolution"].max())
    is_tested = marks["match"].isin(matches.loc[matches["tested"], "match"])
    columns = ["sequence", "seconds", "zone", "mark"]
    trained, tested = marks.loc[~is_tested, columns].reset_index(drop=True), marks[is_tested]
    times = fit_times(trained, resolution, neutral=league.neutral)
    zones = fit_zones(trained, neutral=league.neutral)
    both_ways = classical.with_mirror_image(trained) if league.neutral else trained
    stored = remember(hawkes_tables, both_ways, resolution)
    hawkes = Hawkes(chances=stored["chances"].to_numpy(), **stored["rates"].to_dict("records")[0])

    parts = {"time": times.log_density(tested), "zone": zones.log_density(tested)}
    poisson = classical.fit_poisson(both_ways, resolution).log_density(tested)
    parts |= zip(("poisson_time", "poisson_zone", "poisson_mark"), poisson, strict=True)
    time, mark = hawkes.log_density(classical.sequences(tested, resolution))
    parts |= {"hawkes_time": time, "hawkes_zone": parts["zone"], "hawkes_mark": mark}

    free = len(TYPES) if league.neutral else len(MARKS)
    intensity = 3 + (free - 1) + free * (len(MARKS) - 1)
    sizes = [
        ("time", times.parameters, times.converged),
        ("zone", zones.parameters, True),
        ("poisson", ZONES * free, True),
        ("hawkes", intensity + zones.parameters, hawkes.converged),
    ]
    held = pd.DataFrame({"match": tested["match"].to_numpy(), **parts})
    return {
        "_time_zone_densities": held,
        "time_gains": means_by_match(_gains(held), held["match"], rng, settings.resamples),
        "mean_gaps": _mean_gaps(marks[~is_tested], rng, settings.resamples),
        "_time_zone_parameters": pd.DataFrame(sizes, columns=["model", "parameters", "converged"]),
        "marked_hawkes": stored["rates"],
        "gap_fits": _gap_fits(times, trained),
        "mark_frequencies": _frequencies(marks),
    }


def _gains(held: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "gamma_over_poisson": held["time"] - held["poisson_time"],
            "gamma_over_hawkes": held["time"] - held["hawkes_time"],
            "zone_over_poisson": held["zone"] - held["poisson_zone"],
        }
    )


def _mean_gaps(marks: pd.DataFrame, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    after = pd.Categorical.from_codes(np.roll(marks["mark"], 1) % len(TYPES), pd.Index(TYPES))
    gaps = pd.Series(gaps_before(marks)).groupby([marks["match"].to_numpy(), after], observed=False)
    return ratios_by_match(gaps.sum().unstack(), gaps.count().unstack(), rng, resamples)


def hawkes_tables(marks: pd.DataFrame, resolution: float) -> Tables:
    """Fit the classical marked Hawkes process, and return its `rates` and `chances`."""
    fit = classical.fit_marked_hawkes(marks, resolution)
    return {
        "rates": pd.DataFrame([{name: getattr(fit, name) for name in _RATES}]),
        "chances": pd.DataFrame(fit.chances, columns=list(MARKS)),
    }


def _gap_fits(times: Times, trained: pd.DataFrame) -> pd.DataFrame:
    followed = trained.loc[trained["sequence"].duplicated(keep="last"), "mark"]
    return pd.DataFrame(
        {
            "after": MARKS,
            "gaps": np.bincount(followed, minlength=len(MARKS)),
            "shape": times.shape,
            "rate": times.rate,
            "mean_seconds": times.shape / times.rate,
        }
    )


def _frequencies(marks: pd.DataFrame) -> pd.DataFrame:
    """Count each mark in each zone. Zones are numbered from 1, as in the study."""
    cells = np.bincount(marks["mark"] * ZONES + marks["zone"], minlength=len(MARKS) * ZONES)
    names = [f"zone_{zone + 1}" for zone in range(ZONES)]
    counts = pd.DataFrame(cells.reshape(-1, ZONES), pd.Index(MARKS, name="mark"), names)
    return counts.assign(events=counts.sum(axis=1)).reset_index()
