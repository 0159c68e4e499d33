import pandas as pd
import pytest
from reading import read_file

from matchpaper.readers.files import combine

HEADERS = {
    "results": "date,round,home,away,home_score,away_score,venue",
    "odds": "date,home,away,home_odds,away_odds,home_line",
    "tips": "date,home,away,source,p_home,margin",
    "scores": "date,home,away,quarter,seconds,team,type,quarter_length",
}


@pytest.fixture(scope="session")
def merge(tmp_path_factory):
    """Merge files given as text, or as lists of lines under the kind's usual headings."""
    path = tmp_path_factory.mktemp("tables") / "file"

    def merge(kind, *files):
        frames = []
        for name, file in zip("abcdef", files, strict=False):
            path.write_text(file if isinstance(file, str) else "\n".join([HEADERS[kind], *file]))
            frames.append(read_file(kind, path, name).assign(file=name))
        return combine(kind, pd.concat(frames))

    return merge
