"""Possessions on three zones, drawn from a known chain of first or second order."""

import numpy as np
import pandas as pd

from matchpaper.models.possession.chain import START

ZONES, MATCHES = 3, 20
SHOT = ZONES
# [previous zone, or last for the start; zone; next zone, shot or loss]
MEMORY = np.random.default_rng(0).dirichlet([3, 3, 3, 1, 2], (ZONES + 1, ZONES))
NO_MEMORY = np.broadcast_to(MEMORY[0], MEMORY.shape)


def simulate(truth, possessions, seed=1):
    rng, steps = np.random.default_rng(seed), []
    alive, zone = np.arange(possessions), rng.integers(ZONES, size=possessions)
    previous = np.full(possessions, START)
    while len(alive):
        following = rng.multinomial(1, truth[previous, zone]).argmax(axis=1)
        steps.append(np.column_stack([alive, previous, zone, following]))
        alive, previous, zone = (part[following < ZONES] for part in (alive, zone, following))
    rows = pd.DataFrame(np.vstack(steps), columns=["possession", "previous", "zone", "following"])
    rows = rows.sort_values("possession", kind="stable", ignore_index=True)
    shot = rows["following"] == SHOT
    return rows.assign(
        match=rows["possession"] * MATCHES // possessions,
        x=35.0 * (rows["zone"] - 1),
        y=0.0,
        set_piece=-1,
        first=rows["previous"] == START,
        shot=shot,
        goal=shot & (rng.random(len(rows)) < 0.1 * (1 + rows["zone"])),
        ends_in_shot=shot.groupby(rows["possession"]).transform("last"),
    )


def as_events(actions, seed=1):
    """Deal possessions to two sides in turn, and actions to their players at random."""
    away = actions["possession"] % 2 == 1
    team = away.map({False: "Hill", True: "Vale"})
    player = team + np.random.default_rng(seed).integers(11, size=len(actions)).astype(str)
    return pd.DataFrame(
        {
            "match": actions["match"].astype("str"),
            "date": pd.Timestamp("2030-01-01"),
            "season": 2030,
            "home": "Hill",
            "period": 1,
            "seconds": 5400 * actions.groupby("match")["possession"].rank(pct=True),
            "team": team,
            "player_id": player,
            "player": player,
            "type": actions["shot"].map({False: "pass", True: "shot"}),
            "outcome": actions["goal"].map({False: "success", True: "goal"}),
            "x": actions["x"].mask(away, -actions["x"]),
            "y": 0.0,
        }
    )
