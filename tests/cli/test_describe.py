import json

import pytest

import pymulan as pm
from pymulan.cli import main
from pymulan.data._label_plot import label_figure


@pytest.fixture
def describe(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        with pytest.raises(SystemExit) as ended:
            main(["describe", *line.split()])
        return ended.value.code, *capsys.readouterr()

    return call


def test_table(describe):
    status, out, err = describe("instruments")
    rows = [line.split() for line in out.splitlines()]
    assert (status, err) == (0, "")
    assert ["cardinality", "2.7500"] in rows
    assert ["violin", "strings", "70", "0.1944"] in rows


def test_the_table_says_what_each_column_was_read_as(describe, tmp_path):
    lines = [f"{n},2025-01-{n + 1:02},{'ab'[n % 2]},{n % 7},note {n},p|q" for n in range(20)]
    (tmp_path / "x.csv").write_text("\n".join(["id,day,plan,size,body,topics", *lines]))
    out = describe("x.csv --read tags=topics --read text=body")[1]
    shown = "numbers size categories plan dates day text body no feature id label"
    assert shown in " ".join(out.split())


def test_many_columns_are_counted(describe):
    first = ", ".join(pm.load("topics").feature_names[:6])
    assert f"categories {first} and 144 more" in " ".join(describe("topics")[1].split())


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--read tags=topics", "--read ignore=id"),
        ("--read tags=topics", "--read ignore=person"),
        ("--labels topics", "--read tags=topics"),
        ("--labels p,q,r", "It also lacks 'q', 'r'\n"),
        ("--labels p,q,r,s,t,u", "It also lacks 'q', 'r', 's' and 2 more"),
    ],
)
def test_a_message_says_what_to_type(describe, tmp_path, options, remedy):
    lines = [f"{n},name{n},{n % 7},a|{'bc'[n % 2]}" for n in range(30)]
    (tmp_path / "x.csv").write_text("\n".join(["id,person,size,topics", *lines]))
    assert remedy in describe(f"x.csv {options}")[2]


def test_json(describe):
    figures, data = json.loads(describe("landscapes --format json")[1]), pm.load("landscapes")
    assert figures["instances"] == data.features.matrix.shape[0]
    assert figures["mean_ir"] == pm.imbalance(data).mean_ir
    assert [label["count"] for label in figures["per_label"].values()] == data.Y.sum(0).tolist()


def test_the_encoding_is_shown(describe, tmp_path):
    (tmp_path / "x.csv").write_text("Größe,été,hiver\n1.5,0,1\n2.5,1,0\n", encoding="cp1252")
    rows = [line.split() for line in describe("x.csv --labels 2")[1].splitlines()]
    assert ["encoding", "cp1252"] in rows
    assert json.loads(describe("x.csv --labels 2 --format json")[1])["encoding"] == "cp1252"


def test_mulan_layout(describe):
    assert describe("topics --format mulan")[1] == str(pm.statistics(pm.load("topics")))


def test_warnings(describe, tmp_path):
    rows = [f"{row},5,{row % 2},{int(row < 3)}" for row in range(30)]
    (tmp_path / "x-train.csv").write_text("\n".join(["id,c,p,q", *rows]))
    (tmp_path / "x-test.csv").write_text("\n".join(["id,c,p,q", *rows[:2], "99,6,0,0"]))
    for source in ("x-train.csv --test x-test.csv", "x.csv --given-split"):
        status, _, err = describe(f"{source} --labels p,q --folds 5")
        assert (status, err.count("warning: ")) == (0, 4)
        for words in (
            "'id' is an identifier",
            "constant: 'c'",
            "too rare for 5",
            "2 of the 3 test",
        ):
            assert words in err


def test_numeric_targets(describe):
    status, out, _ = describe("outings --labels 2 --read task=regression")
    assert status == 0
    assert ["target", "mean", "std", "min", "max"] in [line.split() for line in out.splitlines()]
    assert describe("outings --labels 2 --read task=regression --plot x.png")[0] == 2


def test_plot(describe, tmp_path):
    (tmp_path / "x.csv").write_text("a,$\\rare$,common\n1,1,1\n2,0,1\n")
    assert describe("x.csv --labels 2 --plot x.svg")[0] == 0
    assert "$\\rare$" in (tmp_path / "x.svg").read_text()
    bars, grid, _ = label_figure(pm.load("x.csv", labels=2), "x").axes
    assert [bar.get_width() for bar in bars.patches] == [2, 1]
    assert grid.images[0].get_array().tolist() == [[None, 0.5], [1, None]]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("outngs", "did you mean 'outings'"),
        ("absent.arff", "no such file"),
        ("outings --plot x.doc", ".png"),
        ("outings --read tag=x", "did you mean 'tags'"),
    ],
)
def test_mistakes(describe, line, words):
    status, out, err = describe(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_an_error_says_how_the_command_takes_the_option_that_it_names(pymulan, tmp_path):
    (tmp_path / "ticks.csv").write_text("size,a,b\n1,x,\n2,,x\n3,x,x\n")
    ended = pymulan("describe", "ticks.csv", "--labels", 2)
    assert ended.status == 2
    assert "--read blank_labels=" in ended.err
    assert (
        pymulan("describe", "ticks.csv", "--labels", 2, "--read", "blank_labels=absent").status == 0
    )
