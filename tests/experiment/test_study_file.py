import os
from pathlib import Path
from textwrap import dedent

import pytest

import pymulan as pm
from pymulan.catalogue._changes import CHANGES
from pymulan.experiment._study_file import read_study
from tests.experiment.studies import TWO_LEARNERS, run, written

STUDIES = Path(__file__).parents[2] / "resources" / "studies"

DATA = 'datasets = ["outings"]\n'
BR = 'learners.BR = "BinaryRelevance(J48())"\n'
RL = DATA + '[learners.RL]\nlearner = "RandomLabel(J48())"\n'
GRID = DATA + BR + 'learners.RL = { learner = "RandomLabel()", grid.threshold = [0.1, 0.2] }\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DATA + BR + "fold = 3", "unknown key 'fold'; did you mean 'folds'"),
        (DATA + BR + "folds = 1", "folds must be a whole number >= 2"),
        (DATA + BR + "folds = 9999", "'outings'.*not 9999"),
        (DATA + BR + "folds = ", "not valid TOML"),
        (DATA + BR + "folds = 3\nholdout = 0.2", "folds and holdout cannot be combined"),
        (DATA + BR + "given_split = true\nrepeats = 3", "repeats goes with folds or holdout"),
        (
            DATA + BR + "given_split = true\nstratify = 'iterative'",
            "stratify goes with folds or holdout",
        ),
        (DATA + BR + "stratify = 'iterate'", "did you mean 'iterative'"),
        (DATA + BR + "measures = ['Haming Loss']", "did you mean 'Hamming Loss'"),
        (DATA + BR + "measures = ['Macro RMSE']", "Macro RMSE applies to no learner"),
        (DATA + BR + "measures = ['Hierarchical Loss']", "needs a label hierarchy"),
        (DATA + BR + "base_learners.NB = 'NaiveBayes()'", "no learner uses base_learners"),
        (DATA + "[learners]\nBR = 'BinaryRelevance()'\nfolds = 3", r"above the first \[table\]"),
        (DATA, "learners is missing"),
        (BR, "datasets is missing"),
        (BR + "datasets = []", "datasets must be a list with an item"),
        (BR + "datasets = ['outing']", "did you mean 'outings'"),
        (BR + "datasets = ['outings', 'outings']", "two data sets are named 'outings'"),
        (BR + "datasets = [{ pth = 'x.arff' }]", "did you mean 'path'"),
        (BR + "datasets = [{ path = 'a.arff', test = 'b.arff' }]", "without given_split"),
        (BR + "datasets = ['landscapes']", "'BR' on data set 'landscapes'.*bags"),
        (DATA + "learners.X = 'BinaryRelevanc(J48())'", "'X'.*did you mean 'BinaryRelevance'"),
        (DATA + "learners.X = 'J48()'", "'X'.*wrap it"),
        (DATA + "learners.X = 'BinaryRelevance($base)'", r"needs a \[base_learners\]"),
        (DATA + "learners.X = { learner = 'RandomLabel()', grid.estimator.C = [1] }", "write out"),
        (RL + "grid.treshold = [0.1]", "did you mean 'threshold'"),
        (RL + "grid.threshold = [0.1, 7]", "threshold must be.*not 7"),
        (RL + "grid.threshold = 0.1", "threshold must be a list"),
        (RL + "grid.threshold = [0.1, 0.1]", r"RL\(threshold=0.1\) is listed twice"),
        (RL + "tune.threshold = [0.1]", "tune_by is missing"),
        (RL + "tune.threshold = [0.1, 7]\ntune_by = 'Coverage'", "not 7"),
        (RL + "tune.threshold = [0.1]\ntune_by = 'Macro MAE'", "cannot be tuned by Macro MAE"),
        (RL + "tune.threshold = [0.1]\ngrid.threshold = [0.2]", "only one of grid, tune"),
        (RL + "per_dataset.outing.threshold = 0.1", "did you mean 'outings'"),
        (GRID + "hypotheses.H.compare = { a = 'BR' }", "at least two"),
        (GRID + "hypotheses.H.compare = { a = 'BR', b = 'LP' }", "no variant has learner = 'LP'"),
        (GRID + "hypotheses.H.compare = { a = 'BR', b = 'RL' }", "cannot be paired"),
        (GRID + "hypotheses.H.compare = { a = 'BR', b = { treshold = 0.1 } }", "'threshold'"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, text, message):
    with pytest.raises(ValueError, match=f"study.toml.*{message}"):
        run(tmp_path, text)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    plain = read_study(written(tmp_path, 'title = "été"' + TWO_LEARNERS)).plan
    path = tmp_path / "study.toml"
    path.write_text('title = "été"' + dedent(TWO_LEARNERS), encoding=encoding, newline="\r\n")
    assert read_study(path).plan == plain


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "data").mkdir()
    pm.load("outings").save(tmp_path / "data" / "mine.arff")
    entries = 'datasets = ["data/mine.arff", { name = "again", path = "data/mine.arff" }]'
    plan = read_study(written(tmp_path, BR + entries)).plan
    assert [dataset.name for dataset in plan.datasets] == ["data/mine.arff", "again"]


