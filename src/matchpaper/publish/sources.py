"""Where a paper's text comes from, and how it is laid out for Quarto."""

import shutil
from pathlib import Path
from typing import NamedTuple

from matchpaper.resources import REPORTS


class Sources(NamedTuple):
    """A paper's template and the shared files, and a study's own references and images for it."""

    template: Path
    shared: Path
    references: Path
    images: Path

    def stage(self, folder: Path) -> None:
        """Copy what a render needs beside the filled template. Copies are always writable."""
        for path in self.shared.iterdir():
            shutil.copyfile(path, folder / path.name)
        if self.references.is_file():
            with (folder / "references.bib").open("ab") as references:
                references.write(self.references.read_bytes())

    def add_images(self, figures: Path) -> None:
        """Copy the study's own images into a folder of figures."""
        for image in filter(Path.is_file, self.images.glob("*")):
            shutil.copyfile(image, figures / image.name)


def text_sources(study: Path, paper: str) -> Sources:
    """Find a paper's text, taking the study's own if it has one."""
    own, name = study / "reports", f"{paper}.qmd"
    template = own / name if (own / name).is_file() else REPORTS / name
    return Sources(template, REPORTS / "shared", own / "references.bib", own / paper)
