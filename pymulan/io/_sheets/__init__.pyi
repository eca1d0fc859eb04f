from ._csv import read_csv as read_csv
from ._csv_writer import csv_lines as csv_lines
from ._frames import read_json_lines as read_json_lines
from ._frames import read_parquet as read_parquet
from ._workbook import read_workbook as read_workbook