def test_a_csv_file_with_reading_options(tmp_path):
    (tmp_path / "a.csv").write_text("id;x;p;q\n1;0,5;0;1\n2;1,5;1;1\n3;2,5;1;0\n")
    entry = '{ path = "a.csv", labels = ["p", "q"], read = { decimal = ",", ignore = "id" } }'
    [dataset] = read_study(written(tmp_path, f"{BR}folds = 3\ndatasets = [{entry}]")).datasets
    assert dataset.data.X.tolist() == [[0.5], [1.5], [2.5]]


def test_grids_spread_over_base_learners_and_nested_parameters(tmp_path):
    text = """
        datasets = ["outings", "topics"]
        base_learners = { A = "SMO()", B = "SMO(C=5)" }
        [learners]
        LP = { learner = "LabelPowerset($base)", grid.threshold = ["None", 0.5] }
        BR = { learner = "BinaryRelevance()", grid = { estimator = ["SMO()"], estimator__C = [2] } }
        RL = { learner = "RandomLabel(SMO())", per_dataset.topics.estimator.C = 3 }
    """
    variants = read_study(written(tmp_path, text)).plan.variants
    assert {variant.name: variant.expression for variant in variants} == {
        "LP(A, threshold=None)": "LabelPowerset(SMO())",
        "LP(A, threshold=0.5)": "LabelPowerset(SMO(), threshold=0.5)",
        "LP(B, threshold=None)": "LabelPowerset(SMO(C=5))",
        "LP(B, threshold=0.5)": "LabelPowerset(SMO(C=5), threshold=0.5)",
        "BR(estimator=SMO(), estimator__C=2)": "BinaryRelevance(SMO(C=2))",
        "RL": "RandomLabel(SMO()); on topics: RandomLabel(SMO(C=3))",
    }


def on_sample(tmp_path, name, **samples):
    text = (STUDIES / name).read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("datasets =")]
    for sample in samples.values():
        pm.load(sample).save(tmp_path / f"{sample}.arff")
    entries = ", ".join(
        f'{{ name = "{name.replace("_", "-")}", path = "{sample}.arff" }}'
        for name, sample in samples.items()
    )
    return read_study(written(tmp_path, "\n".join([f"datasets = [{entries}]", *lines]))).plan


def test_the_random_label_study_pairs_its_variants_as_the_paper_does(tmp_path):
    plan = on_sample(tmp_path, "random-label.toml", emotions="outings")
    h0, h1, h2, h3, _ = plan.hypotheses
    assert [[len(variants) for variants in h.groups.values()] for h in (h0, h1, h2, h3)] == [
        [15] * 2,
        [15] * 2,
        [3] * 5,
        [3] * 4,
    ]
    assert [name.replace("=L", "=10L") for name in h0.groups["C = L"]] == h0.groups["C = 10L"]
    assert h1.groups["SR"][-1] == "SR(SMO, threshold=0.5)"
    assert h1.groups["RL"][-1] == "RL(SMO, n_models=L, threshold=0.5)"


def test_the_eldct_study_makes_the_papers_splits(tmp_path):
    plan = on_sample(tmp_path, "eldct.toml", scene_miml="landscapes", reuters_miml="landscapes")
    assert plan.protocol.startswith("5 splits holding out 25%")
    assert [v.name for v in plan.variants[:4]] == ["ELDCT", "MIMLSVM+", "MIMLBoost", "MIMLSVM"]


