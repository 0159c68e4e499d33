"""Find and run Quarto."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from matchpaper.errors import UserError
from matchpaper.publish.fonts import link_fonts

_FORMATS = {".html": "html", ".pdf": "typst-smart"}
SUFFIXES = tuple(_FORMATS)
_PREFIX = Path(sys.prefix)
_FONTS = ".fonts"  # beside the source
# conda-forge's Quarto works only in an activated environment.
_ACTIVATE = 'for s in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$s"; done; exec "$0" "$@"'
# Quarto exits 0 after these. Indented lines only echo the title and abstract.
_SILENT_FAULTS = re.compile(
    r"(?im)^(?!\s).*(unable to resolve|could not fetch|not found|unknown \w+).*$"
)


def require_quarto() -> None:
    """Stop with directions unless Quarto runs."""
    if not quarto_version():
        raise UserError(
            "Quarto is needed to render the papers, and no working copy was found. Install it "
            "from https://quarto.org/docs/get-started/ or with `conda install -c conda-forge "
            "quarto`, or build only tables and figures with --no-render."
        )


@cache
def quarto_version() -> str:
    """Return Quarto's version, or nothing if it is missing."""
    answer = _quarto(["--version"])
    return answer.stdout.strip() if answer and not answer.returncode else ""


def render(source: Path, suffixes: Sequence[str] = SUFFIXES) -> list[Path]:
    """Render a .qmd to HTML, PDF or both, beside it."""
    require_quarto()
    link_fonts(source.parent / _FONTS)
    formats = ",".join(_FORMATS[suffix] for suffix in suffixes)
    started = time.monotonic()
    answer = _quarto(
        ["render", source.name, "--to", formats, "--metadata-file", "formats.yml"],
        source.parent,
    )
    assert answer is not None
    log = re.sub(r"\x1b\[[0-9;]*m", "", answer.stdout + answer.stderr)
    print(log, f"Quarto took {time.monotonic() - started:.2f} s", sep="\n", flush=True)
    fault = _SILENT_FAULTS.search(log) or re.search(r"(?im)^error.*$", log)
    if fault or answer.returncode:
        cause = fault[0].strip() if fault else f"exit status {answer.returncode}"
        raise UserError(f"Quarto could not render reports/{source.name}: {cause}")
    return [source.with_suffix(suffix) for suffix in suffixes]


def _quarto(
    arguments: list[str], folder: Path | None = None
) -> subprocess.CompletedProcess[str] | None:
    program = shutil.which("quarto", path=_PREFIX / "bin") or shutil.which("quarto")
    if program is None:
        return None
    command = [program, *arguments]
    environment = os.environ | {"SOURCE_DATE_EPOCH": "0", "TYPST_FONT_PATHS": _FONTS}
    prefix = Path(program).parents[1]
    if (prefix / "conda-meta").is_dir():
        command = ["bash", "-c", _ACTIVATE, *command]
        environment |= {"CONDA_PREFIX": str(prefix)}
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
