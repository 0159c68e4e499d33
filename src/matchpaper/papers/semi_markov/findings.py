"""Every number and verdict in the semi-Markov paper's text."""

import numpy as np
import pandas as pd

from matchpaper.models.simulator.moves import BANDS, LANES
from matchpaper.papers.claims import published, replication
from matchpaper.papers.interface import Findings, Tables
from matchpaper.papers.semi_markov.columns import ALL
from matchpaper.papers.semi_markov.dependence import ZONES
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.procedure import SEQUENTIAL, fitted_times, unmixed
from matchpaper.papers.semi_markov.simulation import FOLDS, MODELS, replays
from matchpaper.papers.verdicts import direction, estimates, judged, nest
from matchpaper.papers.window import calendar_years

_STUDY_FAMILIES = ["log-normal", "log-logistic", "gamma", "Weibull"]
# Abrupt and gradual are not told apart by less than this much BIC.
_CLEAR_EVIDENCE = 2
_NO_CHANGE = 1e-4  # Rounding error in a scenario that cannot favour either side.


def findings(tables: Tables, settings: Settings) -> Findings:
    """Gather the findings. A section that had too little data is null or empty."""
    study = published("semi-markov")
    return {
        "data": _data(tables),
        "states": list(tables["transition_intervals"]["from"].unique()),
        "matrix": nest(tables["transition_intervals"], ["from", "to"]),
        "measures": nest(tables["measures"], ["state", "measure", "quantity"]),
        "widest_interval": _widest(tables["transition_intervals"]),
        "outliers": _outliers(tables["measures"]),
        "correlations": nest(tables["correlations"], ["state", "pair"]),
        "fits": _fits(tables["distribution_fits"], settings),
        "between_states": nest(tables["measure_tests"].query("by == 'state'"), ["measure"]),
        "homogeneity": _homogeneity(tables, settings),
        "change": _change(tables, settings),
        "order": nest(tables["order_tests"], ["model", "order"]),
        "previous_state": nest(
            tables["previous_state_tests"].query(f"state == '{ALL}'"), ["measure"]
        ),
        "autocorrelation": _strongest_autocorrelation(tables["autocorrelation"]),
        "memory": _memory(tables["memory_by_states"], settings),
        "instants": tables["without_instants"].iloc[0] if "without_instants" in tables else None,
        "zones": {"memory": ZONES, "along": BANDS, "across": LANES},
        "departures": _departures(tables["departures"]),
        "verdict": tables["verdict"].set_index("rule")["verdict"],
        "grounds": _grounds(tables, settings),
        "by_sample_size": nest(tables["by_sample_size"], ["test", "matches"]),
        "sample_sizes": tables["by_sample_size"].groupby("matches")["samples"].max(),
        "simulator": _simulator(tables, settings) if "simulator_check" in tables else None,
        "scenarios": _scenarios(tables) if "scenarios" in tables else [],
        "replication": replication(
            tables["replication"], study["conclusions"] | study["estimates"]
        ),
    }


def _data(tables: Tables) -> Findings:
    matches = tables["matches"]
    official = matches.dropna(subset="home_final")
    agree = (official["home_points"] == official["home_final"]) & (
        official["away_points"] == official["away_final"]
    )
    return dict(tables["gaps"].iloc[0]) | {
        "matches": len(matches),
        "seasons": sorted(matches["season"].dropna().unique()),
        "years": calendar_years(matches),
        "time_resolution": matches["time_resolution"].max(),
        "with_final_score": len(official),
        "reconciled": agree.sum(),
        "implied_restarts": matches["implied_restarts"].sum(),
        "breaches": tables["breaches"]["count"].sum(),
        "structural_zeros": (~tables["transition_intervals"]["possible"]).sum(),
    }


def _widest(moves: pd.DataFrame) -> float:
    """Return how far any transition probability's interval reaches from its estimate."""
    return float(moves[["low", "high"]].sub(moves["probability"], axis=0).abs().max().max())


def _outliers(measures: pd.DataFrame) -> Findings:
    by_state = measures.query(f"quantity == 'mean' and state != '{ALL}'").groupby("measure")
    return dict(by_state["outliers"].sum() / by_state["n"].sum())


def _fits(fits: pd.DataFrame, settings: Settings) -> Findings:
    ranked = fits.dropna(subset="rank").sort_values("rank", kind="stable")
    cell = ["state", "measure"]
    best, of_four = (
        ranked.drop_duplicates(cell),
        ranked[ranked["family"].isin(_STUDY_FAMILIES)].drop_duplicates(cell),
    )
    exponential = ranked.query("family == 'exponential'")
    return {
        "cells": len(best),
        "best": nest(best, cell),
        "best_of_four": nest(of_four, cell),
        "exponential": nest(exponential, cell),
        "winners": best["family"].value_counts(),
        "log_families_win": of_four["family"].isin(_STUDY_FAMILIES[:2]).sum(),
        "best_rejected": (best["p_value"] <= settings.alpha).sum(),
        "best_close": (best["largest_gap"] < settings.least_gap).sum(),
        "exponential_close": (exponential["largest_gap"] < settings.least_gap).sum(),
        "at_bound": fits["at_bound"].sum(),
        "failed": (~fits["converged"]).sum(),
        "tried": len(fits),
    }


