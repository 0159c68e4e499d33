import re

import pytest
from pypdf import PdfReader

from matchpaper.publish.fonts import letters_without_a_font
from matchpaper.publish.quarto import render
from matchpaper.publish.sources import text_sources

NAMES = "浦和レッズ 손흥민 Ωμέγα Зенит"


def test_only_letters_that_no_font_has_are_reported(monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    assert letters_without_a_font(f"Nguyễn الهلال מכבי {NAMES}") == "ズッレ和浦민손흥"


@pytest.mark.slow
@pytest.mark.skipif(bool(letters_without_a_font(NAMES)), reason="no CJK font is installed")
def test_the_machines_fonts_draw_other_scripts_in_text_and_figures(tmp_path):
    text_sources(tmp_path, "scoring").stage(tmp_path)
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="40">'
        f'<text y="20" font-family="STIXGeneral">{NAMES}</text></svg>',
        "utf-8",
    )
    (tmp_path / "a.qmd").write_text(f"---\ntitle: A\n---\n\n{NAMES}\n\n![](a.svg)\n", "utf-8")
    [page] = PdfReader(render(tmp_path / "a.qmd")[1]).pages
    assert re.sub(r"\s", "", page.extract_text()).count(NAMES.replace(" ", "")) == 2
    fonts = [font["/BaseFont"] for font in page["/Resources"]["/Font"].values()]
    assert any("STIXGeneral" in font for font in fonts)
    assert not any("LastResort" in font for font in fonts)
