"""Play by play of a simulated soccer match. Each action records itself and returns the next.

Play has memory of two kinds. A ball that arrived by a forward pass is likelier to be shot or sent
on forward (`surge`), and each turnover makes another likelier for some seconds (`scramble`).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from matchpaper.demo.draws import choose, gamma, happens
from matchpaper.demo.soccer_match import AWAY, HOME, Match, Place, Player
from matchpaper.laws import HALF_LENGTH, HALF_WIDTH

_BOX_LINE, _BOX_HALF_WIDTH = 36.0, 20.16
_GOAL, _PENALTY_SPOT, _GOAL_KICK, _CENTRE = (HALF_LENGTH, 0.0), (41.5, 0.0), (-47.0, 0.0), (0, 0)


class Ball(NamedTuple):
    """The next action: its type, its side, its place as that side sees it and, if known, who."""

    type: str
    side: int
    at: Place
    who: Player | None = None
    surge: float = 0.0

    def turned(self, kind: str) -> "Ball":
        """Return an action of the other side at the same place."""
        return Ball(kind, -self.side, (-self.at[0], -self.at[1]))


def play(match: Match) -> None:
    """Play both halves, leaving the record in `match.events`."""
    for period, side in enumerate((HOME, AWAY), start=1):
        match.period, match.clock = period, 0.0
        ball = Ball("kick_off", side, _CENTRE)
        while match.clock < 60 * match.truth["half_minutes"][period - 1]:
            ball = _ACTIONS[ball.type](match, ball, ball.who or match.near(ball.side, ball.at))
            if dead := match.truth["dead_seconds"].get(ball.type):
                match.substitute()
                match.wait(gamma(dead, match.rng))


def _on_the_ball(match: Match, ball: Ball, who: Player) -> Ball:
    """Run with the ball or not, and then be fouled, lose it, shoot, take someone on or pass."""
    truth, rng = match.truth, match.rng
    if rng.random() < truth["carry"]["chance"]:
        room = min(math.dist(ball.at, _GOAL) / truth["crowded_metres"], 1)
        metres = room * gamma(truth["carry"]["metres"], rng)
        ball = ball._replace(at=_on_pitch(_towards_goal(match, ball, metres)))
        match.wait(metres / truth["carry"]["speed"])
    (x, y), lose, shot, take_on = ball.at, truth["miscontrol"], truth["shot"], truth["take_on"]
    if rng.random() < truth["foul"]["in_box" if _in_box(ball.at) else "chance"]:
        return _fouled(match, ball)
    skill = who.keeping + match.edge(ball.side)
    if happens(lose["base"] + lose["x"] * x + lose["scramble"] * match.scramble - skill, rng):
        _act(match, ball, who, "miscontrol", "fail")
        return _turnover(match, ball, "recovery")
    sight = shot["metres"] * math.dist(ball.at, _GOAL) + shot["wide"] * abs(y)
    if x > 0 and happens(shot["base"] + sight + shot["surge"] * ball.surge, rng):
        return _shoot(match, ball._replace(type="shot"), who)
    if happens(take_on["base"] + take_on["x"] * x, rng):
        beaten = happens(take_on["success"] + skill, rng)
        _act(match, ball, who, "take_on", "success" if beaten else "fail")
        return ball._replace(who=who, surge=1.0) if beaten else _turnover(match, ball, "tackle")
    return _pass(match, ball, who)


def _pass(match: Match, ball: Ball, who: Player) -> Ball:
    truth, rng, effect = match.truth, match.rng, match.truth["pass"]
    aim = _target(match, ball)
    end = _on_pitch(aim)
    metres, gain = math.dist(ball.at, end), math.dist(ball.at, _GOAL) - math.dist(end, _GOAL)
    crowd = max(1 - math.dist(end, _GOAL) / truth["crowded_metres"], 0)
    ease = effect["base"] + effect["metres"] * metres + effect["forward"] * max(gain, 0)
    ease += effect["x"] * end[0] + effect["crowd"] * crowd
    ease += effect["scramble"] * match.scramble + who.passing + match.edge(ball.side)
    complete = aim == end and happens(ease, rng)
    may_be_offside = ball.type in ("pass", "free_kick") and end[0] > max(ball.at[0], 0)
    offside = not complete and may_be_offside and rng.random() < truth["offside"]
    outcome = "success" if complete else "offside" if offside else "fail"
    match.record(ball.side, who, ball.type, outcome, ball.at, end)
    match.wait(metres / truth["ball_speed"] + gamma(truth["seconds"]["pass"], rng))
    if complete:
        surge = min(max(gain / truth["surge_metres"], 0), 1)
        return Ball("pass", ball.side, end, match.near(ball.side, end, but=who), surge)
    landed = ball._replace(at=end)
    if offside:
        return landed.turned("free_kick")
    if aim != end:
        return _out_of_play(ball._replace(at=aim))
    if _in_box(end):
        claimed = rng.random() < truth["keeper_claim"]
        return _turnover(match, landed, "keeper_claim" if claimed else "clearance")
    return _turnover(match, landed, choose(truth["after_failed_pass"], rng))


def _target(match: Match, ball: Ball) -> Place:
    """Draw where a pass is sent. A cross goes in front of goal, and a throw-in infield."""
    cross, (x, y) = match.truth["cross"], ball.at
    wide = ball.type != "throw_in" and x > cross["x"] and abs(y) > cross["y"]
    if ball.type == "corner" or (wide and match.rng.random() < cross["chance"]):
        along, across = match.rng.normal(cross["to"], cross["sd"]).tolist()
        return along, across
    if ball.type == "goal_kick":
        ball = ball._replace(surge=2.0)
    metres = gamma(match.truth["metres"][ball.type], match.rng)
    along, across = _towards_goal(match, ball, metres)
    too_wide = abs(across) > HALF_WIDTH and match.rng.random() < match.truth["stays_in"]
    if ball.type == "throw_in" or too_wide:
        across = y - math.copysign(across - y, y)
    if along > HALF_LENGTH and match.rng.random() < match.truth["stays_in"]:
        along = 2 * x - along
    return max(along, 1 - HALF_LENGTH), across


def _shoot(match: Match, ball: Ball, who: Player) -> Ball:
    truth, rng = match.truth, match.rng
    if ball.type == "penalty":
        outcome = choose(truth["penalty"], rng)
    else:
        odds = truth["goal"]["base"] + truth["goal"]["metres"] * math.dist(ball.at, _GOAL)
        outcome = "goal" if happens(odds, rng) else choose(truth["misses"], rng)
    match.record(
        ball.side, who, ball.type, outcome, ball.at, ball.at if outcome == "blocked" else _GOAL
    )
    match.wait(gamma(truth["seconds"]["shot"], rng))
    if outcome == "goal":
        match.record(ball.side, who, "goal", at=_GOAL)
        return Ball("kick_off", -ball.side, _CENTRE)
    if outcome == "off_target":
        return Ball("goal_kick", -ball.side, _GOAL_KICK)
    if outcome == "saved":
        ball = ball._replace(at=(HALF_LENGTH - rng.uniform(1, 5), rng.uniform(-3, 3)))
        _act(match, ball.turned("save"), match.keeper(-ball.side), "save", "success")
    after = choose(truth["after_save" if outcome == "saved" else "after_block"], rng)
    if after == "corner":
        return _corner(ball.side, ball.at[1])
    if after == "recovery":
        return Ball(after, ball.side, ball.at)
    return ball.turned(after)._replace(who=match.keeper(-ball.side) if after == "pass" else None)


def _win(match: Match, ball: Ball, who: Player) -> Ball:
    """Take a loose ball under control."""
    who = match.keeper(ball.side) if ball.type == "keeper_claim" else who
    _act(match, ball, who, ball.type, "success")
    return Ball("pass", ball.side, ball.at, who)


def _knock(match: Match, ball: Ball, who: Player) -> Ball:
    """Get to the ball without controlling it, so that either side may pick it up."""
    metres = gamma(match.truth["metres"][ball.type], match.rng)
    _act(match, ball, who, ball.type, "success")
    loose = Ball("recovery", ball.side, _towards_goal(match, ball, metres))
    if loose.at != _on_pitch(loose.at):
        return _out_of_play(loose)
    match.wait(metres / match.truth["ball_speed"])
    if match.rng.random() < match.truth["knocked_out"]:
        return _out_of_play(loose, behind=_in_box(ball.turned("corner").at))
    kept = happens(match.edge(ball.side), match.rng)
    return loose if kept else _turnover(match, loose, "recovery")


def _fouled(match: Match, ball: Ball) -> Ball:
    foul, direct = ball.turned("foul"), match.truth["direct_free_kick"]
    culprit = match.near(foul.side, foul.at)
    match.record(foul.side, culprit, "foul", at=foul.at)
    match.punish(foul.side, culprit, foul.at)
    if _in_box(ball.at):
        return Ball("penalty", ball.side, _PENALTY_SPOT)
    shoots = math.dist(ball.at, _GOAL) < direct["metres"] and match.rng.random() < direct["chance"]
    return Ball("free_kick_shot" if shoots else "free_kick", ball.side, ball.at)


def _goal_kick(match: Match, ball: Ball, _: Player) -> Ball:
    return _pass(match, ball, match.keeper(ball.side))


def _out_of_play(ball: Ball, *, behind: bool = False) -> Ball:
    """Return the restart after a side put the ball out, perhaps `behind` its own goal."""
    x, y = ball.at
    if behind or x < -HALF_LENGTH:
        return _corner(-ball.side, -y)
    if x > HALF_LENGTH:
        return Ball("goal_kick", -ball.side, _GOAL_KICK)
    return Ball("throw_in", -ball.side, (-x, math.copysign(HALF_WIDTH, -y)))


def _corner(side: int, y: float) -> Ball:
    return Ball("corner", side, (HALF_LENGTH, math.copysign(HALF_WIDTH, y)))


def _turnover(match: Match, ball: Ball, kind: str) -> Ball:
    match.scramble += 1
    return ball.turned(kind)


def _act(match: Match, ball: Ball, who: Player, kind: str, outcome: str) -> None:
    match.record(ball.side, who, kind, outcome, ball.at)
    match.wait(gamma(match.truth["seconds"]["action"], match.rng))


def _towards_goal(match: Match, ball: Ball, metres: float) -> Place:
    """Return a place some metres away, more surely towards goal after a surge."""
    x, y = ball.at
    spread = match.truth["aim_sd"] * (1 - match.truth["aim_surge"] * ball.surge)
    angle = match.rng.normal(math.atan2(-y * match.truth["aim_infield"], HALF_LENGTH - x), spread)
    return x + metres * math.cos(angle), y + metres * math.sin(angle)


def _on_pitch(at: Place) -> Place:
    return min(max(at[0], -HALF_LENGTH), HALF_LENGTH), min(max(at[1], -HALF_WIDTH), HALF_WIDTH)


def _in_box(at: Place) -> bool:
    return at[0] > _BOX_LINE and abs(at[1]) < _BOX_HALF_WIDTH


_ACTIONS: dict[str, Callable[[Match, Ball, Player], Ball]] = {
    "pass": _on_the_ball,
    "goal_kick": _goal_kick,
    **dict.fromkeys(("kick_off", "throw_in", "corner", "free_kick"), _pass),
    **dict.fromkeys(("free_kick_shot", "penalty"), _shoot),
    **dict.fromkeys(("interception", "recovery", "keeper_claim"), _win),
    **dict.fromkeys(("clearance", "touch", "duel", "tackle"), _knock),
}
