from ._arff_rows import read_rows as read_rows, stacked as stacked
from ._arff_syntax import MISSING as MISSING, quoted as quoted
from ._arff_writer import arff_lines as arff_lines
from ._csv_writer import csv_lines as csv_lines
from ._label_file import must_write_xml as must_write_xml, would_mislabel as would_mislabel
from ._label_source import (
    LabelSource as LabelSource,
    from_relation as from_relation,
    given_labels as given_labels,
    no_labels as no_labels,
    own_xml as own_xml,
    xml_beside as xml_beside,
)
from ._label_xml import label_xml as label_xml
from ._labelling import inputs_of as inputs_of, labelled as labelled
from ._layout import (
    Wording as Wording,
    declared_extras as declared_extras,
    label_features as label_features,
    side_by_side as side_by_side,
    text_features as text_features,
)
from ._libsvm_writer import libsvm_lines as libsvm_lines
from ._options import (
    FORMAT_OF_SUFFIX as FORMAT_OF_SUFFIX,
    ReadOptions as ReadOptions,
    WriteOptions as WriteOptions,
    names_in as names_in,
    uncompressed as uncompressed,
)
from ._reading import read_labelled as read_labelled, read_unlabelled as read_unlabelled
from ._roles import (
    ignoring as ignoring,
    with_declared_roles as with_declared_roles,
    with_trained_roles as with_trained_roles,
)
from ._table import Table as Table, find_columns as find_columns
from ._text import write_texts as write_texts
