import hashlib
import io
import json
import zipfile
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime

import pytest

from matchpaper.errors import UserError
from matchpaper.sources import client
from matchpaper.sources.store import RECORD, Store
from matchpaper.study.files import find_files
from matchpaper.study.loading import load_study

ONE = {"squiggle": "2021"}
STATSBOMB = {"statsbomb": {"competition": 2, "season": 27}}


def dump(value):
    return json.dumps(value).encode()


def url(year):
    return f"/squiggle/?q=games;year={year}"


def games(year, complete=100, home="Ants"):
    return dump({"games": [{"year": year, "date": "", "hteam": home, "complete": complete}]})


def page(title, body=""):
    return f"<html><title>AFL Tables - {title}</title>{body}</html>".encode()


def archive(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name, content in members.items():
            file.writestr(name, dump(content))
    return packed.getvalue()


def read_by_build(folder, kind="results"):
    return list(find_files(getattr(load_study(folder).competitions["league"], kind), folder))


def saved(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@pytest.fixture(autouse=True)
def _seasons(mirror):
    mirror.files |= {url(year): games(year) for year in range(2015, 2024)}


def test_downloads_once_with_a_record_a_pause_and_terms(fetch, mirror, tmp_path, capsys):
    assert fetch(results={"squiggle": "2020-2021"}) == [url(2021), url(2020)]
    assert mirror.waits == [0, 1]
    assert mirror.agents[url(2021)].startswith("matchpaper/")
    assert mirror.agents[url(2021)].endswith("(me@example.org)")
    assert (tmp_path / "data/squiggle/games/2021.json").read_bytes() == games(2021)
    entry = json.loads((tmp_path / "data/squiggle/.fetched.jsonl").read_text().splitlines()[0])
    assert entry["url"].endswith(url(2021))
    assert entry["sha256"] == hashlib.sha256(games(2021)).hexdigest()
    assert fetch(results={"squiggle": "2019-2021"}) == [url(2019)]
    assert capsys.readouterr().out.count("Terms:") == 1


def test_a_build_reads_only_the_seasons_named(fetch, tmp_path):
    fetch(results={"squiggle": "2015-"})
    (tmp_path / "mine.csv").touch()
    for seasons, years in [("2016-2017", [2016, 2017]), ("2019-", range(2019, 2024))]:
        fetch(results=[{"squiggle": seasons}, "mine.csv"])
        expected = [f"data/squiggle/games/{year}.json" for year in years]
        assert read_by_build(tmp_path) == [*expected, "mine.csv"]


def test_a_season_is_fetched_until_a_copy_postdates_it(fetch, mirror):
    open_ended, january = {"squiggle": "2022-"}, date(2024, 1, 5)
    mirror.files[url(2024)] = dump({"games": []})
    fetch(results=open_ended)
    assert fetch(results=[open_ended, {"squiggle": "2023"}]) == [url(2023)]
    assert fetch(january, results=open_ended) == [url(2024), url(2023)]
    assert fetch(january, results=open_ended) == [url(2024)]


def test_unfinished_games_are_refreshed_but_never_for_worse(fetch, mirror, tmp_path):
    path = tmp_path / "data/squiggle/games/2021.json"
    mirror.faults[url(2021)] = [(200, {}, games(2021, 50)), (200, {}, dump({"games": []}))]
    for expected in (games(2021, 50), games(2021, 50), games(2021)):
        assert fetch(results=ONE) == [url(2021)]
        assert path.read_bytes() == expected


def test_files_that_the_user_made_or_edited_are_kept(fetch, tmp_path, capsys):
    fetch(results={"squiggle": "2023"})
    paths = [tmp_path / f"data/squiggle/games/{year}.json" for year in (2022, 2023)]
    for path in paths:
        path.write_text("mine")
    assert fetch(results={"squiggle": "2022-"}) == []
    assert [path.read_text() for path in paths] == ["mine", "mine"]
    assert capsys.readouterr().out.count("Kept your own version") == 2


def test_passing_faults_are_retried_after_the_wait_asked_for(fetch, mirror):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    mirror.faults[url(2021)] = [
        (429, {"Retry-After": 30}, b""),
        (200, {"Content-Length": 999}, games(2021)),
        (503, {"Retry-After": soon}, b""),
    ]
    assert fetch(results=ONE) == [url(2021)] * 4
    assert mirror.waits == [0, 30, 4, pytest.approx(80, abs=20)]


@pytest.mark.parametrize(
    ("fault", "tries", "message"),
    [
        ((500, {}, b""), 4, "HTTP 500 Internal Server Error, after 4 tries"),
        ((429, {"Retry-After": 3600}, b""), 1, "a wait of 3,600 s"),
        ((403, {}, b""), 1, "HTTP 403 Forbidden"),
        ((206, {}, games(2021)), 1, "HTTP 206"),
        ((404, {}, b""), 1, "the source has nothing for this"),
        ((200, {}, b"<html>Slow down</html>"), 1, "an error page"),
        ((200, {}, dump({"error": "bad_UA"})), 1, "an error page"),
        ((200, {}, dump({"error": "bad_UA", "games": []})), 1, "an error message"),
        ((200, {}, games(2021)[:-5]), 1, "cut short"),
        ((200, {}, games(1999)), 1, "another season"),
        ((200, {}, dump({"games": [1]})), 1, "JSON of another kind"),
        ((200, {}, games(2021, home="a" * 2000)), 1, "more than"),
    ],
)
def test_a_bad_answer_is_never_saved(fetch, mirror, tmp_path, monkeypatch, fault, tries, message):
    monkeypatch.setattr(client, "MAX_BYTES", 1000)
    mirror.faults[url(2021)] = [fault] * 9
    with pytest.raises(UserError, match=message):
        fetch(results=ONE)
    assert len(mirror.requests) == tries
    assert saved(tmp_path) == ["study.yaml"]


def test_redirects_are_followed_only_within_the_site(fetch, mirror):
    # The same server under another name, so that nothing else is reached if this breaks.
    elsewhere = f"http://localhost:{mirror.server_port}/moved"
    mirror.files["/moved"] = games(2021)
    mirror.faults[url(2021)] = [(302, {"Location": to}, b"") for to in (elsewhere, "/moved")]
    with pytest.raises(UserError, match="a redirect to another site"):
        fetch(results=ONE)
    assert mirror.requests == [url(2021)]
    assert fetch(results=ONE) == [url(2021), "/moved"]


def test_a_failed_run_keeps_what_it_got_and_carries_on(fetch, mirror, tmp_path):
    mirror.faults[url(2020)] = [(403, {}, b"")]
    with pytest.raises(UserError, match="again to carry on"):
        fetch(results={"squiggle": "2019-"})
    with pytest.raises(UserError, match="Run `matchpaper fetch`"):
        read_by_build(tmp_path)
    assert fetch(results={"squiggle": "2019-"}) == [url(2023), url(2020), url(2019)]


def test_a_season_that_the_source_lacks_is_a_fault(fetch, mirror):
    del mirror.files[url(2020)]
    with pytest.raises(UserError, match="year=2020: the source has nothing"):
        fetch(results={"squiggle": "2019-"})
    with pytest.raises(UserError, match=r"games/2024\.json: the source has nothing"):
        fetch(results={"squiggle": "2023-2024"})


def test_a_site_that_sends_only_error_pages_is_left_alone(fetch, mirror):
    mirror.files = dict.fromkeys(mirror.files, b"<html>Are you human?</html>")
    with pytest.raises(UserError, match="5 wrong answers in a row"):
        fetch(results={"squiggle": "2015-"})
    assert len(mirror.requests) == 5


def test_squiggle_is_not_called_without_a_contact(fetch, mirror):
    with pytest.raises(UserError, match="Add a line `contact: `"):
        fetch(contact="", results=ONE)
    assert mirror.requests == []


def test_afltables_follows_only_links_to_the_seasons_matches(fetch, mirror, tmp_path, capsys):
    links = ["2021/01", "2021/02", "2021/03", "2020/04", "2021/../../05"]
    body = "".join(f'<a href="../stats/games/{link}.html">' for link in links)
    match = page("Ants v Bees - 1-May-2021 - Match Stats", "Scoring progression")
    first, second, third = (f"/afltables/stats/games/2021/0{n}.html" for n in (1, 2, 3))
    mirror.files |= {"/afltables/seas/2021.html": page("2021 Season Scores", body)}
    mirror.files |= {first: match, second: match}
    mirror.faults |= {first: [(200, {}, page("Not found"))], second: [(200, {}, match[:-9])]}
    with pytest.raises(UserError, match=r"(?s)01.html: sent an error page.*02.html: .*cut short"):
        fetch(scores={"afltables": "2021"})
    assert fetch(scores={"afltables": "2021"}) == [first, second, third]
    assert read_by_build(tmp_path, "scores") == [f"data/afltables/2021/0{n}.html" for n in (1, 2)]
    assert "Nothing yet at" in capsys.readouterr().out
    assert "example.org" not in mirror.agents[first]


def test_wyscout_takes_one_member_of_the_archive(fetch, mirror, tmp_path):
    members = {"matches_England.json": [{"wyId": 7, "teamsData": {}}], "../other.json": []}
    events = "/wyscout/processed-v2/files/7.json"
    mirror.files["/wyscout/raw_data/matches.zip"] = archive(members)
    mirror.files[events] = dump({"events": [{"matchId": 7}]})
    mirror.faults["/wyscout/raw_data/matches.zip"] = [(200, {}, archive(members)[:-30])]
    mirror.faults[events] = [(200, {}, dump({"events": [{"matchId": 8}]}))]
    for message in ("no whole archive", "another match"):
        with pytest.raises(UserError, match=message):
            fetch(sport="soccer", events={"wyscout": "england"})
    assert fetch(sport="soccer", events={"wyscout": "england"}) == [events]
    assert saved(tmp_path / "data") == [
        f"wyscout/{name}"
        for name in (".fetched.jsonl", "england/events/7.json", "england/matches.json")
    ]


def test_statsbomb_saves_events_only_with_their_lineups(fetch, mirror, tmp_path):
    matches = [{"match_id": number, "match_date": "2016-05-01"} for number in (101, 102)]
    mirror.files |= {f"/statsbomb/events/{n}.json": dump([{"period": 1}]) for n in (101, 102)}
    mirror.files["/statsbomb/matches/2/27.json"] = dump(matches)
    mirror.files["/statsbomb/lineups/101.json"] = dump([{"lineup": []}])
    fetch(sport="soccer", events=STATSBOMB)
    assert read_by_build(tmp_path, "events") == [
        f"data/statsbomb/2-27/{name}.json" for name in ("events/101", "lineups/101", "matches")
    ]
    assert fetch(sport="soccer", events=STATSBOMB) == ["/statsbomb/lineups/102.json"]


def test_an_id_from_the_server_cannot_become_a_path(fetch, mirror, tmp_path):
    matches = [{"match_id": "../../../up", "match_date": "2016-05-01"}]
    mirror.files["/statsbomb/matches/2/27.json"] = dump(matches)
    with pytest.raises(UserError, match="without usable match ids"):
        fetch(sport="soccer", events=STATSBOMB)
    assert saved(tmp_path) == ["study.yaml"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"results": {"squigle": "2021"}}, "results: unknown source 'squigle'. Did you mean"),
        ({"odds": ONE}, "squiggle is a source of results and tips, not of odds"),
        ({"results": {"squiggle": "2021-22"}}, "Write 2017, 2017-2022 or 2017-"),
        ({"results": {"squiggle": "2021-2020"}}, "must run forwards"),
        ({"tips": {"squiggle": "2000-"}}, "from 2017 or later"),
        ({"events": {"wyscout": "wales"}}, "not one of england"),
        ({"events": {"wyscout": "england"}}, "wyscout is a source for `sport: soccer`"),
        ({"events": {"statsbomb": {"competition": "..", "season": 1}}}, "competitions.json"),
        ({"results": ONE, "contact": "a\nb"}, "contact: write an email address"),
    ],
)
def test_a_fault_in_the_study_names_its_remedy(fetch, data, message):
    with pytest.raises(UserError, match=message):
        fetch(**data)


def test_a_download_after_a_torn_record_is_still_known_as_ours(tmp_path):
    (tmp_path / RECORD).write_text('{"path": "a.js')
    Store(tmp_path).save("b.json", b"{}", "url", date(2031, 4, 5))
    assert Store(tmp_path).fetched_on("b.json") == date(2031, 4, 5)
