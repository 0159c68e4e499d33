"""Remake the example PDFs, the README's picture and the rule graph: `remake.py STUDY`.

It needs Poppler's `pdftoppm` and Graphviz.
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageOps

from matchpaper.resources import ROOT

HERE = Path(__file__).parent
SHOWN = [("afl-scoring", 1), ("afl-in-running", 4), ("england-contribution", 3)]  # paper, page
_PIXELS_AN_INCH = 80
_GAP = 14


def output(*command: object, given: bytes = b"") -> bytes:
    """Run a program and return what it prints."""
    words = list(map(str, command))
    return subprocess.run(words, input=given, stdout=subprocess.PIPE, check=True, cwd=ROOT).stdout


def draw_pages() -> None:
    """Set some pages side by side."""
    pages = []
    for paper, page in SHOWN:
        options = "-png", "-r", _PIXELS_AN_INCH, "-f", page, "-l", page
        image = Image.open(io.BytesIO(output("pdftoppm", *options, HERE / f"{paper}.pdf")))
        pages.append(ImageOps.expand(image, 1, "#BBBBBB"))
    width, height = pages[0].size
    sheet = Image.new("RGB", (len(pages) * (width + _GAP) - _GAP, height), "white")
    for position, image in enumerate(pages):
        sheet.paste(image, (position * (width + _GAP), 0))
    sheet.save(HERE / "pages.png", optimize=True)


def draw_rules(study: Path) -> None:
    """Draw Snakemake's graph of rules, without the edges that other paths imply."""
    graph = output(sys.executable, "-m", "snakemake", "--rulegraph", "--config", f"study={study}")
    drawn = output(
        "dot", "-Tsvg", "-Grankdir=LR", "-Gnodesep=0.1", given=output("tred", given=graph)
    )
    (HERE.parent / "rules.svg").write_bytes(drawn)


if __name__ == "__main__":
    study = Path(sys.argv[1]).resolve()
    output(sys.executable, "-m", "matchpaper", "build", study)
    for pdf in study.glob("results/site/*/*.pdf"):
        shutil.copyfile(pdf, HERE / f"{pdf.parent.name}-{pdf.name}")
    draw_pages()
    draw_rules(study)
