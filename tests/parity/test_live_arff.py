"""Java reads the ARFF files that we write, and finds the same values in them."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from tests import reference
from tests.parity.live import PUBLIC_SETS, assert_same_data, java_class

pytestmark = pytest.mark.java

RESOURCES = Path(__file__).parents[2] / "resources"
READABLE_CASES = [
    path.parent
    for path in sorted(RESOURCES.glob("*/*/expected.json"))
    if json.loads(path.read_text(encoding="utf-8"))["outcome"] == "ok"
]
LAYOUTS = pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])

texts = st.text(" \t\n\r'\"\\,%{}?@<&aé±語😀0", min_size=1, max_size=5)
doubles = st.floats(allow_infinity=False)


def assert_java_reads(data, folder, sparse):
    path = folder / "written.arff"
    data.save(path, sparse=sparse)
    utf8 = java_class("java.nio.charset.StandardCharsets").UTF_8
    stream = java_class("java.io.FileInputStream")(str(path))
    with java_class("java.io.InputStreamReader")(stream, utf8) as reader:
        instances = java_class("weka.core.Instances")(java_class("java.io.BufferedReader")(reader))
    assert_same_data(pm.from_weka(instances, data.label_names, task=data.task), data)


@LAYOUTS
@pytest.mark.parametrize("name", [*reference.SAMPLES, "landscapes"])
def test_samples(name, sparse, tmp_path):
    assert_java_reads(pm.load(name).take(slice(50)), tmp_path, sparse)


@LAYOUTS
@pytest.mark.public_data
@pytest.mark.parametrize("name", [*PUBLIC_SETS, "birds", "flags"])
def test_public_sets(name, sparse, tmp_path):
    data = reference.load(name, "test").take(slice(30))
    # medical's name says that its labels are first, which a saved copy puts right.
    data = replace(data, relation=data.relation.replace("-C 45", "-C -45", 1))
    assert_java_reads(data, tmp_path, sparse)


def test_the_format_cases_are_there():
    assert len(READABLE_CASES) > 20


@LAYOUTS
@pytest.mark.filterwarnings("ignore::pymulan.DataWarning")
@pytest.mark.parametrize("case", READABLE_CASES, ids=lambda folder: folder.name)
def test_whatever_we_can_read(case, sparse, tmp_path):
    data = pm.load(next(case.glob("*.arff*")), xml=next(case.glob("*.xml"), None))
    assert_java_reads(data, tmp_path, sparse)


@LAYOUTS
@given(
    names=st.lists(texts, min_size=3, max_size=3, unique=True),
    values=st.lists(texts, min_size=3, max_size=3, unique=True),
    numbers=st.lists(doubles, min_size=4, max_size=4),
    weight=st.floats(0, 1e300),
)
def test_awkward_names_values_and_numbers(tmp_path_factory, sparse, names, values, numbers, weight):
    columns = numbers, pd.Categorical([*values, None], values), [0, 1, np.nan, 0]
    frame = pd.DataFrame(dict(zip(names, columns, strict=True)))
    data = pm.MultiLabelInstances.from_frame(frame, 1, weights=[1, weight, 0.1, 1])
    assert_java_reads(data, tmp_path_factory.mktemp("arff"), sparse)
