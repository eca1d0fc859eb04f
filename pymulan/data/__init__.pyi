from ._arff_dicts import from_arff_dict as from_arff_dict, to_arff_dict as to_arff_dict
from ._attribute import Attribute as Attribute, binary_attribute as binary_attribute
from ._conform import conform as conform, decoded_column as decoded_column
from ._date_patterns import ISO_PATTERN as ISO_PATTERN
from ._diagnosis import diagnose as diagnose
from ._errors import DataError as DataError, DataWarning as DataWarning
from ._features import (
    Features as Features,
    canonical_matrix as canonical_matrix,
    read_only as read_only,
)
from ._folds import (
    Split as Split,
    consecutive_folds as consecutive_folds,
    holdout_splits as holdout_splits,
    inner_folds as inner_folds,
    make_folds as make_folds,
    shuffled_folds as shuffled_folds,
    stratified_order as stratified_order,
)
from ._formats import (
    Table as Table,
    find_columns as find_columns,
    ignoring as ignoring,
    label_features as label_features,
    labelled as labelled,
    names_in as names_in,
    with_declared_roles as with_declared_roles,
)
from ._frames import as_pandas as as_pandas, in_label_order as in_label_order, index_of as index_of
from ._from_arrays import (
    label_columns as label_columns,
    make_features as make_features,
    make_targets as make_targets,
    value_text as value_text,
)
from ._hierarchy import parents_of as parents_of, with_ancestors as with_ancestors
from ._identifiers import (
    arff_identifiers as arff_identifiers,
    with_identifiers_as_features as with_identifiers_as_features,
)
from ._instances import (
    MISSING_LABEL as MISSING_LABEL,
    NO_PARENT as NO_PARENT,
    MultiLabelInstances as MultiLabelInstances,
    Task as Task,
)
from ._label_dependence import (
    chi_squared as chi_squared,
    is_sorted_by_a_label as is_sorted_by_a_label,
)
from ._label_plot import label_figure as label_figure
from ._labelsets import distinct_labelsets as distinct_labelsets, hash_order as hash_order
from ._loading import (
    load as load,
    load_given_split as load_given_split,
    load_unlabelled as load_unlabelled,
    source_files as source_files,
)
from ._named import list_datasets as list_datasets
from ._ranges import column_ranges as column_ranges
from ._saving import save_data as save_data
from ._statistics import Statistics as Statistics, statistics as statistics
from ._stratification import (
    IterativeStratification as IterativeStratification,
    LabelPowersetStratification as LabelPowersetStratification,
)
from ._to_frames import features_frame as features_frame, labels_frame as labels_frame
from ._weights import (
    are_shares as are_shares,
    as_row_counts as as_row_counts,
    make_weights as make_weights,
)
