"""fastText's lines of labels and text."""

import pytest

import pymulan as pm
from pymulan.io import load_unlabelled
from tests.io.files import tag_sets, write

TEXTS = ["two old trees, side by side", "bare", "which is first?"]
TAGS = [{"oak", "elm"}, set(), {"ash"}]
CLEAN = f"__label__oak __label__elm {TEXTS[0]}\n{TEXTS[1]}\n__label__ash {TEXTS[2]}\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff\n" + CLEAN.replace("\n", " \r\n\r\n"),
        CLEAN.replace("__label__", "__LABEL__"),
        CLEAN.replace("elm ", "elm\t").replace("oak ", "oak, "),
        f"{TEXTS[0]} __label__oak __label__elm\n{TEXTS[1]}\n{TEXTS[2]}\t__label__ash",
    ],
)
def test_as_people_save_it(tmp_path, text):
    data = pm.load(write(tmp_path, "trees.train", text))
    assert (data.to_frames()[0]["text"].tolist(), tag_sets(data)) == (TEXTS, TAGS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Trees\n" + CLEAN, "line 1: the first line has no __label__; remove a title"),
        (CLEAN.replace("oak ", "oak,"), "line 1: .*a space on either side"),
        (CLEAN.replace("__ash", "__ ash"), "line 3: .*has a name"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(pm.DataError, match=message):
        pm.load(write(tmp_path, "trees.txt", text))


def test_a_label_may_be_called_text(tmp_path):
    train = pm.load(write(tmp_path, "a.txt", "__label__text __label__oak some words\n"))
    test = pm.load(write(tmp_path, "b.txt", "__label__oak other words\n"), like=train)
    assert (test.feature_names, tag_sets(test)) == (["text_"], [{"oak"}])


def test_the_first_of_some_bare_lines_is_no_header(tmp_path):
    train = pm.load(write(tmp_path, "trees.train", CLEAN))
    path = write(tmp_path, "new.txt", "\n".join(TEXTS))
    features, _ = load_unlabelled(path, train.features.attributes, train.label_names)
    assert list(features.attributes[0].values[1:]) == TEXTS
