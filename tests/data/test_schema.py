"""A schema behaves as the list of its attributes."""

import pickle
from dataclasses import astuple, replace

from hypothesis import given
from hypothesis import strategies as st

from pymulan import Attribute
from pymulan.data import Schema

DECLARATIONS = [
    Attribute(""),
    Attribute("", "nominal", ("0", "1")),
    Attribute("", "nominal", ("1", "0")),
    Attribute("", "nominal", ("10", "30"), from_numbers=True),
    Attribute("", "nominal", ("été", "hiver"), is_inferred=True),
    Attribute("", "date", date_format="yyyy-MM-dd"),
    Attribute("", "string", ("some text",)),
]
ATTRIBUTES = st.lists(
    st.builds(replace, st.sampled_from(DECLARATIONS), name=st.text(max_size=2)), max_size=6
)


def assert_holds(schema, attributes):
    """Also in the fields that an attribute's equality leaves out."""
    assert list(map(astuple, schema)) == list(map(astuple, attributes))
    assert schema.n_values.tolist() == [len(a.values) * a.is_nominal for a in attributes]
    assert schema == Schema.of(attributes)


@given(ATTRIBUTES.filter(len), st.data())
def test_selecting(attributes, data):
    schema = Schema.of(attributes)
    columns = data.draw(st.lists(st.integers(0, len(attributes) - 1), min_size=1))
    assert_holds(schema.select(columns), [attributes[j] for j in columns])
    assert_holds(schema[::-2], attributes[::-2])


@given(ATTRIBUTES, ATTRIBUTES)
def test_extending(first, second):
    assert_holds(Schema.of(first).extended(Schema.of(second)), first + second)


@given(ATTRIBUTES)
def test_pickling(attributes):
    assert_holds(pickle.loads(pickle.dumps(Schema.of(attributes))), attributes)


@given(ATTRIBUTES.filter(len), st.sampled_from(DECLARATIONS))
def test_names_and_declarations_decide_equality(attributes, declaration):
    schema, (*others, last) = Schema.of(attributes), attributes
    redeclared = replace(declaration, name=last.name)
    assert (schema == Schema.of([*others, redeclared])) == (redeclared == last)
    assert schema != Schema.of([*others, replace(last, name="another")])
    assert schema != Schema.of(others)


def test_a_selection_keeps_nothing_of_the_other_columns():
    schema = Schema.of([Attribute("x"), Attribute("note", "string", ("confidential",))])
    assert b"confidential" in pickle.dumps(schema)
    assert b"confidential" not in pickle.dumps(schema.select([0]))
