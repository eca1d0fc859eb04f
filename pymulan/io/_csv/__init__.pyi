from ._reader import read_csv as read_csv
from ._writer import csv_lines as csv_lines
