import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import pymulan as pm
from pymulan.experiment._fingerprints import data_checksum, digest
from pymulan.experiment._store import Cell, Store
from pymulan.experiment._study_file import read_study
from tests.experiment.studies import TWO_LEARNERS, counts, run

VERSION_1 = Path(__file__).parent / "formats" / "version-1"


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "study.sqlite")) as database, database:
        database.execute(statement)


def test_a_store_of_version_1_is_read_and_added_to(tmp_path):
    shutil.copy(VERSION_1 / "study.sqlite", tmp_path)
    pm.report_study(tmp_path)
    assert (tmp_path / "results.csv").read_text() == (VERSION_1 / "results.csv").read_text()
    earlier = Store(tmp_path).cells().keys()
    assert counts(run(tmp_path, TWO_LEARNERS, out=".")) == (6, 0)
    assert earlier < Store(tmp_path).cells().keys()


def test_keys_are_still_made_as_in_version_1(tmp_path):
    """If this fails, every stored study would be computed again."""
    shutil.copy(VERSION_1 / "study.sqlite", tmp_path)
    store = Store(tmp_path)
    assert read_study(VERSION_1 / "study.toml", as_mulan=True).plan.keys == store.plan().keys


def test_only_the_folds_that_a_mend_touches_are_computed_again(tmp_path):
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    stored = pm.load_study(tmp_path).mean("Macro-averaged AUC").loc["outings"]
    results = pm.run_study(tmp_path / "study.toml", tmp_path)
    assert counts(results) == (2, 2)
    mended = results.mean("Macro-averaged AUC").loc["outings"]
    assert mended["BR"] == stored["BR"]
    assert mended["LP"] > stored["LP"]
    assert counts(pm.run_study(tmp_path / "study.toml", tmp_path, as_mulan=True)) == (0, 4)
    assert (tmp_path / "results.csv").read_text() == (VERSION_1 / "results.csv").read_text()


def test_a_newer_format_is_refused(tmp_path):
    Store(tmp_path, create=True)
    execute(tmp_path, "PRAGMA user_version = 2")
    with pytest.raises(ValueError, match=r"has format 2.*upgrade pymulan"):
        pm.load_study(tmp_path)


@pytest.mark.parametrize(
    "make",
    [
        lambda folder: execute(folder, "CREATE TABLE mine (x)"),
        lambda folder: (folder / "study.sqlite").write_text("my notes " * 100),
    ],
    ids=["another database", "text"],
)
def test_a_foreign_file_is_refused_and_left_alone(tmp_path, make):
    make(tmp_path)
    before = (tmp_path / "study.sqlite").read_bytes()
    with pytest.raises(ValueError, match="not a pymulan study"):
        run(tmp_path, TWO_LEARNERS, out=".")
    assert (tmp_path / "study.sqlite").read_bytes() == before


def test_a_folder_without_a_study(tmp_path):
    with pytest.raises(FileNotFoundError, match="holds no study"):
        pm.report_study(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_fold_keeps_its_provenance_and_no_failure_replaces_it(tmp_path):
    run(tmp_path, TWO_LEARNERS)
    store = Store(tmp_path / "out")
    key, cell = next(iter(store.cells().items()))
    assert cell.checksum == data_checksum(pm.load("outings"))
    assert cell.versions["pymulan"] == pm.__version__
    assert cell.fit_seconds > 0
    store.add([Cell(key, cell.checksum, {}, error="late")], run=1, seconds=1)
    assert store.cells()[key].error is None


def test_a_learners_digest_has_its_parameters_and_no_addresses():
    def of(text):
        return digest(pm.make_learner(text))

    assert of("RandomLabel(SMO(C=1.0), n_jobs=2)") == of("RandomLabel(SMO())")
    assert of("RandomLabel(SMO(C=2.0))") != of("RandomLabel(SMO())")
    pipeline = "make_pipeline(SelectKBest(k={}), ExtraTreeClassifier())"
    assert of(pipeline.format(2)) == of(pipeline.format(2)) != of(pipeline.format(3))
