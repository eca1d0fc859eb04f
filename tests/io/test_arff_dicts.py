import arff
import pytest

import pymulan as pm
from tests.io.files import CASES, SAMPLES, assert_same, assert_same_cells


@pytest.mark.parametrize("encode_nominal", [False, True])
@pytest.mark.parametrize(
    ("name", "form"), [("outings", arff.DENSE), ("topics", arff.LOD), ("topics", arff.COO)]
)
def test_from_each_of_its_forms(name, form, encode_nominal):
    text = (SAMPLES / name / f"{name}.arff").read_text()
    dictionary = arff.loads(text, encode_nominal=encode_nominal, return_type=form)
    xml = SAMPLES / name / f"{name}.xml"
    assert_same(pm.from_arff_dict(dictionary, xml, encode_nominal=encode_nominal), pm.load(name))


@pytest.mark.parametrize("name", ["outings", "topics"])
def test_liac_arff_writes_our_dictionary(name, tmp_path):
    data = pm.load(name)
    (tmp_path / "x.arff").write_text(arff.dumps(pm.to_arff_dict(data)))
    assert_same_cells(pm.load(tmp_path / "x.arff", labels=data.n_labels), data)


@pytest.mark.parametrize("case", ["string-attribute", "sparse-labels-one-zero", "missing-labels"])
def test_both_ways(case):
    data = pm.load(CASES / case / "data.arff", labels=3)
    assert_same(pm.from_arff_dict(pm.to_arff_dict(data), labels=3), data)


def test_positions_are_not_taken_for_values():
    dictionary = {"attributes": [("x", "REAL"), ("p", ["1", "0"])], "data": [[2.0, 0]]}
    with pytest.raises(pm.DataError, match="encode_nominal=True"):
        pm.from_arff_dict(dictionary, labels=1)
    assert pm.from_arff_dict(dictionary, labels=1, encode_nominal=True).Y.tolist() == [[1]]


def test_what_liac_arff_cannot_hold():
    with pytest.raises(pm.DataError, match="neither bags"):
        pm.to_arff_dict(pm.load("landscapes"))
