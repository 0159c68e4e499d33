import pandas as pd
import pytest
from studies import league

from matchpaper.errors import UserError
from matchpaper.pipeline.digests import file_digest
from matchpaper.pipeline.parse_cache import parse
from matchpaper.readers import batches
from matchpaper.readers.files import Reader

READER = Reader("results")


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Five seasons in a file each, which make batches of two or three."""
    (tmp_path / "data").mkdir()
    for season, rows in league()["results"].groupby("season"):
        rows.to_csv(tmp_path / f"data/{season}.csv", index=False)
    monkeypatch.setattr(batches, "_BATCH_BYTES", 2 * (tmp_path / "data/2020.csv").stat().st_size)
    return tmp_path / "data"


def read(data, capsys, cache="cache", cores=1):
    files = {path.name: path for path in sorted(data.iterdir())}
    digests = {source: file_digest(files[source.names[0]]) for source in READER.sources(files)}
    rows = parse(READER, files, digests, data.parent / cache, cores)
    return rows, capsys.readouterr().out.splitlines()[1:]


def test_only_new_content_is_parsed_and_the_rows_equal_a_clean_reading(data, capsys):
    assert len(read(data, capsys, cores=2)[1]) == 5
    (data / "2021.csv").rename(data / "renamed.csv")
    (data / "2022.csv").unlink()
    (data / "copy.csv").write_bytes((data / "2023.csv").read_bytes())
    pd.read_csv(data / "2020.csv").head(3).to_csv(data / "2020.csv", index=False)

    rows, parsed = read(data, capsys)

    assert parsed == ["2020.csv"]
    assert list(rows["file"].unique()) == sorted(path.name for path in data.iterdir())
    pd.testing.assert_frame_equal(rows, read(data, capsys, cache="clean")[0])


def test_a_bad_file_does_not_lose_the_batches_before_it(data, capsys):
    (data / "9999.csv").write_text("date,home,away,home_score,away_score\nsoon,A,B,,\n")
    with pytest.raises(UserError, match=r"9999\.csv: row 2"):
        read(data, capsys, cores=2)
    capsys.readouterr()
    (data / "9999.csv").unlink()
    assert "2020.csv" not in read(data, capsys)[1]
