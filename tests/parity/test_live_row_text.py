"""Seeds from the text of a row, beside those of Weka's own generators."""

import numpy as np
import pytest
from pymulan_interop._tables import class_header, with_class
from scipy import sparse

from pymulan import Attribute, Features
from pymulan._util import JavaRandom
from pymulan.singlelabel import ClassColumn
from pymulan.singlelabel._row_text import RowSeeds, _number, table_seed
from tests.parity.live import java_class

pytestmark = pytest.mark.java

NAMES = ("plain", "two words", "it's", "50%", "?", "", "{a,b}", "tab\there", "é😀")


def test_numbers_are_written_as_weka_writes_them():
    random = np.random.default_rng(0)
    numbers = np.concatenate(
        [
            random.normal(size=500) * 10.0 ** random.integers(-9, 16, 500),
            (10 * random.integers(-(10**7), 10**7, 500) + 5) / 1e7,
            np.arange(-300, 300) / 128,
            [0.0, -0.0, 5e-7, -5e-7, 1.5e-6, 0.9999995, 100.0, 1e10, 1e15 + 0.125, 1e22],
        ]
    ).tolist()
    weka = java_class("weka.core.Utils")
    assert [_number(x) for x in numbers] == [str(weka.doubleToString(x, 6)) for x in numbers]


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_a_table_seeds_the_same_generator(store):
    java_class("weka.core.Instances")
    random = np.random.default_rng(1)
    cells = np.column_stack([random.normal(size=(40, 3)), random.integers(0, len(NAMES), 40)])
    cells[random.random(cells.shape) < 0.3] = 0
    cells[random.random(cells.shape) < 0.1] = np.nan
    declared = [*map(Attribute, "abc"), Attribute("d", "nominal", NAMES)]
    features, target = Features(store(cells), declared), random.integers(0, 3, 40)
    rows = with_class(class_header(features.attributes, NAMES[:3]), features, target, np.ones(40))
    for seed in range(-10, 30):
        ours = JavaRandom(
            RowSeeds(features, ClassColumn(NAMES[:3])).draw(target, np.arange(40), seed)
        )
        assert ours.signed_int() == rows.getRandomNumberGenerator(seed).nextInt()

    class_second = features.extended(target[:, None], [Attribute("y", "nominal", NAMES[:3])])
    class_second = class_second.select([0, 4, 1, 2, 3])
    seeds = RowSeeds(features, ClassColumn(NAMES[:3], place=1))
    for seed in range(20):
        expected = table_seed(class_second, seed)
        assert seeds.draw(target, np.arange(40), seed) == expected
