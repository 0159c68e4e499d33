"""The seven-step procedure of Haccou and Meelis, as a computed verdict."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import ALL
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.stats.significance import holm

_MIXTURES = ["exponential mixture", "gamma mixture"]
TIMING = ["previous state", "autocorrelation"]
SEQUENTIAL = ["order", *TIMING]
_COLUMNS = ["question", "detail", "p_value", "effect", "threshold", "low", "high"]


def decide(tables: Tables, settings: Settings) -> Tables:
    """Return `departures` from a Markov chain, and the `verdict` by each of two rules.

    A departure is `significant`, and `counts` if its effect also reaches its threshold.
    `without_timing` is the verdict if, as in the study, only the order of states shows memory.
    """
    times = fitted_times(tables)
    parts = [
        *_inhomogeneity(tables, settings),
        *_memory(tables, settings),
        *_misfits(times, settings),
    ]
    departures = pd.concat((part.reindex(columns=_COLUMNS) for part in parts), ignore_index=True)
    departures = departures.astype(dict.fromkeys(_COLUMNS[2:], float)).dropna(subset="p_value")
    significant = departures["p_value"] <= settings.alpha
    counts = significant & (departures["effect"] >= departures["threshold"])
    verdicts = [
        (rule, _verdict(found, times), _verdict(found[~found["question"].isin(TIMING)], times))
        for rule, found in {
            "effect size": departures[counts],
            "significance": departures[significant],
        }.items()
    ]
    return {
        "departures": departures.assign(significant=significant, counts=counts),
        "verdict": pd.DataFrame(verdicts, columns=["rule", "verdict", "without_timing"]),
    }


def fitted_times(tables: Tables) -> pd.DataFrame:
    """Return the fits to each state's times that could be tested."""
    return tables["distribution_fits"].query("measure == 'time'").dropna(subset="p_value")


def unmixed(departures: pd.DataFrame, times: pd.DataFrame) -> list[str]:
    """Return the states whose times are neither exponential nor best described by a mixture."""
    # A gamma mixture can imitate almost any one hump, so it must also beat every single family.
    parameters = times["aic"] / 2 + times["log_likelihood"]
    bic = parameters * np.log(times["n"]) - 2 * times["log_likelihood"]
    best = times.loc[bic.groupby(times["state"]).idxmin()]
    mixed = set(best.loc[best["family"].isin(_MIXTURES), "state"])
    mixed -= set(departures.loc[departures["question"] == "mixture", "detail"])
    return sorted(set(departures.loc[departures["question"] == "exponential", "detail"]) - mixed)


def bonferroni_bootstrap(p_values: pd.Series, settings: Settings) -> pd.Series:
    """Adjust for several fits. One worse than every resample is significant however many."""
    adjusted = (p_values * len(p_values)).clip(upper=1)
    least = p_values <= 1 / (settings.fit_resamples + 1)
    return adjusted.mask(least, adjusted.clip(upper=settings.alpha))


def _inhomogeneity(tables: Tables, settings: Settings) -> Iterator[pd.DataFrame]:
    gain, share = settings.least_gain, settings.least_epsilon_squared
    moves = tables["transition_tests"].query(f"model == 'saturated' and state == '{ALL}'")
    question = "transitions by " + moves["by"]
    yield moves.assign(
        question=question, detail=ALL, p_value=moves["p_permutation"], threshold=gain
    )

    times = tables["measure_tests"].query(
        f"by != 'state' and state != '{ALL}' and measure == 'time'"
    )
    adjusted = times.groupby("by")["p_permutation"].transform(lambda p: holm(p.to_numpy()))
    question = "time by " + times["by"]
    yield times.assign(question=question, detail=times["state"], p_value=adjusted, threshold=share)

    changes = tables["change_points"]
    least = np.where(changes["target"] == "time", share, gain)
    yield changes.assign(
        question="change point",
        detail=changes["target"],
        p_value=changes["p_holm"],
        threshold=least,
    )


def _memory(tables: Tables, settings: Settings) -> Iterator[pd.DataFrame]:
    """Pooled tests of time are left out: they reject merely because states alternate."""
    order = tables["order_tests"].query("model == 'saturated'")
    yield order.assign(
        question="order",
        detail=order["order"].astype(str),
        p_value=holm(order["p_permutation"].to_numpy()),
        threshold=settings.least_gain,
    )
    serial = tables["autocorrelation"].query("scale == 'ranks'").drop(columns=["low", "high"])
    tests = tables["previous_state_tests"], serial.assign(effect=serial["effect"] ** 2)
    for question, table in zip(TIMING, tests, strict=True):
        times = table.query(f"measure == 'time' and state != '{ALL}'")
        yield times.assign(
            question=question,
            detail=times["state"],
            p_value=times["p_holm"],
            threshold=settings.least_epsilon_squared,
        )


def _misfits(times: pd.DataFrame, settings: Settings) -> Iterator[pd.DataFrame]:
    """Test each state's times against the exponential, and against its better mixture."""
    mixtures = times[times["family"].isin(_MIXTURES)].sort_values("anderson_darling")
    exponentials = times[times["family"] == "exponential"]
    for name, fits in {
        "exponential": exponentials,
        "mixture": mixtures.drop_duplicates("state"),
    }.items():
        yield fits.assign(
            question=name,
            detail=fits["state"],
            p_value=bonferroni_bootstrap(fits["p_value"], settings),
            effect=fits["largest_gap"],
            threshold=settings.least_gap,
        )


def _verdict(departures: pd.DataFrame, times: pd.DataFrame) -> str:
    if departures["question"].isin(SEQUENTIAL).any():
        return "higher order"
    if times.empty:
        return "undecided"
    if not (departures["question"] == "exponential").any():
        return "Markov"
    return "semi-Markov" if unmixed(departures, times) else "subdivided"
