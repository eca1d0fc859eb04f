"""One column that lists each row's labels."""

import csv
import json
import tracemalloc
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from pymulan.io import _limits
from tests.io.files import tag_sets, write

TREES = [{"oak", "elm"}, {"elm"}, set(), {"ash", "oak"}]
FILMS = "film,minutes,mood\nf1,91,calm\nf2,120,sad\nf1,91,sad\nf3,84,\nf4,70,?\n"


def load(folder, cells, **options):
    path = folder / "rows.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("size", "tags"), *((i + 0.5, c) for i, c in enumerate(cells))])
    return pm.load(path, tags="tags", **options)


@pytest.mark.parametrize(
    "cells",
    [
        ["<oak><elm>", "<elm>", "", "<ash> <oak>"],
        ["|oak|elm|", "|elm|", "nan", "|ash|oak|"],
        ["oak\nelm", "elm", "", "ash\r\noak"],
        ["oak,\nelm", "elm", "", "ash, oak"],
        ["'oak', 'elm'", "'elm'", "", '"ash", "oak"'],
        ["('oak', 'elm')", "('elm',)", "()", "('ash', 'oak')"],
        ["(oak, elm)", "(elm)", "()", "(ash, oak)"],
        ["{'oak', 'elm'}", "{'elm'}", "set()", "{'ash', 'oak'}"],
        ["{oak,elm}", "{elm}", "{}", '{ash,"oak"}'],
        ["['oak' 'elm']", "['elm']", "[]", "['ash'\n 'oak']"],
        ["[oak; elm]", "[elm]", "[]", "[ash; oak]"],
        ["[np.str_('oak'), np.str_('elm')]", "[u'elm']", "[nan]", "['ash', None, 'oak']"],
        ['c("oak", "elm")', "elm", "character(0)", 'c("ash", "oak")'],
        ['{"choices": ["oak", "elm"]}', "elm", "", '{"choices":["ash","oak"]}'],
        ["['oak', 'elm']", "elm", "NA", "['ash', 'oak']"],
    ],
    ids=lambda cells: cells[0],
)
def test_spellings(tmp_path, cells):
    assert tag_sets(load(tmp_path, cells)) == TREES


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["[red oak, elm]", "[red oak]"], {}, [{"red oak", "elm"}, {"red oak"}]),
        (["<c++><c#>", "<a, b>"], {}, [{"c++", "c#"}, {"a, b"}]),
        (["c++", "c#", "(other)"], {}, [{"c++"}, {"c#"}, {"(other)"}]),
        (["['a, b', 'c']", "['a, b']"], {"tag_separator": ","}, [{"a, b", "c"}, {"a, b"}]),
        (["['a', 'b']", "c|a"], {"tag_separator": "|"}, [{"a", "b"}, {"a", "c"}]),
        (['"a, b", c', "c"], {}, [{"a, b", "c"}, {"c"}]),
        (
            ["N (a, b), M", "N (a, b)"],
            {"labels": ["N (a, b)", "M"]},
            [{"N (a, b)", "M"}, {"N (a, b)"}],
        ),
        (["a#b", "b"], {"tag_separator": "#"}, [{"a", "b"}, {"b"}]),
        (["NA|EU", "NA"], {}, [{"NA", "EU"}, {"NA"}]),
        (["[red oak]", "[elm]"], {"labels": ["red oak", "elm"]}, [{"red oak"}, {"elm"}]),
        (["[1 2]", "[2]"], {"labels": ["1", "2", "3"]}, [{"1", "2"}, {"2"}]),
        (["12 0", "3"], {}, [{"12", "0"}, {"3"}]),
        (["[ 1 12]", "[0]"], {}, [{"1", "12"}, {"0"}]),
        (["[0, 1]", "[1]"], {}, [{"0", "1"}, {"1"}]),
        (["[0, 1]"], {"labels": ["0", "1", "2"]}, [{"0", "1"}]),
        (["rock 'n' roll|men's", "None"], {}, [{"rock 'n' roll", "men's"}, {"None"}]),
    ],
)
def test_tags_stay_whole(tmp_path, cells, options, expected):
    assert tag_sets(load(tmp_path, cells, **options)) == expected


@pytest.mark.parametrize(
    "spelling",
    [
        lambda row: str(row.tolist()),
        lambda row: str(row.astype(float)),
        lambda row: str(list(row)),
        lambda row: str((row == 1).tolist()),
        lambda row: str((2 * row - 1).tolist()),
        lambda row: " ".join(map(str, row)),
        lambda row: "".join(map(str, row)),
    ],
)
def test_indicator_vectors(tmp_path, spelling):
    Y = np.array([[0, 1, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0]])
    data = load(tmp_path, map(spelling, Y))
    assert (data.label_names, data.Y.tolist()) == (["label0", "label1", "label2"], Y.tolist())
    named = load(tmp_path, map(spelling, Y), labels="oak,elm,ash")
    assert (named.label_names, named.Y.tolist()) == (["oak", "elm", "ash"], Y.tolist())


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["elm", "oak#elm"], "line 3: .*tag_separator=# or"),
        (["elm", "oak/elm"], "line 3: .*tag_separator=/ or"),
        (["oak|elm", "NA"], "line 3: .*may be a tag or none"),
        (["[elm]", "[red oak]"], "line 3: .*tag_separator=space"),
        (["['elm']", "['oak', 'elm'"], "line 3: .*not a whole, flat list"),
        (["['oak', 'elm'", "['elm'"], "line 2: .*not a whole, flat list"),
        (["['elm']", "['oak, 'elm']"], "line 3: .*not a whole, flat list"),
        (["['elm']", "oak|elm"], "line 3: .*not a whole, flat list"),
        (["[[0, 4, 'tree']]"], "line 2: .*not a whole, flat list"),
        (["[1 2 3 ... 7 8 9]"], "line 2: .*not a whole, flat list"),
        (["{'oak': 100.0, 'elm': 0.0}"], "column 'tags' .*not a whole, flat list"),
        (['["\\ud83c"]'], "line 2: .*not a whole, flat list"),
        (["Milk", "Nuts (pecan, hazel), Milk"], "line 3: .*name all in labels="),
        (["[0, 1, 0]", "[1, 0]"], "line 3: .*first row has 3 indicators"),
        (["[0.2, 0.8]", "[0.9, 0.1]"], "not only 0 and 1"),
    ],
)
def test_what_would_give_false_labels_is_refused(tmp_path, cells, message):
    with pytest.raises(pm.DataError, match=message):
        load(tmp_path, cells)


