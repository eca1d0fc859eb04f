from itertools import permutations

import pytest

import pymulan as pm
from pymulan.cli import main
from tests.io.files import assert_same_cells


@pytest.fixture
def convert(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        with pytest.raises(SystemExit) as ended:
            main(["convert", *line.split()])
        return ended.value.code, capsys.readouterr().err

    return call


@pytest.mark.parametrize(("first", "second"), list(permutations(["arff.gz", "tsv", "svm"], 2)))
def test_between_all_formats(convert, first, second):
    assert convert(f"topics a.{first}")[0] == 0
    assert convert(f"a.{first} b.{second} --labels 9")[0] == 0
    assert_same_cells(pm.load(f"b.{second}", labels=9), pm.load("topics"))


def test_a_spreadsheet_with_tags_and_back(convert, tmp_path):
    text = "size;genres\n1,5;jazz|rock\n2;\n"
    (tmp_path / "songs.csv").write_text(text)
    said = "songs.arff and songs.xml: 2 rows, 1 features, 2 labels\n"
    assert convert("songs.csv songs.arff --read tags=genres") == (0, said)
    assert convert("songs.arff back.csv --write tags=genres --write decimal=,")[0] == 0
    assert (tmp_path / "back.csv").read_text() == text.replace("jazz|rock", '"jazz|rock"')


def test_inputs_are_never_replaced(convert, tmp_path):
    convert("outings x.arff")
    (tmp_path / "x.xml").write_text((tmp_path / "x.xml").read_text() + "<!-- mine -->")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for line in ("x.arff ./x.arff", "x.arff x.arff.gz --labels 2"):
        status, err = convert(line)
        assert status == 2
        assert "is an input" in err
    assert convert("x.arff x.arff.gz")[0] == 0
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("outings x.docx", "or pass format="),
        ("outings x.xlsx", "xlsx files are only read"),
        ("outings absent/x.arff", "folder does not exist"),
        ("outings x.arff --write sparse", "--write takes KEY=VALUE"),
        ("outings x.arff --write path=y", "unknown option 'path'"),
        ("outings x.csv --write sparse=true", "does not apply to csv"),
        ("landscapes x.svm", "cannot hold bags"),
    ],
)
def test_mistakes_leave_no_file(convert, tmp_path, line, words):
    status, err = convert(line)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert words in err
