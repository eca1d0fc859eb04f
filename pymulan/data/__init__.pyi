from ._attribute import (
    Attribute as Attribute,
    binary_attribute as binary_attribute,
    unused_name as unused_name,
)
from ._column_kinds import (
    are_names as are_names,
    coded_text as coded_text,
    counts_rows as counts_rows,
    is_free_text as is_free_text,
    is_id_name as is_id_name,
    is_identifier as is_identifier,
    may_be_identifier as may_be_identifier,
)
from ._conform import Conformer as Conformer
from ._date_patterns import (
    ISO_PATTERN as ISO_PATTERN,
    read_dates as read_dates,
    written_dates as written_dates,
)
from ._date_spellings import (
    dates_as_trained as dates_as_trained,
    is_day_first as is_day_first,
    looks_like_date as looks_like_date,
    pattern_of as pattern_of,
    spelled_dates as spelled_dates,
)
from ._diagnosis import diagnose as diagnose
from ._errors import DataError as DataError, DataWarning as DataWarning
from ._features import Features as Features
from ._folds import (
    Split as Split,
    consecutive_folds as consecutive_folds,
    holdout_splits as holdout_splits,
    inner_folds as inner_folds,
    make_folds as make_folds,
    out_of_fold as out_of_fold,
    shuffled_folds as shuffled_folds,
    stratified_order as stratified_order,
)
from ._frames import as_pandas as as_pandas, in_label_order as in_label_order, index_of as index_of
from ._from_arrays import (
    label_columns as label_columns,
    make_features as make_features,
    make_targets as make_targets,
    value_text as value_text,
)
from ._hierarchy import (
    NO_PARENT as NO_PARENT,
    first_orphan as first_orphan,
    parents_of as parents_of,
    with_ancestors as with_ancestors,
)
from ._identifiers import (
    arff_identifiers as arff_identifiers,
    with_identifiers_as_features as with_identifiers_as_features,
)
from ._instances import MultiLabelInstances as MultiLabelInstances
from ._joining import concatenate as concatenate, gather_bags as gather_bags
from ._label_dependence import (
    chi_squared as chi_squared,
    is_sorted_by_a_label as is_sorted_by_a_label,
)
from ._label_plot import label_figure as label_figure
from ._labels import (
    MISSING_LABEL as MISSING_LABEL,
    as_labels as as_labels,
    as_numbers as as_numbers,
    is_stray as is_stray,
    truth_of as truth_of,
)
from ._labelsets import distinct_labelsets as distinct_labelsets, hash_order as hash_order
from ._protocol import STRATIFIERS as STRATIFIERS, Protocol as Protocol
from ._schema import Schema as Schema
from ._statistics import Statistics as Statistics, statistics as statistics
from ._stratification import (
    IterativeStratification as IterativeStratification,
    LabelPowersetStratification as LabelPowersetStratification,
)
from ._targets import Targets as Targets, Task as Task
from ._to_frames import (
    decoded_column as decoded_column,
    features_frame as features_frame,
    labels_frame as labels_frame,
)
from ._weights import (
    are_shares as are_shares,
    as_row_counts as as_row_counts,
    make_weights as make_weights,
)
