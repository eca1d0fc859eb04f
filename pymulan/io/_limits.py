"""Limits on what a file may ask for, far above any real data. docs/formats.md states them."""

MAX_ATTRIBUTES = 2_000_000
MAX_LABEL_CELLS = 4_000_000_000
# Of what a small file can unfold into: listed labels, and rows x columns of a packed format.
MAX_CELLS = 1_000_000_000
MAX_WORKBOOK_ROWS = 1 << 20
MAX_LABEL_DEPTH = 100
MAX_DECOMPRESSED_BYTES = 1 << 30
