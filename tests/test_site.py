"""The site builds without a warning, lists every public name, and has no broken link."""

import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

import pymulan as pm
from tests.pages import Page

ROOT = Path(__file__).parent.parent
SITE = ROOT / "build" / "site"


@cache
def page_at(path):
    return Page(path.read_text(encoding="utf-8"))


def targets_of(path):
    """The file and the anchor of each link, image or script that stays within the site."""
    for address in map(urlsplit, page_at(path).addresses):
        if not address.scheme:
            file = path.parent / unquote(address.path) if address.path else path
            yield file.resolve(), unquote(address.fragment)


def exists(file, anchor):
    return file.is_file() and (not anchor or anchor in page_at(file).ids)


# One test, so that two workers never build into one folder.
@pytest.mark.docs
def test_the_site():
    command = sys.executable, "-m", "sphinx", "-W", "-q", ROOT / "docs", SITE
    built = subprocess.run(command, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr

    listed = {anchor for path in SITE.glob("reference/*.html") for _, anchor in targets_of(path)}
    assert [name for name in pm.__all__ if f"pymulan.{name}" not in listed] == []

    targets = {target: path for path in SITE.rglob("*.html") for target in targets_of(path)}
    assert {target: path for target, path in targets.items() if not exists(*target)} == {}

    names = [str(path).lower() for path in SITE.rglob("*.html")]
    assert len(set(names)) == len(names), "two pages would be one file on Windows and macOS"
