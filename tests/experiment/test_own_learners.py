"""A user's learner goes through studies, and an edit to it is never hidden by stored folds."""

import importlib
import py_compile
import sys
import threading

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

import pymulan as pm
from pymulan.experiment._live_code import LiveCode
from tests.experiment.own import RECALL, STUDY, constant, recall, write
from tests.experiment.studies import counts, per_fold, run

WITHOUT_MINE = STUDY.replace('mine = "Constant()"', "")
ALONE = STUDY.partition("[learners]")[0]

# The files, with VALUE where the edit goes. The first is the one that is imported.
LAYOUTS = {
    "one file": {"mine.py": constant("VALUE")},
    "a base class": {
        "mine.py": "import base\nclass Constant(base.Constant): pass",
        "base.py": constant("VALUE"),
    },
    "a helper's helper": {
        "mine.py": constant("level()", "from helper import level"),
        "helper.py": "import deep.down\ndef level(): return deep.down.LEVEL",
        "deep/down.py": "LEVEL = VALUE",
    },
    "an import in a method": {
        "mine.py": constant("LEVEL", within="from late import LEVEL"),
        "late.py": "LEVEL = VALUE",
    },
    "a package": {
        "method/mine.py": constant("LEVEL", "from .levels import LEVEL"),
        "method/__init__.py": "",
        "method/levels.py": "LEVEL = VALUE",
    },
    "a file of settings": {
        "mine.py": constant("LEVEL", "LEVEL = float(np.loadtxt(__file__[:-2] + 'txt'))"),
        "mine.txt": "VALUE",
    },
}


def lay_out(folder, files, value):
    for name, text in files.items():
        path = write(folder / name, text.replace("VALUE", str(value)))
        if value and path.suffix == ".py":
            py_compile.compile(path)
    return folder / next(iter(files))


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_with_two_workers_only_an_edited_learner_is_computed_again(tmp_path, files):
    for value, expected in ((1.0, (4, 0)), (0.0, (2, 2)), (0.0, (0, 4)), (1.0, (0, 4))):
        results = run(tmp_path, STUDY, imports=lay_out(tmp_path, files, value), n_jobs=2)
        assert (recall(results), counts(results)) == (value, expected)
    assert not {"mine", "base", "helper", "late", "method"} & sys.modules.keys()


def install(folder, library, version, level):
    """A library as pip leaves it, under a name that is not its module's."""
    write(folder / library / "__init__.py", f"def level(): return {level}")
    write(folder / f"py_{library}.dist-info/top_level.txt", library)
    write(folder / f"py_{library}.dist-info/METADATA", f"Name: py-{library}\nVersion: {version}")
    sys.modules.pop(library, None)
    importlib.invalidate_caches()


@pytest.mark.parametrize("has_file", [True, False])
@pytest.mark.parametrize(
    "source",
    [
        constant("levels.level()", "import levels"),
        constant("level()", "from levels import level"),
        constant("level()", within="from levels import level"),
    ],
    ids=["a module", "a function", "an import in a method"],
)
def test_only_upgrading_a_library_that_it_uses_computes_a_learner_again(
    tmp_path, monkeypatch, request, source, has_file
):
    site = tmp_path / "site-packages"
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    request.addfinalizer(lambda: sys.modules.pop("levels", None))

    def outcome_after(library, version, level):
        install(site, library, version, level)
        if has_file:
            results = run(tmp_path, STUDY, imports=write(tmp_path / "mine.py", source))
        else:
            results = run(tmp_path, WITHOUT_MINE, learners={"mine": in_a_notebook(source)})
        return recall(results), counts(results)

    assert outcome_after("levels", "1.0", 1.0) == (1, (4, 0))
    assert outcome_after("unused", "1.0", 0.0) == (1, (0, 4))
    assert outcome_after("levels", "1.1", 0.0) == (0, (2, 2))


