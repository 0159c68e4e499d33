from datetime import date

import pytest
from study.settings_page import PAGE, page

from matchpaper.errors import UserError
from matchpaper.papers.catalogue import catalogue
from matchpaper.study.files import find_files
from matchpaper.study.loading import load_study

AFL = "competitions:\n  afl:\n    sport: afl\n    results: data\n"


def load(folder, text):
    (folder / "study.yaml").write_text(text)
    return load_study(folder)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (AFL + "titel: x", "unknown key 'titel'. Did you mean 'title'?"),
        (AFL + "    ods: x", "competitions.afl: unknown key 'ods'. Did you mean 'odds'?"),
        (AFL + "    papers: {scorng: {}}", "unknown paper 'scorng'. Did you mean 'scoring'?"),
        (AFL + "    papers: {scoring: {test_form: 1}}", "Did you mean 'test_from'?"),
        (AFL + "    papers: {scoring: {to: 2021-13-01}}", "to: '2021-13-01' is not a season"),
        (AFL + "    results: more", "line 5: the key 'results' is given twice"),
        (AFL + "seed: many", "seed: Input should be a valid integer"),
        (AFL + "title: [", "line 5"),
        (AFL.replace("  afl:", "  ../up:"), "'../up' cannot name a folder"),
        (AFL.replace("results", "odds"), "scoring needs `results` files"),
        ("", "competitions: this key is required"),
    ],
)
def test_a_fault_names_its_key_and_remedy(tmp_path, text, message):
    with pytest.raises(UserError, match=r"study\.yaml") as error:
        load(tmp_path, text)
    assert message in str(error.value)


def test_text_stays_text_and_empty_keys_take_defaults(tmp_path):
    study = load(
        tmp_path, AFL + "    name: No\n    odds:\n    papers:\n      scoring:\ntitle: 2027"
    )
    assert (study.title, study.competitions["afl"].name) == ("2027", "No")
    assert study.competitions["afl"].kinds() == ("results",)
    assert list(study.competitions["afl"].chosen_papers(catalogue())) == ["scoring"]


def test_a_bare_dash_names_no_files_and_demo_is_a_switch(tmp_path):
    afl = load(tmp_path, AFL + "    demo: no\n    odds:\n      -\n").competitions["afl"]
    assert (afl.demo, afl.odds) == (None, ())
    assert load(tmp_path, AFL.replace("results: data", "demo: True")).competitions["afl"].demo


def test_windows_take_seasons_and_dates(tmp_path):
    study = load(tmp_path, AFL + "    papers: {scoring: {from: 2000, to: 2014-06-22}}")
    settings = study.competitions["afl"].chosen_papers(catalogue())["scoring"]
    assert (settings.start, settings.to) == (2000, date(2014, 6, 22))
    dumped = settings.model_dump(mode="json", warnings="error")
    assert (dumped["start"], dumped["to"]) == (2000, "2014-06-22")


def test_folders_and_globs_pass_over_litter_and_built_output(tmp_path):
    for name in [
        "a/1.csv",
        "a/b/2.csv",
        "a/.DS_Store",
        "a/~$1.xlsx",
        "results/.matchpaper",
        "results/3.csv",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    for patterns in (["."], ["**/*.csv"], ["a", "a/1.csv"]):
        assert list(find_files(patterns, tmp_path)) == ["a/1.csv", "a/b/2.csv"]


def test_the_manual_lists_every_setting():
    assert PAGE.read_text("utf-8") == page()
