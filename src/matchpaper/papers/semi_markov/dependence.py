"""Whether what happens next, and how long it takes, depends on more than the present state."""

from functools import reduce

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import (
    Sample,
    clusters,
    codes,
    measure_samples,
    previous_states,
)
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.autocorrelation import autocorrelation_test, lag_sums
from matchpaper.stats.clustered import Resamples
from matchpaper.stats.markov import held_out_losses, lagged
from matchpaper.stats.multinomial import additive_test, fixed_margins_p, saturated_test
from matchpaper.stats.ranks import compare_scores, rank_scores
from matchpaper.stats.resample import ratio_intervals
from matchpaper.stats.significance import enough_draws, holm
from matchpaper.stats.tabulate import combine, tabulate

LAGS = range(1, 6)
ZONES = 5
_NO_GAIN = {"effect": np.nan, "low": np.nan, "high": np.nan}


def check_dependence(
    transitions: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Test for memory. Each table is described by the function of the same name."""
    samples = measure_samples(transitions)
    draws = enough_draws(settings.resamples, 2, settings.alpha)
    return {
        "order_tests": order_tests(transitions, rng, draws),
        "previous_state_tests": previous_state_tests(transitions, samples, rng, settings.resamples),
        "autocorrelation": autocorrelation(transitions, samples, rng, settings.resamples),
    }


def restore_markov(
    transitions: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Repeat the second-order test with richer states, always predicting the next plain state.

    `memory_by_states` has a row for each kind of `states`: plain, team, zone and both. Beside the
    columns of a saturated order test, it has the number of states seen (`size`), their held-out
    `log_loss` without memory, and `rich_effect`, the gain if the previous state is enriched too.
    """
    state, following, sequence = (
        codes(transitions, c) for c in ("state", "next_state", "sequence")
    )
    previous = previous_states(transitions)
    kept = previous >= 0
    units, rows = clusters(transitions)[kept], []
    for name, detail in _details(transitions).items():
        rich = combine(state, detail)
        history = [state, rich, previous, lagged(rich, sequence, 1)]
        losses = held_out_losses([part[kept] for part in history], following[kept], units)
        counts = tabulate([rich[kept], previous[kept], following[kept]])
        rows.append(
            {"states": name, "size": rich.max() + 1, "log_loss": _mean(losses[2])}
            | _saturated(counts, rng, enough_draws(settings.resamples, 1, settings.alpha))
            | mean_gain(losses[2] - losses[3], units, rng, settings.resamples)
            | {"rich_effect": _mean(losses[2] - losses[4])}
        )
    return {"memory_by_states": pd.DataFrame(rows)}


def order_tests(
    transitions: pd.DataFrame, rng: np.random.Generator, resamples: int, highest: int = 3
) -> pd.DataFrame:
    """Test each `order` against the one below, on the rows that have so long a history.

    The saturated `model` is the G test, at orders 2 and up. Its chi-squared `p_value` is poor in
    sparse tables, so prefer `p_permutation`, which needs `resamples`. The additive model is the
    study's: at order 1 it tests the last state given the previous one, and at order 2 the reverse.
    Whatever the model, `effect`, `low` and `high` give that order's gain in held-out log loss over
    the one below, in nats a transition.
    """
    state, following = codes(transitions, "state"), codes(transitions, "next_state")
    history = np.array([state, *(previous_states(transitions, lag) for lag in range(1, highest))])
    units, rows = clusters(transitions), []
    for order in range(2, highest + 1):
        kept = history[order - 1] >= 0
        past = list(history[:order, kept])
        gains = -np.diff(held_out_losses(past, following[kept], units[kept]), axis=0)
        gain = mean_gain(gains[-1], units[kept], rng, resamples)
        counts = tabulate([reduce(combine, past[:-1]), past[-1], following[kept]])
        if order == 2:
            last = additive_test(counts.swapaxes(0, 1))._asdict()
            last |= mean_gain(gains[0], units[kept], rng, resamples)
            rows.append({"order": 1, "model": "additive"} | last)
            rows.append({"order": 2, "model": "additive"} | additive_test(counts)._asdict() | gain)
        test = _saturated(counts, rng, resamples)
        rows.append({"order": order, "model": "saturated"} | test | gain)
    return pd.DataFrame(rows)


def previous_state_tests(
    transitions: pd.DataFrame, samples: list[Sample], rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Test each `measure` on the previous state by Kruskal-Wallis, within each present `state`.

    The study's pooled test is state "all". It rejects even for semi-Markov play, because the
    previous state predicts the present one. `p_holm` adjusts over the table, and `low` and `high`
    bound the `effect` by resampling whole matches.
    """
    previous, units = previous_states(transitions), clusters(transitions)
    draws, tests = Resamples(units, rng, resamples), []
    for measure, state, rows, values, _ in samples:
        known = (previous[rows] >= 0) & ~np.isnan(values)
        scores, groups = rank_scores(values[known]), previous[rows[known]]
        test, low, high = compare_scores(scores, groups), np.nan, np.nan
        if test.df and units.any():
            low, high = draws.epsilon_squared(scores, groups, units[rows[known]]).iloc[0, 2:]
        tests.append(
            {"measure": measure, "state": state, **test._asdict(), "low": low, "high": high}
        )
    return pd.DataFrame(tests).assign(p_holm=lambda table: holm(table["p_value"].to_numpy()))


def autocorrelation(
    transitions: pd.DataFrame, samples: list[Sample], rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Correlate each `measure` with itself `lag` visits to the `state` later, in one sequence.

    `scale` is values or ranks. `effect`, `low` and `high` give the correlation within matches, and
    `p_holm` adjusts within each scale. `pooled` and `p_pooled` are the study's version, which
    mistakes differences between matches for memory. In state "all", semi-Markov play is
    correlated merely because states alternate.
    """
    sequence, units = codes(transitions, "sequence"), clusters(transitions)
    size, tests, sums = int(units.max(initial=0)) + 1, [], []
    for measure, state, rows, values, scores in samples:
        for scale, series in {"values": values, "ranks": scores}.items():
            within = lag_sums(series, sequence[rows], units[rows], LAGS, size)
            pooled = lag_sums(series, sequence[rows], np.zeros_like(rows), LAGS, 1)
            sums += within
            tests += [
                {"measure": measure, "state": state, "scale": scale, "lag": lag}
                | autocorrelation_test(ours)._asdict()
                | {"pooled": study.effect, "p_pooled": study.p_value}
                for lag, ours, study in zip(
                    LAGS, within, map(autocorrelation_test, pooled), strict=True
                )
            ]
    table = pd.DataFrame(tests)
    table["p_holm"] = table.groupby("scale")["p_value"].transform(lambda p: holm(p.to_numpy()))
    products = pd.DataFrame(np.transpose([lag.products * (lag.scale > 0) for lag in sums]))
    scales = pd.DataFrame(np.transpose([lag.scale for lag in sums]))
    intervals = ratio_intervals(products, scales, rng, resamples)[["low", "high"]]
    return table.join(intervals[table["effect"].notna() & (size > 1)])


def mean_gain(
    gains: FloatArray, units: IntArray, rng: np.random.Generator, resamples: int
) -> dict[str, float]:
    """Return the mean gain as `effect`, with `low` and `high` from resampling whole units."""
    if np.isnan(gains).all():
        return _NO_GAIN
    sums, sizes = (pd.DataFrame(tabulate([units], weights)) for weights in (gains, None))
    _, effect, low, high = ratio_intervals(sums, sizes, rng, resamples).iloc[0]
    return {"effect": effect, "low": low, "high": high}


def _saturated(counts: FloatArray, rng: np.random.Generator, resamples: int) -> dict[str, float]:
    test = saturated_test(counts)
    exact = fixed_margins_p(counts, rng, resamples) if test.df and resamples else np.nan
    return test._asdict() | {"p_permutation": exact}


def _details(transitions: pd.DataFrame) -> dict[str, IntArray]:
    """Code what richer states know. Without positions there are no zones."""
    side, x = transitions["side"].to_numpy(np.int64), transitions["x"].to_numpy(float)
    acting = transitions["side"].where(side != 0)
    sequence = transitions["sequence"]
    last = acting.groupby(sequence).ffill().groupby(sequence).shift().fillna(0).to_numpy(np.int64)
    # Who has the ball, and whether the last side to have it was the same one.
    details = {"plain": np.zeros_like(side), "team": combine(side + 1, side * last + 1)}
    if np.isnan(x).all():
        return details
    # An umpire attacks neither end, so only the distance from the centre counts.
    forward = np.where(side == 0, np.abs(x), side * x)
    edges = np.nanquantile(np.abs(x), 0.999) * np.linspace(-1, 1, ZONES + 1)[1:-1]
    zone = np.where(np.isnan(x), ZONES, np.searchsorted(edges, forward))
    return details | {"zone": zone, "both": combine(details["team"], zone)}


def _mean(values: FloatArray) -> float:
    return float(values.mean()) if len(values) else np.nan
