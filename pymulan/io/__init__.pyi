from ._arff import from_arff_dict as from_arff_dict, to_arff_dict as to_arff_dict
from ._labelling import labelled as labelled
from ._layout import label_features as label_features
from ._loading import (
    load as load,
    load_given_split as load_given_split,
    load_unlabelled as load_unlabelled,
    source_files as source_files,
)
from ._named import list_datasets as list_datasets
from ._options import names_in as names_in
from ._roles import with_roles as with_roles
from ._saving import save_data as save_data
from ._table import Table as Table, find_columns as find_columns
from ._text import read_text as read_text, split_lines as split_lines
