"""The forms of the mark model, and how each one's parameters map to the general model's.

Parameters are unconstrained, with independent normal priors. No mark is a reference: a logit is a
part shared with its mirror image, plus or minus half a home advantage, and the prior centres it.
"""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from matchpaper.models.point_process import rules
from matchpaper.models.point_process.marks import MARKS, OTHER_SIDE, TYPES, ZONES
from matchpaper.stats.arrays import FloatArray, IntArray

COVARIATES = ("lead", "subs", "reds")
KIND = np.arange(len(MARKS)) % len(TYPES)
SIDE = np.repeat([1.0, -1.0], len(TYPES))


class Form(NamedTuple):
    """Which mark model to fit.

    `recency` is a matrix decay where the latest event has rules of its own, for every mark seen to
    follow it; each source has its own strength, and excitation fades as a power of time.
    """

    decay: Literal["scalar", "vector", "matrix", "recency"] = "matrix"
    window: int = 5
    rules: int = 100  # in each zone
    ability_sd: float = 0  # of the prior on abilities; zero leaves them out
    covariates: bool = False
    neutral: bool = False  # no home effects
    commonest: bool = False  # keep each mark's commonest sequel, even if it fails the screen


class Design(NamedTuple):
    """A form's rules, and the linear map from its parameters to the general model's.

    Those are, in order: logits of the background [zone, mark]; each rule's log strength, logit and
    log decay; and the tilts of the logits [home team, away team or covariate, mark].
    """

    form: Form
    teams: tuple[str, ...]
    source: IntArray  # [rule], in order of source, zone and mark
    zone: IntArray
    mark: IntArray
    matrix: sparse.csr_array  # [general parameter, parameter]
    labels: pd.MultiIndex  # [parameter]: its block and key, which mean the same in every design
    cluster: IntArray  # [parameter]: the same for those that the data tell apart least well
    prior_mean: FloatArray
    prior_sd: FloatArray

    def expand(self, parameters: FloatArray) -> list[FloatArray]:
        """Return the five groups of general parameters, flat."""
        return self.split(self.matrix @ parameters)

    def split(self, general: FloatArray) -> list[FloatArray]:
        """Return views of the five groups in a vector of general parameters."""
        sizes = [ZONES * len(MARKS), *[len(self.mark)] * 3]
        return np.split(general, np.cumsum(sizes))


class _Block(NamedTuple):
    """Parameters that each add `sign` times themselves to the general ones that share a `key`."""

    name: str
    group: int
    key: IntArray
    sign: FloatArray | float
    sd: float
    mean: float = 0


def design(marks: pd.DataFrame, matches: pd.DataFrame, form: Form) -> Design:
    """Screen the rules on `marks`, and lay out the parameters."""
    teams = tuple(sorted({*matches["home"], *matches["away"]}))
    if form.decay in ("scalar", "vector"):
        earlier = np.ones(rules.SHAPE, bool)
    else:
        earlier = rules.screen(marks, form.window, form.rules)
    if form.commonest:
        earlier |= rules.commonest(marks)
    latest = rules.seen(marks) if form.decay == "recency" else earlier
    source, zone, mark = np.concatenate([latest, earlier]).nonzero()
    blocks = _rule_blocks(form, source, zone, mark) + _tilt_blocks(form, len(teams))
    blocks = [block for block in blocks if not (form.neutral and block.name.startswith("home"))]
    sizes = [ZONES * len(MARKS), *[len(mark)] * 3, (2 * len(teams) + len(COVARIATES)) * len(MARKS)]
    starts = np.cumsum([0, *sizes])
    columns, tables = zip(*(_columns(block, starts) for block in blocks), strict=True)
    table = pd.concat(tables)
    return Design(
        form, teams, source, zone, mark, sparse.hstack(columns, format="csr"),
        pd.MultiIndex.from_frame(table[["block", "key"]]),
        *(table[name].to_numpy() for name in ("cluster", "mean", "sd")),
    )  # fmt: skip


def _columns(block: _Block, starts: IntArray) -> tuple[sparse.csr_array, pd.DataFrame]:
    """Return a block's columns of the design matrix, and a row about each."""
    sign = np.broadcast_to(block.sign, block.key.shape).ravel().astype(float)
    used = sign.nonzero()[0]
    keys, column = np.unique(block.key.ravel()[used], return_inverse=True)
    places = (starts[block.group] + used, column)
    # A row's rules make one cluster, and so do a team's abilities. The background is one more.
    cluster = {0: -1, 4: -2 - keys // len(TYPES)}.get(block.group, keys // len(MARKS))
    about = {"block": block.name, "key": keys, "cluster": cluster}
    return (
        sparse.csr_array((sign[used], places), shape=(starts[-1], len(keys))),
        pd.DataFrame(about | {"mean": float(block.mean), "sd": float(block.sd)}),
    )


def _as_home(actor: IntArray, zone: IntArray, mark: IntArray) -> IntArray:
    """Number each (zone, mark) as the side that made the mark `actor` sees it."""
    mirrored = (ZONES - 1 - zone) * len(MARKS) + OTHER_SIDE[mark]
    return np.where(SIDE[actor] > 0, zone * len(MARKS) + mark, mirrored)


def _rule_blocks(form: Form, source: IntArray, zone: IntArray, mark: IntArray) -> list[_Block]:
    zoned, recency = form.decay in ("matrix", "recency"), form.decay == "recency"
    any_zone, any_mark = np.indices((ZONES, len(MARKS)))
    background = _as_home(any_mark, any_zone if zoned else np.ones_like(any_zone), any_mark)
    is_earlier, actor = np.divmod(source, len(MARKS))
    origin = KIND[actor] + len(TYPES) * is_earlier * recency
    rule = origin * ZONES * len(MARKS) + _as_home(actor, zone if zoned else zone * 0 + 1, mark)
    decay = rule if zoned else (rule - rule % len(MARKS)) * (form.decay == "vector")
    return [
        _Block("background", 0, background, 1, 2),
        _Block("home background", 0, background, SIDE[any_mark] / 2, 0.3),
        _Block("strength", 1, (rule - rule % len(MARKS)) * recency, 1, 2, 5),
        _Block("conversion", 2, rule, 1, 2),
        _Block("home conversion", 2, rule, SIDE[actor] / 2, 0.3),
        _Block("decay", 3, decay, 1, 1),
    ]


def _tilt_blocks(form: Form, teams: int) -> list[_Block]:
    effect, mark = np.indices((2 * teams + len(COVARIATES), len(MARKS)))
    is_team = effect < 2 * teams
    own = is_team & ((effect < teams) == (SIDE[mark] > 0))
    key = np.where(is_team, effect % teams, effect) * len(TYPES) + KIND[mark]
    abilities = [
        _Block("ability", 4, key, own * 1.0, form.ability_sd),
        _Block("home ability", 4, key, own * SIDE[mark] / 2, form.ability_sd / 2),
        _Block("opponent", 4, key, (is_team & ~own) * 1.0, form.ability_sd),
    ]
    covariates = [_Block("covariate", 4, key, ~is_team * SIDE[mark], 0.2)]
    return abilities * (form.ability_sd > 0) + covariates * form.covariates
