"""Tables as Weka and R write them, and those set apart by spaces."""

import numpy as np
import pandas as pd
import pytest

import pymulan as pm
from pymulan.io import load_unlabelled
from tests.io.files import write

PONDS_ARFF = r"""@relation ponds
@attribute 'water depth' numeric
@attribute bank {mud,'sand, then reeds','"firm" clay'}
@attribute 'Grey Heron' {0,1}
@attribute 'Cetti\'s Warbler' {0,1}
@data
1.5,mud,1,0
"""
PONDS_CSV = r"""'water depth',bank,'Grey Heron','Cetti\'s Warbler'
1.5,mud,1,0
0.5,'sand, then reeds',0,1
?,'\"firm\" clay',1,1
"""
FRUIT = {
    "spaces": "size weight red ripe\n1.5 20 1 0\n12.5 3 0 1\n7.5 8 1 1\n",
    "aligned": " size  weight red ripe\n  1.5      20   1    0 \n 12.5  3 0 1\n\n7.5 8 1 1\n",
    "decimal commas": "size weight red ripe\n1,5 20 1 0\n12,5 3 0 1\n7,5 8 1 1\n",
    "title": "Fruit, 2024\nsize weight red ripe\n1.5 20 1 0\n12.5 3 0 1\n7.5 8 1 1\n",
    "R": '"size" "weight" "red" "ripe"\n"1" 1.5 20 1 0\n"4" 12.5 3 0 1\n"3" 7.5 8 1 1\n',
    "R with tabs": "size\tweight\tred\tripe\na\t1.5\t20\t1\t0\nb\t12.5\t3\t0\t1\nc\t7.5\t8\t1\t1\n",
    "CelebA": "3\nsize weight red ripe \n1.jpg 1.5 20  1 -1\n2.jpg 12.5 3 -1  1\n3.jpg 7.5 8 1 1\n",
}


@pytest.mark.parametrize("title", ["", "Ponds\n"])
def test_wekas_quotes_are_not_part_of_the_text(tmp_path, title):
    data = pm.load(write(tmp_path, "x.csv", title + PONDS_CSV), labels=2)
    assert data.feature_names == ["water depth", "bank"]
    assert data.label_names == ["Grey Heron", "Cetti's Warbler"]
    assert data.to_frames()[0]["bank"].tolist() == ["mud", "sand, then reeds", '"firm" clay']


def test_wekas_csv_as_the_test_file_of_its_arff(tmp_path):
    train = pm.load(write(tmp_path, "x.arff", PONDS_ARFF), labels=2)
    test = pm.load(write(tmp_path, "later.csv", PONDS_CSV), like=train)
    assert (test.X[:, 1].tolist(), test.Y.tolist()) == ([0, 1, 2], [[1, 0], [0, 1], [1, 1]])


@pytest.mark.parametrize("values", [["'tis", "rock 'n' roll"], ["'a b'", "c"], ["'70s", "boys'"]])
def test_other_apostrophes_stay(tmp_path, values):
    frame = pd.DataFrame({"kind": pd.Categorical(values), "p": [0, 1]})
    pm.MultiLabelInstances.from_frame(frame, labels=1).save(tmp_path / "x.csv")
    assert pm.load(tmp_path / "x.csv", labels=1).to_frames()[0]["kind"].tolist() == values


@pytest.mark.parametrize("spelling", FRUIT)
def test_spaces_and_row_names(tmp_path, spelling):
    data = pm.load(write(tmp_path, "x.txt", FRUIT[spelling]), labels=2)
    assert (data.feature_names, data.label_names) == (["size", "weight"], ["red", "ripe"])
    assert data.X.tolist() == [[1.5, 20], [12.5, 3], [7.5, 8]]
    assert data.Y.tolist() == [[1, 0], [0, 1], [1, 1]]


@pytest.mark.parametrize("text", ["size,p\n1,5,1\n2,5,0\n", "size;p\n1.5;1;0\n2.5;0;1\n"])
def test_one_cell_too_many_is_not_always_a_name(tmp_path, text):
    with pytest.raises(pm.DataError, match="3 cells but the header has 2"):
        pm.load(write(tmp_path, "x.csv", text), labels=1)


@pytest.mark.parametrize("name", ["new.csv", "new.txt"])
def test_new_rows_of_one_text_are_not_split_at_spaces(tmp_path, name):
    train = pm.load(write(tmp_path, "x.ft", "__label__a some words\n"))
    path = write(tmp_path, name, "text\nthe soup was cold\nthe bill was wrong\n")
    features, _ = load_unlabelled(path, train.features.attributes, ["a"])
    texts = np.array(features.attributes[0].values)[features.column(0).astype(int)]
    assert texts.tolist() == ["the soup was cold", "the bill was wrong"]


def test_xrff_is_named(tmp_path):
    text = '<?xml version="1.0"?>\n<dataset name="ponds"><header/></dataset>\n'
    with pytest.raises(pm.DataError, match="XRFF, save it there as ARFF"):
        pm.load(write(tmp_path, "x.xrff", text), labels=2)


def test_a_long_cell_is_called_long(tmp_path):
    text = f"pages,text,open\n1,{'word ' * 30_000},0\n2,short,1\n"
    with pytest.raises(pm.DataError, match="line 2: a cell is longer than 131,072"):
        pm.load(write(tmp_path, "x.csv", text), labels=1)
