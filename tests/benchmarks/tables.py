"""Printing results as Markdown tables, a row at a time."""


def header(*cells, text_columns=1):
    """The columns after the first `text_columns` hold figures, and are set to the right."""
    print()
    row(*cells)
    print("|" + "---|" * text_columns + "--:|" * (len(cells) - text_columns), flush=True)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
