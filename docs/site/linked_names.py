"""Links a Markdown page's `TunedCut`, `RAkEL(k=4)` or `pm.load` to the reference."""

import re

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

import pymulan

# Without `pm.`, a name in lower case could be a parameter or an option, as `precision` is.
NAME = re.compile(r"(?:pm\.|(?=[A-Z]))(\w+)(?:\(.*\))?")


def link_names(app: Sphinx, page: nodes.document) -> None:
    if app.env.doc2path(app.env.docname).suffix != ".md":
        return
    for code in list(page.findall(nodes.literal)):
        name = NAME.fullmatch(code.astext())
        is_free = isinstance(code.parent, nodes.paragraph)
        if is_free and name and name[1] in pymulan.__all__:
            target = f"pymulan.{name[1]}"
            link = pending_xref(refdomain="py", reftype="obj", reftarget=target)
            code.replace_self(link)
            link += code


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", link_names)
    return {"parallel_read_safe": True}
