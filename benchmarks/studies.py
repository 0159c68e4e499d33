"""The studies that are timed. All but the demo are made from the reference study's files."""

import json
import re
import shutil
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from matchpaper.resources import ROOT

LAST_SEASON, LAST_ROUND, FINALS = date(2022, 1, 1), date(2022, 8, 18), date(2022, 8, 25)
_SCORING_SEASONS = range(2000, 2023)
_COPIES = range(-5, 5)
_ID_GAP = 10_000_000


def demo(folder: Path) -> None:
    """Write the demo."""
    shutil.copyfile(ROOT / "study.yaml", folder / "study.yaml")


def reference(folder: Path, data: Path) -> None:
    """Write the reference study, with a copy of the files that `afl_before` changes."""
    shutil.copytree(data / "afl", folder / "afl")
    (folder / "soccer").symlink_to(data / "soccer")
    shutil.copyfile(data / "study.yaml", folder / "study.yaml")


def afl_before(day: date, folder: Path, data: Path) -> None:
    """Give a reference study its last season's results and score pages as they stood on a day."""
    name = f"afl/squiggle/games_{day.year}.json"
    games = [game for game in _read(data / name)["games"] if game["date"] < day.isoformat()]
    (folder / name).write_text(json.dumps({"games": games}))
    for page in (data / f"afl/afltables/{day.year}").iterdir():
        if page.stem[-8:] < f"{day:%Y%m%d}":
            shutil.copy(page, folder / page.relative_to(data))
        else:
            (folder / page.relative_to(data)).unlink(missing_ok=True)


def world_cup(folder: Path, data: Path) -> None:
    """Write a study of the 2018 World Cup."""
    _write(folder, cup={"sport": "soccer", "neutral": True, "events": f"{data}/soccer/world-cup"})


def since_1897(folder: Path, data: Path) -> None:
    """Write a study of every AFL result."""
    _write(folder, afl={"sport": "afl", "results": f"{data}/afl/squiggle"})


def tenfold(folder: Path, data: Path) -> None:
    """Write the reference study with ten times each paper's matches, as copies in other years."""
    for copy in _COPIES:
        _copy_afl(folder / "afl", data / "afl", copy)
        _copy_soccer(folder / f"soccer/england/{copy}", data / "soccer/england", copy)
    study = yaml.safe_load((data / "study.yaml").read_bytes())
    afl, england = study["competitions"].values()
    # The same shares of the matches are held out.
    afl |= {"odds": "afl/odds", "tips": "afl/tips"}
    afl["papers"] |= {"scoring": {"test_from": 2055}, "in-running": {"test_from": 2031}}
    england["papers"]["point-process"] = {"test_from": 2020}
    _write(folder, afl=afl, england=england)


def _copy_afl(target: Path, source: Path, copy: int) -> None:
    years = copy * len(_SCORING_SEASONS)
    for kind in ("squiggle", "afltables", "chains", "odds", "tips"):
        (target / kind / str(copy)).mkdir(parents=True)

    def move(path: Path, kind: str, pattern: str, by: int) -> None:
        text = _add(pattern, by, path.read_text("latin-1"))
        (target / kind / str(copy) / path.name).write_text(text, "latin-1")

    for season in _SCORING_SEASONS:
        text = (source / f"squiggle/games_{season}.json").read_text()
        text = _add(r'(?<="id":)\d+', _id_shift(copy), _add(rf"\b{season}\b", years, text))
        (target / f"squiggle/{copy}/{season}.json").write_text(text)
    for page in source.glob("afltables/*/*"):
        move(page, "afltables", r"(?<=\d-\w{3}-)20\d\d", years)
    for chains in source.glob("chains/*"):
        move(chains, "chains", r"(?m)^2021|2021(?=-\d\d-)", copy)
    odds = pd.read_excel(source / "odds.xlsx", header=1, engine="calamine")
    odds["Date"] += pd.DateOffset(years=years)
    odds.to_csv(target / f"odds/{copy}/odds.csv", index=False)
    tips = pd.read_csv(source / "tips.csv")
    tips[["game_id", "year"]] += _id_shift(copy), years
    tips.to_csv(target / f"tips/{copy}/tips.csv", index=False)


def _copy_soccer(target: Path, source: Path, copy: int) -> None:
    target.mkdir(parents=True)
    matches = _read(source / "matches_England.json")
    for match in matches:
        old, new = str(match["wyId"]), str(match["wyId"] + _id_shift(copy))
        events = (source / f"{old}.json").read_text()
        (target / f"{new}.json").write_text(
            events.replace(f'"matchId": {old}', f'"matchId": {new}')
        )
        match |= {"wyId": int(new), "dateutc": _add(r"^\d{4}", copy, match["dateutc"])}
        match["seasonId"] += copy
    (target / "matches_England.json").write_text(json.dumps(matches))


def _id_shift(copy: int) -> int:
    return _ID_GAP * _COPIES.index(copy)


def _add(pattern: str, amount: int, text: str) -> str:
    return re.sub(pattern, lambda number: str(int(number[0]) + amount), text)


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _write(folder: Path, **competitions: object) -> None:
    (folder / "study.yaml").write_text(yaml.safe_dump({"competitions": competitions}))


REAL: dict[str, Callable[[Path, Path], None]] = {
    "reference": reference,
    "world-cup": world_cup,
    "since-1897": since_1897,
    "tenfold": tenfold,
}
