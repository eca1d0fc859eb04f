import csv
import re
import shutil
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import stats

import pymulan as pm
from pymulan.display import Bold, Table
from tests.experiment.studies import TWO_LEARNERS, run
from tests.pages import Page

ODD = r"=<b>&a_1%|$\x$"

STUDY = f"""
    title = '{ODD}'
    datasets = ["outings", "instruments", {{ name = '{ODD}', path = "mine.arff" }}]
    folds = 2
    measures = ["Hamming Loss"]
    base_learners = {{ NB = "NaiveBayes()", J48 = "J48()" }}
    [learners]
    '{ODD}' = "BinaryRelevance($base)"
    _RL = {{ learner = "RandomLabel($base)", grid.threshold = [0.0, 0.3] }}
    [hypotheses.two]
    statement = "Low does as well."
    [hypotheses.two.compare]
    low = {{ learner = "_RL", threshold = 0.0 }}
    '{ODD}' = {{ learner = "_RL", threshold = 0.3 }}
    [hypotheses.'../three'.compare]
    low = {{ learner = "_RL", threshold = 0.0 }}
    high = {{ learner = "_RL", threshold = 0.3 }}
    '{ODD}' = '{ODD}'
"""


def page_in(folder):
    return Page((folder / "report.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    pm.load("outings", split="train").save(folder / "mine.arff")
    run(folder, STUDY)
    return folder / "out"


def test_the_page_is_self_contained_and_has_every_part(out):
    page = page_in(out)
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    text = " ".join(page.texts)
    for part in ("Wilcoxon", "Holm", "Friedman", "Iman-Davenport", "Nemenyi", "CPU seconds", " ± "):
        assert part in text
    stems = ("ranks-three-hamming-loss", "threshold-hamming-loss", "labels-hamming-loss")
    figures = {f"{stem}.{suffix}" for stem in stems for suffix in ("svg", "pdf")}
    assert {path.name for path in (out / "figures").iterdir()} == figures


def test_names_stay_text_in_html_and_figures(out):
    page = page_in(out)
    assert "b" not in page.tags
    assert {ODD, f"{ODD}(NB)"} <= set(page.texts)
    images = [b64decode(a.partition(",")[2]) for a in page.addresses if a.startswith("data:image")]
    texts = [" ".join(ElementTree.fromstring(image).itertext()) for image in images]
    assert [ODD in text for text in texts] == [True] * 3
    assert "_RL(NB)" in texts[1]


def test_names_stay_text_in_csv_markdown_and_latex(out):
    for path in out.glob("**/*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any(ODD in cell for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)
    for name in ("summary", "tests", "pairs", "times"):
        markdown = (out / "tables" / f"{name}.md").read_text(encoding="utf-8")
        assert r"=&lt;b&gt;&amp;a\_1%\|\$\\x\$" in markdown
        latex = (out / "tables" / f"{name}.tex").read_text(encoding="ascii")
        assert r"=\textless{}b\textgreater{}\&a\_1\%\textbar{}\$\textbackslash{}x\$" in latex


def test_hypotheses_are_tested_on_the_blocks_they_declare(out):
    means = pm.load_study(out).mean("Hamming Loss")
    low, high, plain = (
        pd.concat([means[name.format(base)] for base in ("NB", "J48")])
        for name in ("_RL({}, threshold=0.0)", "_RL({}, threshold=0.3)", ODD + "({})")
    )
    two, three = pd.read_csv(out / "tables" / "tests.csv").itertuples()
    assert (two.n_blocks, three.n_blocks) == (6, 6)
    assert two.p_value == pytest.approx(stats.wilcoxon(low, high).pvalue)
    assert (high.to_numpy() < low.to_numpy()).all()
    assert two.verdict.endswith(f"{ODD} is better")
    assert three.p_value == pytest.approx(stats.friedmanchisquare(low, high, plain).pvalue)


def test_the_least_loss_on_each_data_set_is_marked(out):
    means = pm.load_study(out).mean("Hamming Loss")
    markdown = (out / "tables" / "summary.md").read_text(encoding="utf-8")
    rows = [line.split(" | ")[1:4] for line in markdown.splitlines() if " ± " in line]
    marked = [[cell.startswith("**") for cell in row] for row in rows]
    assert marked == np.isclose(means.T, means.min(axis=1)).tolist()


def test_the_store_alone_gives_the_same_files(out, tmp_path):
    shutil.copy(out / "study.sqlite", tmp_path)
    pm.report_study(tmp_path)
    for path in out.glob("**/*.*"):
        assert (tmp_path / path.relative_to(out)).read_bytes() == path.read_bytes(), path.name


def test_a_report_leaves_no_figure_for_pyplot_to_show(out, tmp_path):
    open_before = pyplot.get_fignums()
    pm.report_study(shutil.copytree(out, tmp_path / "copy"))
    assert pyplot.get_fignums() == open_before


def test_a_changed_study_leaves_no_outdated_files_and_keeps_the_users(out, tmp_path):
    shutil.copytree(out, tmp_path / "out")
    figures = tmp_path / "out" / "figures"
    shutil.copy(figures / "labels-hamming-loss.svg", figures / "labels-mine.svg")
    run(tmp_path, TWO_LEARNERS)
    assert [path.name for path in figures.iterdir()] == ["labels-mine.svg"]
    tables = {path.stem for path in (tmp_path / "out" / "tables").iterdir()}
    assert tables == {"summary", "datasets", "times"}


def test_without_hypotheses_all_learners_are_compared(tmp_path):
    text = """
        datasets = ["outings", "instruments"]
        folds = 2
        measures = ["Subset Accuracy"]
        learners.BR = "BinaryRelevance(NaiveBayes())"
        learners.LP = "LabelPowerset(NaiveBayes())"
        learners.Ranker = "MultiClassLearner(NaiveBayes())"
    """
    run(tmp_path, text)
    [test] = pd.read_csv(tmp_path / "out" / "tables" / "tests.csv").itertuples()
    # The ranker has no such measure, which must not cost the others their blocks.
    assert (test.hypothesis, test.test, test.n_blocks) == ("All learners", "Friedman", 2)
    assert "| Ranker | – |" in (tmp_path / "out/tables/summary.md").read_text(encoding="utf-8")


def test_a_long_latex_table_may_break_across_pages():
    short, long = (Table("T", ["a"], [[Bold("[x]")]] * n, "l").to_latex("t") for n in (2, 50))
    assert r"\begin{tabular}{l}" in short
    assert ("longtable" in short, r"\begin{longtable}" in long) == (False, True)
    pieces = long.split(r"\end{tabular}")
    assert [piece.count(r"\textbf{{[}x{]}} \\") for piece in pieces] == [25, 25, 0]


@pytest.mark.parametrize("n_rows", [0, 40, 41, 100])
def test_every_latex_row_stands_once_in_a_box_that_shrinks_to_the_line(n_rows):
    names = [f"row {number}" for number in range(n_rows)]
    latex = Table("T", ["a"], [[name] for name in names], "l").to_latex("t")
    boxes = re.findall(r"{lrbox}{0}(.*?){lrbox}.*?resizebox{.linewidth}", latex, re.DOTALL)
    assert len(boxes) == latex.count(r"\toprule") > 0
    assert re.findall(r"row \d+", "".join(boxes)) == names


def test_headings_ask_and_verdicts_answer(out):
    markdown = (out / "tables" / "tests.md").read_text(encoding="utf-8")
    headings = [line for line in markdown.splitlines() if line.startswith("## ")]
    assert headings[0].startswith("## two: do low and =")
    assert headings[1] == "## ../three: do they differ?"
    assert "Hypothesis: Low does as well. Wilcoxon" in markdown
    assert "../three: do they differ?" in page_in(out).texts
    assert pd.read_csv(out / "tables" / "tests.csv").verdict[1] == "yes, they differ"
    pairs = (out / "tables" / "pairs.md").read_text(encoding="utf-8")
    assert "No result could pass it with fewer than 7 blocks." in pairs


@pytest.mark.parametrize(("sizes", "needed"), [([1, 10], 6), ([1, 5, 10], 3)])
def test_too_few_data_sets_are_said_to_be_so(tmp_path, sizes, needed):
    text = f"""
        datasets = ["outings", "instruments"]
        folds = 2
        measures = ["Hamming Loss"]
        learners.kNN = {{ learner = "MLkNN()", grid.k = {sizes} }}
    """
    run(tmp_path, text)
    verdict = f"cannot tell: too few data sets, as significance needs {needed}"
    assert verdict in page_in(tmp_path / "out").texts


def test_many_data_sets_stand_in_rows_and_latex_tables_have_labels(tmp_path):
    pm.load("outings", split="test").save(tmp_path / "mine.arff")
    datasets = ", ".join(f'{{ name = "{name}", path = "mine.arff" }}' for name in "abcde")
    run(tmp_path, f'datasets = [{datasets}]\nmeasures = ["Coverage"]\nlearners.kNN = "MLkNN()"')
    latex = (tmp_path / "out" / "tables" / "summary.tex").read_text(encoding="ascii")
    assert r"Data set & kNN \\" in latex
    assert re.findall(r"\\label{(.*)}", latex) == ["tab:summary-coverage", "tab:summary-data-sets"]
