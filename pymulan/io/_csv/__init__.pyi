from ._labels import evident_task as evident_task
from ._reader import (
    as_bags as as_bags,
    label_advice as label_advice,
    read_csv as read_csv,
    with_tags as with_tags,
)
from ._sheet import read_sheet as read_sheet
from ._writer import csv_lines as csv_lines
