"""Every number and verdict in the point-process paper's text."""

import numpy as np
import pandas as pd

from matchpaper.models.point_process import mark_chain, renewal
from matchpaper.models.point_process.intervals import SIDES
from matchpaper.models.point_process.marks import TYPES
from matchpaper.models.point_process.times import gaps_before
from matchpaper.papers.claims import published, replication
from matchpaper.papers.interface import Findings, Tables
from matchpaper.papers.point_process import marking
from matchpaper.papers.point_process.abilities import MOVES, corner_decays, ranked
from matchpaper.papers.point_process.clustering import CLOCKS, QUOTED_LAGS
from matchpaper.papers.point_process.comparison import BASELINE
from matchpaper.papers.point_process.paper import Settings
from matchpaper.papers.point_process.shot_scores import NAMES, charted
from matchpaper.papers.verdicts import calibration_verdict, estimates, judged, nest
from matchpaper.papers.window import calendar_years
from matchpaper.stats.by_match import FEWEST_MATCHES

_NEGLIGIBLE_SECONDS = 0.5  # of K(t) - 2t
_LEADING_RULES = 10


def findings(tables: Tables, settings: Settings) -> Findings:
    """Gather what the text says of times, marks and shots."""
    matches = tables["matches"]
    return {
        "matches": len(matches),
        "years": calendar_years(matches),
        "fewest_matches": FEWEST_MATCHES,
        "test_from": matches.loc[matches["tested"], "date"].min(),
        "timing": _timing(tables, settings),
        "marks": _comparison(tables) | _ability_model(tables),
        "shots": _shots(tables, settings),
        "replication": replication(tables["replication"], published("point-process")["claims"]),
    }


def _timing(tables: Tables, settings: Settings) -> Findings:
    marks, matches = tables["marks"], tables["matches"]
    resolution, gaps = matches["time_resolution"].max(), gaps_before(marks)
    return {
        "events": len(marks),
        "types": _types(tables),
        "resolution": resolution,
        "zero_gaps": (gaps[~np.isnan(gaps)] < resolution / 2).mean(),
        "inferred_outs": (marks["recorded"] > marks["seconds"]).any(),
        "out": {"seconds": marking.OUT_SECONDS, "speed": marking.OUT_METRES_A_SECOND},
        "default_split": settings.test_from is None,
        "trained": (~matches["tested"]).sum(),
        "tested": matches["tested"].sum(),
        "lags": QUOTED_LAGS,
        "negligible": _NEGLIGIBLE_SECONDS,
        "clocks": {clock: _clock(tables, clock) for clock in CLOCKS},
        "gains": nest(judged(tables["time_gains"]), ["quantity"]),
        "hawkes": tables["marked_hawkes"].to_dict("records")[0],
        "times_converged": tables["_time_zone_parameters"].set_index("model")["converged"]["time"],
    }


def _types(tables: Tables) -> list[Findings]:
    counts = tables["mark_frequencies"].set_index("mark")
    shapes = tables["gap_fits"].query("gaps > 0").set_index("after")["shape"]
    gaps = estimates(tables["mean_gaps"])
    return [
        {
            "name": kind,
            "home": counts.loc[f"Home_{kind}"].to_dict(),
            "away": counts.loc[f"Away_{kind}"].to_dict(),
            "gap": gaps[kind],
            "shapes": [shapes.get(f"{side}_{kind}", np.nan) for side in ("Home", "Away")],
        }
        for kind in TYPES
    ]


def _clock(tables: Tables, clock: str) -> Findings:
    fits: Findings = nest(tables["clustering"], ["clock", "quantity"])[clock]
    at = nest(judged(tables["ripley_k"], _NEGLIGIBLE_SECONDS), ["clock", "lag_seconds"])[clock]
    return fits | {name: at[lag] for name, lag in QUOTED_LAGS.items()}


