import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

import pymulan as pm
from tests import reference
from tests.parity.live import assert_same_data

pytestmark = pytest.mark.java

AWKWARD = """\
@relation awkward
@attribute first {1,0}
@attribute note string
@attribute day date yyyy-MM-dd
@attribute colour {red,'pale blue'}
@attribute size numeric
@attribute second {0,1}
@data
1,'it\\'s',2020-02-29,'pale blue',0.1,0,{2.5}
0,?,?,?,?,?
?,plain,1999-12-31,red,-1e-300,1
"""


@pytest.fixture
def awkward(tmp_path):
    (tmp_path / "awkward.arff").write_text(AWKWARD)
    return pm.load(tmp_path / "awkward.arff", labels=["first", "second"])


@pytest.mark.parametrize("name", [*reference.SAMPLES, "landscapes"])
def test_samples_survive_the_round_trip(name):
    data = pm.load(name)
    back = pm.from_weka(pm.to_weka(data), data.label_names, hierarchy=data.hierarchy)
    assert_same_data(back, data)
    assert (back.features.is_sparse, back.hierarchy) == (data.features.is_sparse, data.hierarchy)


def test_weka_sees_columns_in_file_order_with_their_values(awkward):
    instances = pm.to_weka(awkward)
    assert instances.attribute_names() == ["first", "note", "day", "colour", "size", "second"]
    assert str(instances.get_instance(0)) == "1,'it\\'s',2020-02-29,'pale blue',0.1,0,{2.5}"
    assert str(instances.get_instance(1)) == "0,?,?,?,?,?"
    assert_same_data(pm.from_weka(instances.jobject, ["first", "second"]), awkward)


def test_sparse_rows_stay_sparse():
    data = pm.load("topics")
    row = pm.to_weka(data).jobject.instance(0)
    assert row.numValues() == data.X[[0]].nnz + data.Y[0].sum()


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(allow_infinity=False)),
    st.sampled_from([np.array, sparse.csr_array]),
)
def test_every_double_is_unchanged(matrix, store):
    targets = np.arange(len(matrix))[:, None] + 0.5
    data = pm.MultiLabelInstances.from_arrays(store(matrix), targets, weights=targets[:, 0] / 3)
    assert_same_data(pm.from_weka(pm.to_weka(data), 1), data)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["secnd"], "nearest is 'second'"),
        (6, "1 to 5 labels"),
        (0, "1 to 5"),
        (["colour"], "label"),
    ],
)
def test_wrong_labels_are_named(awkward, labels, message):
    with pytest.raises(pm.DataError, match=message):
        pm.from_weka(pm.to_weka(awkward), labels)


def test_other_objects_are_refused():
    with pytest.raises(TypeError, match="Instances, not str"):
        pm.from_weka("emotions.arff", 6)
    with pytest.raises(TypeError, match="MultiLabelInstances"):
        pm.to_weka(np.eye(2))
