"""Brings the pages outside `docs` into the site, so that one link serves it and the repository."""

import posixpath
import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.osutil import FileAvoidWrite

ROOT = Path(__file__).parents[2]
OUTSIDE = "README.md", "CHANGELOG.md", "resources/results/*", "resources/reference*/README.md"
RELATIVE_LINK = re.compile(r"(?<=\]\()(?!https?:|/)[^)#\s]+")


def place_in_site(path: str) -> str:
    return path.removeprefix("docs/") if path.startswith("docs/") else f"generated/{path}"


def with_site_links(text: str, page: str) -> str:
    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), link[0]))
        return "/index.rst" if target == "README.md" else f"/{place_in_site(target)}"

    return RELATIVE_LINK.sub(moved, text)


def copy_outside_pages(app: Sphinx) -> None:
    for original in (path for pattern in OUTSIDE for path in ROOT.glob(pattern)):
        page = original.relative_to(ROOT).as_posix()
        copy = app.srcdir / place_in_site(page)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with FileAvoidWrite(copy) as file:  # Sphinx would read a rewritten page again.
            file.write(with_site_links(original.read_text("utf-8"), page))


def relink(app: Sphinx, page: str, content: list[str]) -> None:
    if app.env.doc2path(page).suffix == ".md":
        content[0] = with_site_links(content[0], f"docs/{page}")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", copy_outside_pages)
    app.connect("source-read", relink)
    return {"parallel_read_safe": True}