def test_an_edit_during_a_run_does_not_reach_it(tmp_path):
    files = LAYOUTS["an import in a method"]
    mine = lay_out(tmp_path, files, 1.0)
    results = run(tmp_path, STUDY, imports=mine, progress=lambda *_: lay_out(tmp_path, files, 0.0))
    assert (recall(results), recall(run(tmp_path, STUDY, imports=mine))) == (1, 0)


def test_a_study_file_alone_imports_nothing(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write(tmp_path / "mine.py", "raise SystemExit").parent)
    with pytest.raises(ValueError, match=r"unknown learner 'Constant'.*needs --import"):
        run(tmp_path, STUDY)
    with pytest.raises(ValueError, match="holds only estimators"):
        run(tmp_path, STUDY.replace("Constant", "mine.Constant"))
    with pytest.raises(ValueError, match="unknown key 'imports'"):
        run(tmp_path, 'imports = ["mine"]' + STUDY)


def test_a_module_that_the_program_imported_runs_as_it_is_in_memory(tmp_path, monkeypatch):
    files = {
        "kept.py": constant("partner.level()", "import partner\nLEVEL = VALUE"),
        "partner.py": "import kept\ndef level(): return kept.LEVEL",
    }
    monkeypatch.syspath_prepend(lay_out(tmp_path, files, 1.0).parent)
    kept = importlib.import_module("kept")

    def outcome():
        results = run(tmp_path, ALONE, learners={"mine": kept.Constant()}, n_jobs=2)
        return recall(results), counts(results)

    try:
        assert [outcome(), outcome()] == [(1, (2, 0)), (1, (0, 2))]
        lay_out(tmp_path, files, 0.0)
        assert outcome() == (1, (2, 0))
        kept.LEVEL = 0.0
        assert outcome() == (0, (2, 0))
        lay_out(tmp_path, files, 1.0)
        assert recall(run(tmp_path, STUDY, imports="kept")) == 1
        assert sys.modules["kept"] is kept
    finally:
        del sys.modules["kept"], sys.modules["partner"]


def in_a_notebook(source):
    names = {"__name__": "__main__"}
    exec(source, names)
    return names["Constant"]()


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_class_without_a_file_follows_its_code(tmp_path, n_jobs):
    for value, expected in ((1.0, (4, 0)), (0.0, (2, 2)), (0.0, (0, 4))):
        mine = in_a_notebook(constant("level()", f"def level(): return LEVEL\nLEVEL = {value}"))
        results = run(tmp_path, WITHOUT_MINE, learners={"mine": mine}, n_jobs=n_jobs)
        assert (recall(results), counts(results)) == (value, expected)


