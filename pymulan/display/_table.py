"""A table of text, and its Markdown and LaTeX forms. Users' names stay text in both."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

_MOST_ROWS_ON_A_PAGE = 40
_MOST_ROWS_IN_A_PIECE = 30
_SHRINK_TO_FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth"
    r"\sbox{0}{\resizebox{\linewidth}{!}{\usebox{0}}}\fi\fi"
)

# pdfLaTeX stops at a Greek letter in text. These are the ones that have a command.
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_GREEK |= {letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΦΨΩ"}

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # They would extend a \\ before them.
    | {letter: rf"$\{name}$" for letter, name in _GREEK.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "†": r"$^\dagger$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "²": r"$^2$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "–": "--",
        "…": r"\dots{}",
    }
)


class Bold(str):
    """The text of a cell that stands out: a best score, or a significant result."""


@dataclass(frozen=True)
class Table:
    """Rows of text under a title.

    Attributes
    ----------
    alignment : str
        "l" or "r" for each column.
    note : str
        How to read it.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignment: str
    note: str = ""

    def to_markdown(self) -> str:
        rule = ["---" if side == "l" else "---:" for side in self.alignment]
        head, *body = self._escaped(_markdown, "**{}**")
        lines = [f"| {' | '.join(row)} |" for row in (head, rule, *body)]
        note = [_markdown(self.note), ""] if self.note else []
        return "\n".join([f"## {_markdown(self.title)}", "", *note, *lines, ""])

    def to_latex(self, label: str) -> str:
        """It needs the package booktabs, and if it is longer than a page, longtable.

        In a document that loads graphicx, it shrinks to the width of the line if need be.
        """
        head, *body = (" & ".join(row) + r" \\" for row in self._escaped(_latex, r"\textbf{{{}}}"))
        sentence = self.title if self.title.endswith("?") else f"{self.title}."
        caption = rf"\caption{{{_latex(f'{sentence} {self.note}')}}}\label{{{label}}}"
        if len(body) <= _MOST_ROWS_ON_A_PAGE:
            tabular = self._fitted_tabular(head, body)
            lines = [r"\begin{table}", r"\centering", caption, *tabular, r"\end{table}"]
        else:
            # LaTeX cannot scale what breaks across pages, so the pages break between pieces.
            size = ceil(len(body) / ceil(len(body) / _MOST_ROWS_IN_A_PIECE))
            lines = [r"\begin{longtable}{@{}c@{}}", caption + r" \\*"]
            for start in range(0, len(body), size):
                lines += [
                    *self._fitted_tabular(head, body[start : start + size]),
                    r"\\ \addlinespace",
                ]
            lines.append(r"\end{longtable}")
        return "\n".join([*lines, ""])

    def _fitted_tabular(self, head: str, body: Sequence[str]) -> list[str]:
        rows = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
        tabular = [rf"\begin{{tabular}}{{{self.alignment}}}", *rows, r"\end{tabular}"]
        return [r"\begin{lrbox}{0}", *tabular, r"\end{lrbox}" + _SHRINK_TO_FIT + r"\usebox{0}"]

    def _escaped(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        return [
            [bold.format(escape(cell)) if isinstance(cell, Bold) else escape(cell) for cell in row]
            for row in (self.columns, *self.rows)
        ]


def _markdown(text: str) -> str:
    marked = re.sub(r"([\\`*_\[\]|~$#])", r"\\\1", " ".join(text.split()))
    return marked.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _latex(text: str) -> str:
    # Two hyphens would make a dash.
    pieces = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", " ".join(text.split())))
    return "{}".join(piece.translate(_LATEX) for piece in pieces)
