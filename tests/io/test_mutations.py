"""Damaged files either load or raise DataError."""

import io
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

import pymulan as pm
from tests.io.files import CASES, write
from tests.io.test_arff_dialects import CLUS, KEEL

pytestmark = pytest.mark.filterwarnings("error", "ignore::pymulan.DataWarning")

PIECES = [bytes([byte]) for byte in b",;:'\"\\{}%?@<>&-+.e019 \t\r\n\0\x81\xff"] + [
    b"99999999999999999999",
    b"1e999",
    b"nan",
    b"@data",
    b"@end",
    b"relational",
    b"string",
    "²٣".encode(),
]
TEXTS = {
    "columns.csv": ('Title\n,a,b,p,q\n0,1.5,"x,y",1,no\n1,?,z,0,yes\n2,3,z,?,no\n', {"labels": 2}),
    "semicolons.csv": ("a;b;p\n1,5;2024-01-02;1\n1.002,5;2024-01-03;0\n", {"labels": ["p"]}),
    "tags.csv": ("a,t\n1,x|y\n2,\n3,?\n", {"tags": "t"}),
    "lists.csv": ("a,t\n1,\"['x', 'y']\"\n2,[]\n", {"tags": "t"}),
    "bags.csv": ("id,a,p,q\nx,1,1,0\nx,2,1,0\ny,3,0,1\n", {"bag": "id", "labels": 2}),
    "rows.svm": ("0,2 1:0.5 3:1 # note\n 2:1\n1\n", {}),
    "sized.svm": ("2 4 3\n0,2 0:0.5 3:1\n1 2:1\n", {}),
    "weka.csv": ("'a b',c,p\n1,'x, \\'y',1\n2,z,0\n", {"labels": 1}),
    "spaces.txt": ("a b p\nr1 1.5 2 -1\nr2 3 4 1\n", {"labels": 1}),
    "long.csv": ("id,a,t\nx,1,p\nx,1,q\ny,2,p\n", {"tags": "t", "merge": "id"}),
    "targets.svm": ("0.5,-2 1:0.5 3:1\n1,nan 2:1\n", {"task": "regression"}),
    "clus.arff": (CLUS, {}),
    "keel.dat": (KEEL, {}),
    "rows.jsonl": ('{"a": 1.5, "b": "x", "t": ["p", "q"]}\n{"a": null, "t": []}\n', {"tags": "t"}),
    "fasttext.txt": ("__label__p __label__q some words\nmore\n__label__p others\n", {}),
}


def mutated(content, draw):
    for _ in range(draw.randint(1, 3)):
        start, other = draw.randrange(len(content) + 1), draw.randrange(len(content) + 1)
        inserted = draw.choice(
            [b"", draw.choice(PIECES), draw.choice(PIECES), content[other:][:12]]
        )
        removed = draw.choice([0, 0, 1, 1, 1, 2, 5, 20, len(content)])
        content = content[:start] + inserted + content[start + removed :]
    return content


def is_refused(path, **options):
    try:
        data = pm.load(path, **options)
    except pm.DataError as error:
        return bool(error.path) or pytest.fail(f"no file is named in: {error}")
    assert len(data) > 0
    return False


def test_arff_and_xml(tmp_path):
    draw, outcomes = random.Random(1), set()
    for path in sorted(CASES.glob("*/data.*")):
        xml = path.with_name("labels.xml")
        xml = xml if xml.exists() else None
        for _ in range(12):
            damaged = write(tmp_path, path.name, mutated(path.read_bytes(), draw))
            outcomes.add(is_refused(damaged, xml=xml))
        for _ in range(4 if xml else 0):
            damaged = write(tmp_path, "labels.xml", mutated(xml.read_bytes(), draw))
            outcomes.add(is_refused(path, xml=damaged))
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", TEXTS)
def test_other_texts(tmp_path, name):
    draw, (text, options) = random.Random(1), TEXTS[name]
    assert not is_refused(write(tmp_path, name, text), **options)
    damaged = (write(tmp_path, name, mutated(text.encode(), draw)) for _ in range(250))
    assert {is_refused(path, **options) for path in damaged} == {True, False}


def matlab_file(inputs, **options):
    file = io.BytesIO()
    savemat(file, {"data": inputs, "target": [[1, -1, 1]]}, **options)
    # The first bytes are a remark with the time of day.
    return b"MATLAB 5.0".ljust(116) + file.getvalue()[116:]


def workbook_members():
    file = io.BytesIO()
    FRAME.astype({"t": str}).to_excel(file, index=False)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


FRAME = pd.DataFrame({"a": [1.5, 2, 3], "b": ["x", "y", None], "t": [["p", "q"], [], ["p"]]})
BAGS = np.array([np.ones((2, 2)), np.ones((1, 2)), np.ones((3, 2))], dtype=object)
BINARIES = {
    "dense.mat": (matlab_file(np.eye(3)), {}),
    "sparse.mat": (matlab_file(sparse.csc_array(np.eye(3))), {}),
    "bags.mat": (matlab_file(BAGS), {}),
    "packed.mat": (matlab_file(BAGS, do_compression=True), {}),
    "rows.parquet": (FRAME.to_parquet(), {"tags": "t"}),
}


@pytest.mark.parametrize("name", BINARIES)
def test_binary_files(tmp_path, name):
    draw, (content, options) = random.Random(1), BINARIES[name]
    assert not is_refused(write(tmp_path, name, content), **options)
    outcomes = set()
    # Each MATLAB file takes a process.
    for _ in range(4 if name.endswith(".mat") else 150):
        damaged = bytearray(content)
        damaged[draw.randrange(116, len(content))] = draw.choice([0, 1, 255, draw.randrange(256)])
        outcomes.add(is_refused(write(tmp_path, name, bytes(damaged)), **options))
        outcomes.add(is_refused(write(tmp_path, name, mutated(content, draw)), **options))
    assert True in outcomes


def test_a_file_that_crashes_scipy(tmp_path):
    doubles = (9).to_bytes(4, "little") + (72).to_bytes(4, "little")
    content = BINARIES["dense.mat"][0].replace(doubles, b"\0" + doubles[1:])
    assert is_refused(write(tmp_path, "x.mat", content))


def test_workbooks(tmp_path):
    draw, members, outcomes = random.Random(1), workbook_members(), set()
    for member in ["xl/worksheets/sheet1.xml"] * 120 + [*members] * 4:
        with zipfile.ZipFile(tmp_path / "x.xlsx", "w") as archive:
            for name, content in members.items():
                archive.writestr(name, mutated(content, draw) if name == member else content)
        outcomes.add(is_refused(tmp_path / "x.xlsx", tags="t"))
    assert outcomes == {True, False}