def test_a_class_without_a_file_follows_what_its_methods_import(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    learners = {"mine": in_a_notebook(constant("LEVEL", within="from late import LEVEL"))}

    def recall_with(value):
        lay_out(tmp_path, {"late.py": "LEVEL = VALUE"}, value)
        return recall(run(tmp_path, ALONE, learners=learners))

    assert [recall_with(0.0), recall_with(1.0)] == [0, 1]
    importlib.import_module("late")
    try:
        assert recall_with(0.2) == 1
    finally:
        del sys.modules["late"]
    assert recall_with(0.2) == 0


@pytest.mark.parametrize(
    "above",
    [
        "level = lambda x=VALUE: x",
        "def made(x): return lambda: x\nlevel = made(VALUE)",
        "import functools\n@functools.cache\ndef level(): return VALUE",
        "import functools\nlevel = functools.partial(float, VALUE)",
        "import numba\n@numba.njit\ndef level(): return VALUE",
        "TABLE = np.r_[np.zeros(5000), VALUE, np.zeros(5000)]\nlevel = TABLE.max",
        "class A:\n @property\n def x(self): return VALUE\nlevel = lambda: A().x",
        "class A:\n @staticmethod\n def x(): return VALUE\nclass B(A): pass\nlevel = lambda: B.x()",
        "import enum\nclass A(enum.Enum):\n X = VALUE\nlevel = lambda: A.X.value",
        "import dataclasses as d\n@d.dataclass\nclass A:\n x: float = VALUE\nlevel = lambda: A().x",
        "def level(n=1): return level(0) if n else max({VALUE, -1, -2})",
    ],
)
def test_the_digest_of_code_follows_all_that_it_uses(above):
    sources = (
        constant("level()", above.replace("VALUE", value)) for value in ("1.0", "1.0", "0.0")
    )
    first, same, other = (LiveCode().digest(type(in_a_notebook(source))) for source in sources)
    assert first == same != other


def test_a_notebooks_other_variables_are_not_followed():
    # The learner has `data` as an argument, and `n_labels` as an attribute.
    sources = (constant(1.0, f"data = n_labels = {value}") for value in (1, 2))
    assert len({LiveCode().digest(type(in_a_notebook(source))) for source in sources}) == 1


def test_learners_that_differ_only_in_a_function_are_told_apart(tmp_path):
    functions = {"kept": lambda X: X, "erased": lambda X: X * 0}
    learners = {
        name: pm.BinaryRelevance(
            make_pipeline(FunctionTransformer(function), DecisionTreeClassifier(random_state=0))
        )
        for name, function in functions.items()
    }
    results = run(tmp_path, ALONE, learners=learners)
    assert counts(results) == (4, 0)
    assert recall(results, "kept") != recall(results, "erased")


def test_an_object_has_the_folds_of_its_expression(tmp_path):
    run(tmp_path, WITHOUT_MINE)
    results = run(tmp_path, ALONE, learners={"same": pm.BinaryRelevance(DummyClassifier())})
    assert counts(results) == (0, 2)


@pytest.mark.parametrize("base", [pm.RandomLabel, pm.LabelPowerset])
def test_a_subclass_keeps_its_own_decisions_and_parameters(tmp_path, base):
    class Contrary(base):
        def __init__(self):
            super().__init__(DummyClassifier(), threshold=0.1)

        def _predict(self, features):
            output = super()._predict(features)
            return pm.MultiLabelOutput(~output.bipartition, output.confidences)

    alone = pm.Evaluator(measures=[RECALL]).cross_validate(Contrary(), pm.load("outings"), 2)
    assert per_fold(run(tmp_path, ALONE, learners={"mine": Contrary()}), "mine") == alone.per_fold


def test_a_learner_that_only_decides_needs_no_declaration(tmp_path):
    mine = write(tmp_path / "mine.py", constant(1.0).replace("0.5, confidences", "0.5"))
    study = STUDY.replace('"]\n    [', '", "Coverage"]\n    [')
    results = run(tmp_path, study, imports=mine)
    assert recall(results) == 1
    assert np.isnan(results.mean("Coverage").loc["outings", "mine"])
    assert counts(run(tmp_path, study, imports=mine)) == (0, 4)


def test_a_failed_fold_names_the_line(tmp_path):
    results = run(tmp_path, STUDY, imports=write(tmp_path / "mine.py", constant("1 / 0")))
    assert set(results.failures["error"]) == {
        "ZeroDivisionError: division by zero (mine.py, line 12)"
    }


LOCK = threading.Lock()


class Locked(pm.BinaryRelevance):
    def _fit(self, data):
        with LOCK:
            super()._fit(data)


class Forgetful(pm.BinaryRelevance):
    def __init__(self, size=1):
        self.n = size


@pytest.mark.parametrize(
    ("learners", "message"),
    [
        ({"BR": pm.MLkNN()}, "both have a learner named 'BR'"),
        ({"mine": pm.MLkNN}, r"pass MLkNN\(\), not the class"),
        ({"mine": Forgetful()}, "must store each parameter unchanged"),
        ({"mine": Locked()}, "cannot be sent to workers.*lock"),
        ({1: pm.MLkNN()}, "name must be one line of text"),
        ([pm.MLkNN()], "learners must be a dict"),
    ],
)
def test_mistakes_are_refused_before_anything_is_stored(tmp_path, learners, message):
    with pytest.raises(ValueError, match=message):
        run(tmp_path, WITHOUT_MINE, learners=learners, n_jobs=2)
    assert not (tmp_path / "out").exists()
