from ._dicts import from_arff_dict as from_arff_dict
from ._dicts import to_arff_dict as to_arff_dict
from ._header import read_header as read_header
from ._reader import read_arff as read_arff
from ._syntax import unquoted as unquoted
from ._writer import arff_lines as arff_lines
