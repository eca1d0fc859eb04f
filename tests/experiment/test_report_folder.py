"""A study replaces and removes only the files that it wrote."""

import os
import shutil
from pathlib import Path

import pytest

import pymulan as pm
from tests.experiment.studies import counts, run, written

VERSION_1 = Path(__file__).parent / "formats" / "version-1"
STUDY = """
    datasets = [{{ path = "{}", labels = 5 }}]
    folds = 2
    measures = ["Hamming Loss"]
    learners.prior = "BinaryRelevance(DummyClassifier())"
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def study(tmp_path):
    pm.load("outings").save(tmp_path / "outings.csv")
    return written(tmp_path, STUDY.format("outings.csv"))


def test_its_own_data_set_is_not_replaced(tmp_path):
    pm.load("outings").save(tmp_path / "results.csv")
    file = written(tmp_path, STUDY.format("results.csv"))
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match=r"results\.csv would be replaced"):
        pm.run_study(file, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["report.html", "tables/choices.tex", "tables/summary.tex"])
def test_a_users_file_is_refused_before_any_work(tmp_path, study, name):
    (tmp_path / "tables").mkdir()
    (tmp_path / name).write_text("typed in")
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match=Path(name).name):
        pm.run_study(study, tmp_path)
    assert contents(tmp_path) == before


def test_a_folder_with_other_files_is_used_again_and_again(tmp_path, study):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "mine.tex").write_text("typed in")
    assert [counts(pm.run_study(study, tmp_path)) for _ in range(2)] == [(2, 0), (0, 2)]
    assert (tmp_path / "tables" / "mine.tex").read_text() == "typed in"


def test_an_edited_table_is_kept(tmp_path, study):
    pm.run_study(study, tmp_path)
    (tmp_path / "tables" / "summary.tex").write_text("with my caption")
    with pytest.raises(FileExistsError, match=r"summary\.tex.*changed since"):
        pm.report_study(tmp_path)
    (tmp_path / "tables" / "summary.tex").rename(tmp_path / "tables" / "choices.tex")
    pm.report_study(tmp_path)
    assert (tmp_path / "tables" / "choices.tex").read_text() == "with my caption"


def test_the_report_beside_a_released_store_is_its_own(tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "out")
    run(tmp_path, 'datasets = ["topics"]\nfolds = 2\nlearners.BR = "BinaryRelevance()"')
    assert "topics" in (tmp_path / "out" / "results.csv").read_text()


def test_other_results_beside_a_released_store_are_not(tmp_path):
    shutil.copy(VERSION_1 / "study.sqlite", tmp_path)
    (tmp_path / "results.csv").write_text("patient,outcome\n")
    with pytest.raises(FileExistsError, match=r"results\.csv"):
        pm.report_study(tmp_path)


def test_a_table_open_in_a_spreadsheet_holds_back_no_other_file(tmp_path, study, monkeypatch):
    def as_on_windows(source, target, replace=os.replace):
        if Path(target).name in ("results.csv", "times.csv"):
            raise PermissionError(13, "Access is denied", str(source), None, str(target))
        replace(source, target)

    out = tmp_path / "out"
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        with pytest.raises(OSError, match=r"date: results\.csv, tables/times\.csv \(Access.*close"):
            pm.run_study(study, out)
    before = contents(out).keys()
    assert counts(pm.report_study(out)) == (0, 2)
    assert contents(out).keys() ^ before == {out / "results.csv", out / "tables" / "times.csv"}


def test_the_home_folder(tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    pm.load("outings").save(tmp_path / "outings.csv")
    written(tmp_path, STUDY.format("~/outings.csv"))
    assert counts(pm.run_study("~/study.toml", "~/mine")) == (2, 0)
    (tmp_path / "mine" / "report.html").unlink()
    assert pm.load_study("~/mine").reused == pm.report_study("~/mine").reused == 2
    assert (tmp_path / "mine" / "report.html").is_file()
    assert not list(Path().iterdir())
