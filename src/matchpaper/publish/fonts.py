"""The fonts of PDFs: matplotlib's, which text and figures share, and the machine's for the rest."""

import unicodedata
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path


def link_fonts(folder: Path) -> None:
    """Put the text's fonts in a new folder, for Typst to search before the machine's."""
    folder.mkdir()
    for font in _bundled():
        (folder / font.name).symlink_to(font)


def letters_without_a_font(text: str) -> str:
    """Return the letters of a text that a PDF made on this machine would show as boxes."""
    # The bundled fonts have the scripts with capitals, so most papers need no search.
    missing = {letter for letter in text if unicodedata.category(letter) == "Lo"}
    if missing:
        from matplotlib.font_manager import findSystemFonts, get_font

        for path in (*map(str, _bundled()), *findSystemFonts()):
            with suppress(RuntimeError):  # a file that is no font, or only a bitmap
                font = get_font(path)
                missing = {letter for letter in missing if not font.get_char_index(ord(letter))}
    return "".join(sorted(missing))


def _bundled() -> list[Path]:
    matplotlib = find_spec("matplotlib")
    assert matplotlib is not None
    folder = Path(str(matplotlib.origin)).parent / "mpl-data" / "fonts" / "ttf"
    # Not the whole folder: its LastResort has a box for every letter, and hides real fonts.
    return [*folder.glob("STIXGeneral*"), *folder.glob("DejaVu*")]
