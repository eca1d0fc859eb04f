import json

import numpy as np
import pytest

import pymulan as pm
from pymulan.data import written_dates
from tests.io.files import CASES, assert_same

EXPECTED = {
    path.parent.name: json.loads(path.read_text(encoding="utf-8"))
    for path in sorted(CASES.glob("*/expected.json"))
}
GOOD = [name for name, expected in EXPECTED.items() if expected["outcome"] == "ok"]
BAD = [name for name in EXPECTED if name not in GOOD]


def load_case(name):
    xml = CASES / name / "labels.xml"
    return pm.load(next((CASES / name).glob("data.*")), xml=xml if xml.exists() else None)


def declared(attribute):
    values = {"values": list(attribute.values)} if attribute.is_nominal else {}
    return {"name": attribute.name, "type": attribute.kind, **values}


def decoded(features):
    def value(cell, attribute):
        if np.isnan(cell):
            return None
        if attribute.kind == "date":
            return written_dates(np.array([cell]), attribute.date_format)[0]
        return attribute.values[int(cell)] if attribute.is_nominal else cell

    return [list(map(value, row, features.attributes)) for row in features.dense()]


def input_columns(data):
    """Each column that is not a label, by name: its declaration and its cells."""
    columns = {extra.name: (declared(extra), list(cells)) for extra, cells in data.extras.items()}
    rows, attributes = decoded(data.features), data.features.attributes
    if data.is_bags:
        inner = [declared(attribute) for attribute in attributes]
        starts = data.features.offsets
        bags = [rows[starts[i] : starts[i + 1]] or None for i in range(len(data))]
        declaration = {"name": data.bag_name, "type": "relational", "attributes": inner}
        return columns | {data.bag_name: (declaration, bags)}
    return columns | {a.name: (declared(a), [r[j] for r in rows]) for j, a in enumerate(attributes)}


def test_all_cases_are_found():
    assert (len(GOOD), len(BAD)) == (64, 20)


@pytest.mark.parametrize("name", GOOD)
def test_content(name):
    data, expected = load_case(name), EXPECTED[name]
    by_name = input_columns(data)
    columns = [by_name[column] for column in data.column_names if column in by_name]
    assert [declaration for declaration, _ in columns] == expected["features"]
    assert [list(row) for row in zip(*(cells for _, cells in columns), strict=True)] == expected[
        "X"
    ]
    assert data.label_names == expected["labels"]
    assert np.where(data.known, data.Y, None).tolist() == expected["Y"]
    assert data.weights.tolist() == expected["weights"]
    assert data.hierarchy == (expected["hierarchy"] or {})


@pytest.mark.parametrize("name", GOOD)
def test_round_trip(name, tmp_path):
    data = load_case(name)
    data.save(tmp_path / "copy.arff")
    assert_same(pm.load(tmp_path / "copy.arff"), data)


@pytest.mark.parametrize("name", BAD)
def test_error(name):
    with pytest.raises(pm.DataError) as raised:
        load_case(name)
    message, expected = str(raised.value).replace(str(CASES / name), ""), EXPECTED[name]
    assert message[1:].startswith(("data.arff", "labels.xml"))
    if expected["line"] is not None:
        assert f", line {expected['line']}:" in message
    if expected["mentions"] is not None:
        assert expected["mentions"] in message
