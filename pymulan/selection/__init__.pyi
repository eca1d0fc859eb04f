from ._selectors import (
    BinaryRelevanceSelector as BinaryRelevanceSelector,
    LabelPowersetSelector as LabelPowersetSelector,
    MultiClassSelector as MultiClassSelector,
)
