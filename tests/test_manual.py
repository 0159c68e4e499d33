"""The manual's links and pictures, against the files and rules that they describe."""

import re
from pathlib import Path

import pytest

from matchpaper.papers.catalogue import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [heading.replace(" ", "-") for heading in headings]


def test_the_rule_graph_has_exactly_the_papers_steps():
    prefixes = {name: f"{name.replace('-', '_')}_" for name in catalogue()}
    steps = {prefixes[name] + step.name for name in prefixes for step in catalogue()[name].steps}
    drawn = re.findall(r">(\w+)</text>", (ROOT / "docs/rules.svg").read_text("utf-8"))
    assert {rule for rule in drawn if rule.startswith(tuple(prefixes.values()))} == steps