NAMES = st.text(st.characters(exclude_categories=["Cs", "M"]), max_size=6).map("t{}t".format)


@given(
    st.lists(st.sets(NAMES, max_size=3), min_size=1, max_size=4).filter(any),
    st.sampled_from([str, lambda tags: str(tuple(tags)), lambda tags: json.dumps(list(tags))]),
)
def test_what_python_and_json_write_is_read_back(tmp_path_factory, rows, spelling):
    rows = [{normalize("NFC", tag) for tag in tags} for tags in rows]
    assert (
        tag_sets(load(tmp_path_factory.mktemp("tags"), map(spelling, rows), similar_tags="keep"))
        == rows
    )


PIECES = [
    *"[](){}<>'\"\\,;|# \n0.:?",
    "oak",
    "1",
    "nan",
    "set()",
    "np.str_(",
    '"choices"',
    "\\u00e9",
]


@pytest.mark.filterwarnings("error", "ignore::pymulan.DataWarning")
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), min_size=1, max_size=3),
    st.sampled_from([None, ",", "space", "\\", "]"]),
)
def test_any_cells_give_labels_or_a_data_error(tmp_path_factory, cells, separator):
    try:
        data = load(tmp_path_factory.mktemp("tags"), cells, tag_separator=separator)
    except pm.DataError as error:
        path = error.path
    else:
        assert len(data) == len(cells)
        assert all(name and name == name.strip() for name in data.label_names)
        return
    assert path.name == "rows.csv"


def test_tags_that_look_alike(tmp_path):
    cells = ["Oak|elm", "oak", "oak|Elm."]
    with pytest.raises(pm.DataError, match=r"'oak' and 'Oak' may be one label or two"):
        load(tmp_path, cells)
    merged = load(tmp_path, cells, similar_tags="merge")
    assert (merged.label_names, merged.Y.tolist()) == (["elm", "oak"], [[1, 1], [0, 1], [1, 1]])
    assert load(tmp_path, cells, similar_tags="keep").label_names == ["Elm.", "Oak", "elm", "oak"]
    assert load(tmp_path, cells[:2], labels="Oak,oak,elm").Y.tolist() == [[1, 0, 1], [0, 1, 0]]
    with pytest.raises(pm.DataError, match="similar_tags=merge"):
        load(tmp_path, ["OAK"], like=merged)
    assert load(tmp_path, ["OAK"], like=merged, similar_tags="merge").Y.tolist() == [[0, 1]]


def test_a_line_for_each_tag(tmp_path):
    path = write(tmp_path, "x.csv", FILMS)
    with pytest.raises(pm.DataError, match=r"line 4: .*only in 'mood'.*merge="):
        pm.load(path, tags="mood", ignore="film")
    data = pm.load(path, tags="mood", ignore="film", merge="film")
    assert data.X.tolist() == [[91], [120], [84], [70]]
    assert data.Y.tolist() == [[1, 1], [0, 1], [0, 0], [-1, -1]]
    assert len(pm.load(path, tags="mood", ignore="film", merge="none")) == 5


def test_the_lines_of_one_row_must_agree(tmp_path):
    path = write(tmp_path, "x.csv", FILMS.replace("f1,91,sad", "f1,19,sad"))
    with pytest.raises(pm.DataError, match="line 4: column 'minutes' differs"):
        pm.load(path, tags="mood", merge="film")


def test_the_tags_of_bags(tmp_path):
    path = write(tmp_path, "x.csv", "id,a,tags\nx,1,oak|elm\ny,3,elm\nx,2,oak|elm\n")
    data = pm.load(path, tags="tags", bag="id")
    assert ([len(bag) for bag in data.X], tag_sets(data)) == ([2, 1], TREES[:2])


@pytest.mark.parametrize("cells", [["calm|sad", "sad"], ["12 0", "3"], ["['calm']", "[]"]])
def test_the_option_forgotten(tmp_path, cells):
    path = write(tmp_path, "x.csv", "mood,minutes\n{},91.5\n{},120\n".format(*cells))
    with pytest.raises(pm.DataError, match="Column 'mood' looks like tags"):
        pm.load(path)
    with pytest.raises(pm.DataError, match="tags=mood"):
        pm.load(path, labels=["mood"])


def test_memory_follows_the_labels(tmp_path):
    load(tmp_path, ["a|b"])
    tracemalloc.start()
    data = load(tmp_path, (f"t{n % 1000}|all" for n in range(8000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * data.Y.nbytes


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_ATTRIBUTES", "its 4 labels exceed 3"),
        ("MAX_CELLS", "true and missing labels exceed 3"),
    ],
)
def test_too_many_tags_are_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(_limits, limit, 3)
    with pytest.raises(pm.DataError, match=cause):
        pm.load(write(tmp_path, "x.csv", "x,tags\n1,a|b\n2,c|d\n"), tags="tags")
