"""Damaged files either load or raise DataError."""

import random

import pytest

import pymulan as pm
from tests.io.files import CASES, write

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
def test_csv_and_libsvm(tmp_path, name):
    draw, (text, options) = random.Random(1), TEXTS[name]
    assert not is_refused(write(tmp_path, name, text), **options)
    damaged = (write(tmp_path, name, mutated(text.encode(), draw)) for _ in range(250))
    assert {is_refused(path, **options) for path in damaged} == {True, False}