def _comparison(tables: Tables) -> Findings:
    fits, choice = tables["model_fits"], tables["mark_choice"]
    parts = tables["model_parts"].pivot(
        index="model", columns="part", values="log_density_per_event"
    )
    models = tables["models"].join(parts, on="model").sort_values("log_density_per_event")
    gains = estimates(tables["model_gains"])
    return {
        "models": [row | {"gain": gains.get(row["model"])} for row in models.to_dict("records")],
        "baseline": BASELINE,
        "gap_bins": len(mark_chain.GAP_EDGES) + 1,
        "unconverged": list(fits.loc[~fits["converged"], "model"]),
        "contrasts": nest(judged(tables["model_contrasts"]), ["quantity"]),
        "on_clock": nest(judged(tables["clock_contrasts"]), ["quantity"]),
        "constructed": estimates(tables["constructed_gaps"]),
        "chosen": choice[choice["chosen"]].to_dict("records")[0],
        "pooling": list(choice.loc[choice["ability_sd"] > 0, "ability_sd"]),
    }


def _ability_model(tables: Tables) -> Findings:
    abilities, background = tables["team_abilities"], tables["background_probabilities"]
    sampled = tables["nuts_summary"].to_dict("records")[0] if "nuts_summary" in tables else None
    strength = tables["excitation_strength"].eval("weight = exp(value)")
    return {
        "strength": next(iter(strength.to_dict("records")), None),
        "background": background.query("zone == 1").nlargest(2, "value").to_dict("records"),
        "rules": _leading_rules(tables),
        "corner": corner_decays(tables["decay_rates"]),
        "home": nest(judged(tables["home_advantage"]), ["move"]),
        "screened_out": [move for move in MOVES if move not in set(abilities["move"])],
        "teams": abilities["team"].nunique(),
        "rankings": {move: means.reset_index() for move, means in ranked(abilities).items()},
        "passage": _passage(tables["genealogy"]),
        "nuts": sampled,
    }


def _leading_rules(tables: Tables) -> list[Findings]:
    """Return the home side's rules in its attacking third whose decay is best measured."""
    keys = ["source", "zone", "mark"]
    rules = tables["sequel_shares"].join(
        tables["decay_rates"].set_index(keys).add_prefix("decay_"), on=keys
    )
    own = rules[rules["source"].str.startswith("Home") & (rules["zone"] == 2)]
    spread = np.log(own["decay_high"] / own["decay_low"])
    leading = own.loc[spread.nsmallest(_LEADING_RULES).index].sort_values(
        ["source", "value"], ascending=[True, False]
    )
    return [
        row | {"decay": {part: row[f"decay_{part}"] for part in ("value", "low", "high")}}
        for row in leading.to_dict("records")
    ]


def _passage(genealogy: pd.DataFrame) -> Findings | None:
    if genealogy.empty:
        return None
    last = genealogy[genealogy["event"] == genealogy["event"].max()]
    causes = {
        "background": last["lag"] == 0,
        "latest": last["lag"] == 1,
        "earlier": last["lag"] > 1,
    }
    shares = {cause: last.loc[rows, "chance"].sum() for cause, rows in causes.items()}
    return shares | dict(last.iloc[0][["date", "home", "away", "mark"]])


def _shots(tables: Tables, settings: Settings) -> Findings:
    """Return the scores as `[model][less][side][quantity]`, the calibration and the counts."""
    scores = judged(tables["shot_scores"])
    lines = nest(tables["shot_calibration_line"], ["model", "quantity"])
    best = tables["_shot_forecasts"].query("model == 'best'")
    tenths = tables["shot_calibration"].query("model == 'best'")
    return {
        "names": {model: name for model, name in NAMES.items() if model in set(scores["model"])},
        "scores": nest(scores, ["model", "less", "side", "quantity"]),
        "calibration": {
            model: line | {"verdict": calibration_verdict(line)} for model, line in lines.items()
        },
        "tenths": tenths,
        "worst_tenth": tenths.loc[[(tenths["value"] - tenths["forecast"]).abs().idxmax()]],
        "matches": best["match"].nunique(),
        "intervals": len(best) // len(SIDES),
        "rate": best.groupby("side")["shot"].mean().to_dict(),
        "forecast": best.groupby("side")["p"].mean().to_dict(),
        "charted": charted(tables["matches"])[["home", "away"]].to_dict(),
        "paths": settings.simulations,
        "positions": tables["marks"]["y"].notna().any(),
        "grid": {"along": renewal.LENGTHS, "across": renewal.WIDTHS},
        "gap_bins": len(renewal.GAP_EDGES) - 1,
        "pooling": renewal.POOLING_EVENTS,
        "ability_pooling": renewal.ABILITY_EVENTS,
    }