def _homogeneity(tables: Tables, settings: Settings) -> Findings:
    moves = nest(tables["transition_tests"].query(f"state == '{ALL}'"), ["by", "model"])
    tested = (
        tables["measure_tests"]
        .query(f"by != 'state' and state != '{ALL}'")
        .dropna(subset="p_permutation")
    )
    return {
        by: moves[by]
        | {
            "tests": len(rows),
            "significant": (rows["p_holm"] <= settings.alpha).sum(),
            "significant_by_permutation": (rows["p_permutation_holm"] <= settings.alpha).sum(),
            "largest": rows[rows["p_holm"] <= settings.alpha].nlargest(1, "effect"),
        }
        for by, rows in tested.groupby("by")
    }


def _change(tables: Tables, settings: Settings) -> Findings | None:
    changes = tables["change_points"]
    if changes.empty or changes["smallest_p"].min() * len(changes) > settings.alpha:
        return None
    strongest: Findings = changes[changes["strongest"]].to_dict("records")[0]
    undecided = strongest["shape"] != "none" and abs(strongest["abrupt_evidence"]) < _CLEAR_EVIDENCE
    return strongest | {
        "shape": "undecided" if undecided else strongest["shape"],
        "phases": nest(tables["phases"].query(f"state == '{ALL}'"), ["phase"]),
    }


def _strongest_autocorrelation(table: pd.DataFrame) -> pd.DataFrame:
    """Return the strongest within a state by its test, as the rarest states give wild estimates."""
    within = table.query(f"scale == 'ranks' and state != '{ALL}'").dropna(
        subset=["effect", "p_holm"]
    )
    ordered = within.sort_values(["p_value", "statistic"], ascending=[True, False])
    return ordered.head(1).rename(columns={"effect": "value"})


def _memory(table: pd.DataFrame, settings: Settings) -> Findings:
    rows = table.rename(columns={"effect": "value"})
    remains = rows["p_permutation"] <= settings.alpha
    matters = remains & (rows["value"] >= settings.least_gain)
    return {
        "rows": nest(rows, ["states"]),
        "restoring": list(rows.loc[~remains, "states"]),
        "mattering": list(rows.loc[matters, "states"]),
    }


def _departures(departures: pd.DataFrame) -> Findings:
    """Return the gravest departure for each question."""
    gravest = departures.assign(
        size=departures["effect"] / departures["threshold"].clip(lower=1e-12)
    )
    gravest = gravest.sort_values(
        ["counts", "significant", "size"], ascending=False
    ).drop_duplicates("question")
    return nest(gravest.sort_index().drop(columns="size"), ["question"])


def _grounds(tables: Tables, settings: Settings) -> Findings:
    """Say what the verdict by effect size rests on, and how firmly.

    It is `narrow` if no interval lies wholly above its threshold. Learning second order costs about
    df / 2n nats, and the verdict is `provisional` if that could hide half of a gain that counts.
    """
    counted = tables["departures"].query(f"counts and question in {SEQUENTIAL}")
    timing = counted[counted["question"] != "order"].sort_values("effect", ascending=False)
    leaving = tables["transition_intervals"].groupby("from")["count"].sum()
    second = tables["order_tests"].query("model == 'saturated' and order == 2").iloc[0]
    hidden = second["df"] / (2 * second["n"]) if second["df"] else np.inf
    return {
        "order": (counted["question"] == "order").any(),
        "timing": timing,
        "timing_states": list(timing["detail"].unique()),
        "timing_share": leaving[timing["detail"].unique()].sum() / leaving.sum(),
        "narrow": len(counted) > 0 and (counted["low"] < counted["threshold"]).all(),
        "provisional": counted.empty and hidden > settings.least_gain / 2 > 0,
        "unmixed": unmixed(tables["departures"].query("counts"), fitted_times(tables)),
        "loose_mixtures": list(
            tables["departures"].query("counts and question == 'mixture'")["detail"]
        ),
        "without_timing": tables["verdict"].set_index("rule")["without_timing"],
    }


def _simulator(tables: Tables, settings: Settings) -> Findings:
    check = tables["simulator_check"]
    is_spread = check["quantity"] == "sd of margins"
    means = check[(check["model"] == MODELS[0]) & ~is_spread]
    # Where every score is worth one, their number is the total score.
    if means.loc[means["quantity"].isin(["scores", "total score"]), "real"].nunique() == 1:
        means = means[means["quantity"] != "scores"]
    spread = check[is_spread].assign(
        inside=lambda rows: rows["simulated"].between(rows["low"], rows["high"])
    )
    skill = estimates(tables["simulator_skill"].query(f"model == '{MODELS[1]}'"))
    return {
        "folds": min(FOLDS, len(tables["matches"])),
        "replays": replays(len(tables["matches"]), settings),
        "means": means,
        "largest_error": means["relative_error"].abs().max(),
        "means_inside": means["simulated"].between(means["low"], means["high"]).sum(),
        "spread": nest(spread, ["model"]),
        "skill": skill and skill | {"verdict": direction(skill["gain"])},
    }


def _scenarios(tables: Tables) -> list[Findings]:
    table = judged(tables["scenarios"], _NO_CHANGE)
    events = nest(tables["scenario_events"], ["scenario", "state"])
    return [
        {"name": name, "description": description, "changes": nest(rows, ["quantity"])}
        | {"events": events.get(name, {})}
        for (name, description), rows in table.groupby(["scenario", "description"], sort=False)
    ]
