"""How Sphinx builds the site: `sphinx-build -W docs OUT`."""

import inspect
import sys
from pathlib import Path

from pygments.lexers import TextLexer
from sphinx.application import Sphinx
from sphinx.highlighting import lexers

import pymulan

sys.path.insert(0, str(Path(__file__).parent / "site"))

project = html_title = "pymulan"
release = pymulan.__version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "myst_parser",
    "numpydoc",
    "sphinx_copybutton",
    "sphinx_gallery.gen_gallery",
    "linked_names",
    "repository_pages",
]
exclude_patterns = ["examples", "site", "generated/README.md"]
templates_path = ["site/templates"]

smartquotes = False  # They would curl those of a default, as in default="auto".
myst_heading_anchors = 4
lexers["csv"] = TextLexer()

# A docstring's `name` is a link if it is public, and otherwise code. Any other reference must hold.
default_role = "py:obj"
nitpicky = True
nitpick_ignore_regex = [("py:obj", "(?s).*")]
autodoc_typehints = "none"
numpydoc_show_class_members = False
# `report` and `Report` would be one file on Windows and macOS.
autosummary_filename_map = {
    f"pymulan.{name}": f"pymulan.{name}-function" for name in ("imbalance", "report", "statistics")
}

sphinx_gallery_conf = {
    "examples_dirs": "examples",
    "gallery_dirs": "generated/gallery",
    "within_subsection_order": "FileNameSortKey",
    "backreferences_dir": "generated/uses",
    "doc_module": ("pymulan",),
    "prefer_full_module": {r"pymulan\.\w+"},
    "abort_on_example_error": True,
    "download_all_examples": False,
    "write_computation_times": False,
    "show_signature": False,
    "capture_repr": (),
}

html_theme = "furo"
html_static_path = ["site/static"]
html_css_files = ["site.css"]
html_show_copyright = html_copy_source = False
copybutton_exclude = ".linenos, .gp, .go"


def is_unlisted(app: Sphinx, kind: str, name: str, member: object, skip: bool, _: object) -> bool:
    """A class lists its attributes in its docstring, and scikit-learn documents its own methods."""
    module = getattr(member, "__module__", None) or ""
    return skip or not (inspect.isroutine(member) and module.startswith("pymulan"))


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", is_unlisted)
