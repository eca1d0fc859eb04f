"""From the state that model format 1 stored to today's.

Its classes had today's names, under their modules' paths. It declared columns as tuples of
attributes, again for each member.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from ..classifier import ChainLayout
from ..data import Attribute, Features, MultiLabelInstances, Schema, Targets
from ..singlelabel import SchemaEstimator, Trees, tested_columns


def upgrade(objects: Sequence[Any]) -> None:
    """Change all the objects of a model in place."""
    schemas: dict[bytes, Schema] = {}

    def shared(attributes: Iterable[Attribute]) -> Schema:
        schema = Schema.of(attributes)
        return schemas.setdefault(schema.packed.tobytes(), schema)

    for item in objects:
        state = getattr(item, "__dict__", {})
        if isinstance(item, SchemaEstimator) and "attributes_" in state:
            state["attributes_"] = shared(state["attributes_"])
        elif isinstance(item, Features):
            state["attributes"] = shared(state["attributes"])
        elif isinstance(item, ChainLayout):
            state["targets"] = shared(state["targets"])
        elif isinstance(item, Trees):
            state["columns"] = columns = tested_columns(item.nodes)
            state["attributes"] = Schema.of(state["attributes"][j] for j in columns)
        elif isinstance(item, MultiLabelInstances):
            state["targets"] = Targets(state.pop("Y"), state.pop("labels"), state.pop("parents"))