@pytest.mark.parametrize(
    "text",
    [
        "datasets = " + "[" * 21 + "]" * 21,
        "datasets = " + "[" * 5000 + "]" * 5000,
        "title = " + "{ a = " * 5000 + "1" + " }" * 5000,
        RL + "grid" + ".a" * 30 + " = [1]",
        RL + "grid" + """.a . "b".'c'""" * 1000 + " = [1]",
        "[a" + ".a" * 5000 + "]",
    ],
    ids=range(6),
)
def test_nesting_is_limited(tmp_path, text):
    with pytest.raises(ValueError, match=r"study\.toml: .* nest at most 20 levels"):
        run(tmp_path, text)


def test_an_endless_key_is_refused_unparsed(tmp_path, monkeypatch):
    monkeypatch.delattr("tomllib.loads")
    with pytest.raises(ValueError, match="nest at most"):
        run(tmp_path, "a" + ".a" * 1_000_000 + " = 1")


THOUSAND = list(range(1, 1001))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            RL + "".join(f"grid.{name} = {THOUSAND}\n" for name in "abc"),
            "1,000,000,000 combinations of settings, and the limit is 10,000; 'RL' makes the most",
        ),
        (RL + f"grid.a = {THOUSAND}\ntune.b = {THOUSAND}", "1,000,000 combinations"),
        (
            DATA
            + "".join(
                f"learners.L{n} = {{ learner = 'X', grid.a = {THOUSAND} }}\n" for n in range(11)
            ),
            "11,000 combinations",
        ),
        (
            DATA
            + "".join(f"base_learners.B{n} = 'J48()'\n" for n in range(6))
            + f"learners.L = {{ learner = '$base', grid.a = {THOUSAND}, per_dataset.x.b = 1 }}",
            "12,000 combinations",
        ),
        (DATA + BR + "holdout = 0.2\nrepeats = 10_001", "repeats must be .*10000"),
        (
            BR + f"holdout = 0.2\nrepeats = 10_000\ndatasets = {[f'{n}.csv' for n in range(101)]}",
            "101 × 1 × 10,000 = 1,010,000 folds, and the limit is 1,000,000",
        ),
    ],
    ids=range(6),
)
def test_a_studys_size_is_limited_before_its_parts_are_made(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        run(tmp_path, text)


@pytest.mark.parametrize(
    "line",
    [
        r'datasets = ["C:\Users\me\songs.arff"]',
        r'datasets = ["data\train.arff"]',
        r'datasets = ["data\new"]',
        r'datasets = [{ path = "a.arff", xml = "data\best.xml" }]',
        DATA + r'learners."J48\tuned" = "BinaryRelevance()"',
    ],
)
def test_backslashes_that_toml_reads_as_escapes(tmp_path, line):
    with pytest.raises(ValueError, match=r"study\.toml.*write a path with forward slashes"):
        run(tmp_path, BR + line)


@pytest.mark.skipif(os.sep != "/", reason="a backslash parts folders here")
def test_a_windows_path_on_another_system(tmp_path):
    text = BR + r"datasets = ['data\songs.arff']"
    with pytest.raises(ValueError, match="forward slashes"):
        run(tmp_path, text)
    pm.load("outings").save(tmp_path / r"data\songs.arff")
    assert len(read_study(written(tmp_path, text)).datasets[0].data) == 360


def test_a_change_to_missing_values_reaches_a_fold_that_has_them_only_in_its_test_rows(
    tmp_path, monkeypatch
):
    (tmp_path / "x-train.csv").write_text("a,p,q\n1,0,1\n2,1,0\n")
    (tmp_path / "x-test.csv").write_text("a,p,q\n?,0,1\n2,1,0\n")
    learner = "BinaryRelevance(make_pipeline(SimpleImputer(), GaussianNB()))"
    text = 'datasets = [{ path = "x-train.csv", labels = 2 }]\ngiven_split = true\n'
    path = written(tmp_path, f'{text}[learners]\nimputing = "{learner}"\n')
    keys = read_study(path).plan.keys
    others = [change for change in CHANGES["Learner"] if change.revision != "missing values"]
    monkeypatch.setitem(CHANGES, "Learner", others)
    assert read_study(path).plan.keys != keys


def test_a_reading_option_is_sent_to_its_table(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('datasets = [{ path = "x.csv", tags = "t" }]\n[learners]\nk = "MLkNN()"\n')
    with pytest.raises(ValueError, match=r"data set 1: .*read = \{ tags = "):
        pm.run_study(study, tmp_path / "out")
