"""Recompute the in-running paper's headline numbers from the raw files: `in_running.py STUDY`."""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from _compare import agree

TITLE = re.compile(r"AFL Tables - (.+?) v (.+?) - \w+, (\d+-\w+-\d+)")
# Each side's running total after every quarter, in the table at the top of a page.
TOTAL = re.compile(r"\d+\.\d+\.<b>(\d+)</b></td>")


def read_page(path: Path) -> dict[str, object]:
    """Return a match's date and sides, and its margin after four quarters."""
    page = path.read_text("latin-1")
    ((first, second, date),) = TITLE.findall(page)
    rows = [TOTAL.findall(row) for row in page[: page.index("Qrt margin")].split("<tr>")]
    ours, theirs = (int(totals[3]) for totals in rows if totals)
    return {"date": date, "first": first, "second": second, "margin": ours - theirs}


def margins(folder: Path) -> pd.DataFrame:
    """Return every match twice, once with each side as `home`."""
    pages = pd.DataFrame(map(read_page, sorted(folder.rglob("*.html"))))
    pages["date"] = pd.to_datetime(pages["date"], format="%d-%b-%Y")
    turned = pages.assign(home=pages["second"], margin=-pages["margin"])
    return pd.concat([pages.assign(home=pages["first"]), turned])[["date", "home", "margin"]]


def scores(rows: pd.DataFrame) -> dict[str, float]:
    """Return the log loss, the Brier score and the coverage of the 90% range."""
    won, chance = (np.sign(rows["margin"]) + 1) / 2, rows["p_home"].clip(1e-4, 1 - 1e-4)
    return {
        "log_loss": -np.mean(won * np.log(chance) + (1 - won) * np.log1p(-chance)),
        "brier": np.mean((rows["p_home"] - won) ** 2),
        "coverage_90": rows["margin"].between(rows["q05"], rows["q95"]).mean(),
    }


def recompute(study: Path) -> dict[str, float]:
    """Return each number under its place in findings.json."""
    afl = yaml.safe_load((study / "study.yaml").read_bytes())["competitions"]["afl"]
    real = margins(study / afl["scores"])
    tested = real[real["date"].dt.year >= afl["papers"]["in-running"]["test_from"]]
    found = {"data.matches": len(real) / 2, "data.tested": len(tested) / 2}
    table = study / "results/afl/in-running/tables/forecasts.parquet"
    forecasts = pd.read_parquet(table, filters=[("model", "in", ["best", "informed"])])
    for (prior, model), rows in forecasts.merge(tested).groupby(["prior", "model"]):
        place = f"scores.value.{prior}.match.{model}"
        found[f"{place}.log_loss.matches"] = len(rows) / 200
        found |= {f"{place}.{name}.value": value for name, value in scores(rows).items()}
    return found


def main(study: Path) -> bool:
    """Print each number beside the paper's, and return whether all agree to a part in a million."""
    return agree(study / "results/afl/in-running", recompute(study), rtol=1e-6)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
