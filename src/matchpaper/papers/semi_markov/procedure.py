"""The seven-step procedure of Haccou and Meelis, as a computed verdict."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import ALL
from matchpaper.papers.semi_markov.paper import Settings

_MIXTURES = ["exponential mixture", "gamma mixture"]
_SEQUENTIAL = ["order", "previous state", "autocorrelation"]


def decide(tables: Tables, settings: Settings) -> Tables:
    """Return `departures` from a Markov chain, and the `verdict` by each of two rules.

    A departure is `significant`, and `counts` if its effect also reaches its threshold.
    """
    times = tables["distribution_fits"].query("measure == 'time'").dropna(subset="p_value")
    departures = pd.concat(
        [*_inhomogeneity(tables, settings), *_memory(tables, settings), _misfits(times, settings)],
        ignore_index=True,
    ).dropna(subset="p_value")
    departures["significant"] = departures["p_value"] <= settings.alpha
    departures["counts"] = departures["significant"] & (
        departures["effect"] >= departures["threshold"]
    )
    verdicts = [
        (rule, _verdict(departures[departures[column]], times))
        for rule, column in (("effect size", "counts"), ("significance", "significant"))
    ]
    return {
        "departures": departures,
        "verdict": pd.DataFrame(verdicts, columns=["rule", "verdict"]),
    }


def bonferroni_bootstrap(p_values: pd.Series, settings: Settings) -> pd.Series:
    """Adjust for several fits. One worse than every resample is significant however many."""
    adjusted = (p_values * len(p_values)).clip(upper=1)
    least = p_values <= 1 / (settings.fit_resamples + 1)
    return adjusted.mask(least, adjusted.clip(upper=settings.alpha))


def _rows(
    question: str | pd.Series,
    detail: pd.Series,
    p_value: pd.Series,
    effect: pd.Series,
    threshold: float | np.ndarray,
) -> pd.DataFrame:
    columns = {"detail": detail, "p_value": p_value, "effect": effect, "threshold": threshold}
    return pd.DataFrame({"question": question} | columns).astype(
        {"p_value": float, "effect": float}
    )


def _inhomogeneity(tables: Tables, settings: Settings) -> list[pd.DataFrame]:
    moves = tables["transition_tests"].query(f"model == 'saturated' and state == '{ALL}'")
    times = tables["measure_tests"].query(
        f"by != 'state' and state != '{ALL}' and measure == 'time'"
    )
    changes = tables["change_points"]
    adjusted = (times["p_permutation"] * times.groupby("by")["state"].transform("size")).clip(
        upper=1
    )
    least = np.where(
        changes["target"] == "time", settings.least_epsilon_squared, settings.least_gain
    )
    return [
        _rows(
            "transitions by " + moves["by"],
            moves["state"],
            moves["p_permutation"],
            moves["effect"],
            settings.least_gain,
        ),
        _rows(
            "time by " + times["by"],
            times["state"],
            adjusted,
            times["effect"],
            settings.least_epsilon_squared,
        ),
        _rows("change point", changes["target"], changes["p_holm"], changes["effect"], least),
    ]


def _memory(tables: Tables, settings: Settings) -> list[pd.DataFrame]:
    """Pooled tests of time are left out: they reject merely because states alternate."""
    order = tables["order_tests"].query("model == 'saturated'")
    previous = tables["previous_state_tests"].query(f"measure == 'time' and state != '{ALL}'")
    serial = tables["autocorrelation"].query(
        f"measure == 'time' and state != '{ALL}' and scale == 'ranks'"
    )
    least = settings.least_epsilon_squared
    return [
        _rows(
            "order",
            order["order"].astype(str),
            (len(order) * order["p_permutation"]).clip(upper=1),
            order["effect"],
            settings.least_gain,
        ),
        _rows("previous state", previous["state"], previous["p_holm"], previous["effect"], least),
        _rows("autocorrelation", serial["state"], serial["p_holm"], serial["effect"] ** 2, least),
    ]


def _misfits(times: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Test each state's times against the exponential, and against its better mixture."""
    mixtures = (
        times[times["family"].isin(_MIXTURES)]
        .sort_values("anderson_darling")
        .drop_duplicates("state")
    )
    fits = {"exponential": times[times["family"] == "exponential"], "mixture": mixtures}
    return pd.concat(
        _rows(
            name,
            rows["state"],
            bonferroni_bootstrap(rows["p_value"], settings),
            rows["largest_gap"],
            settings.least_gap,
        )
        for name, rows in fits.items()
    )


def _verdict(departures: pd.DataFrame, times: pd.DataFrame) -> str:
    if departures["question"].isin(_SEQUENTIAL).any():
        return "higher order"
    if times.empty:
        return "undecided"
    unexplained = set(departures.loc[departures["question"] == "exponential", "detail"])
    if not unexplained:
        return "Markov"
    # A gamma mixture can imitate almost any one hump, so it must also beat every single family.
    parameters = times["aic"] / 2 + times["log_likelihood"]
    bic = parameters * np.log(times["n"]) - 2 * times["log_likelihood"]
    best = times.loc[bic.groupby(times["state"]).idxmin()]
    mixed = set(best.loc[best["family"].isin(_MIXTURES), "state"])
    mixed -= set(departures.loc[departures["question"] == "mixture", "detail"])
    return "subdivided" if unexplained <= mixed else "semi-Markov"
