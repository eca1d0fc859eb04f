"""Runs the examples in the README and the docs, a page at a time, in an empty folder.

A `python` block is a script, or a doctest if it has prompts. In a `console` block every
`$ pymulan` line must succeed and print the lines under it, where `...` stands for anything. A
block after `<!-- file: NAME -->` is written to that file. `sh` blocks need what a test lacks, so
only their commands, options and benchmarks are looked up.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import pymulan as pm
from pymulan.catalogue._classes import own_estimators
from pymulan.cli import main

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted([*DOCS.glob("*.md"), *DOCS.glob("tutorials/*.md")])]
OTHER_PAGES = [ROOT / "CHANGELOG.md", *sorted(ROOT.glob("resources/*/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\s*)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def pages_with_examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        if any(language in ("python", "console") for _, language, _ in BLOCK.findall(text)):
            needs = re.findall(r"<!-- needs: (\w+) -->", text)
            yield pytest.param(page, id=page.name, marks=[getattr(pytest.mark, n) for n in needs])


def run_python(code, names, page):
    if ">>>" not in code:
        exec(compile(code, str(page), "exec"), names)
        return
    test, report = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0), []
    results = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not results.failed, "".join(report)
    names.update(test.globs)


def run_console(code, capsys):
    for example in re.split(r"^\$ ", code.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "pymulan", f"only pymulan can be run from a console block: {command}"
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        out, err = capsys.readouterr()
        assert ended.value.code == 0, f"{command}\n{err}"
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, out, FLAGS), f"{command}\n{out}"


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # as in a reader's `python` session
    names = {"__name__": "__main__"}
    for file_name, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file_name:
            Path(file_name).write_text(code, encoding="utf-8")
        elif language == "python":
            run_python(code, names, page)
        elif language == "console":
            run_console(code, capsys)


def shell_lines():
    for page in PAGES + OTHER_PAGES:
        for _, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
            if language == "sh":
                yield from code.replace("\\\n", " ").splitlines()


@pytest.mark.parametrize("line", [line for line in shell_lines() if line.startswith("pymulan ")])
def test_a_command_that_is_not_run_has_its_options(line):
    arguments = shlex.split(line, comments=True)[1:]
    with pytest.raises(SystemExit) as ended:
        main([*arguments, "--help"])
    assert ended.value.code == 0


def test_the_benchmarks_and_studies_that_are_named_exist():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES + OTHER_PAGES)
    files = [f"tests/benchmarks/{name}.py" for name in re.findall(r"benchmarks\.(\w+)", text)]
    files += re.findall(r"resources/studies/\S+\.toml", text)
    assert files
    assert [file for file in files if not (ROOT / file).is_file()] == []


def anchors_of(page):
    """Those that GitHub gives its headings."""
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize(
    "page", [*PAGES, *OTHER_PAGES], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []


def test_the_catalogue_lists_every_estimator():
    catalogue = (ROOT / "docs" / "learners.md").read_text(encoding="utf-8")
    assert pm.RandomLabel in own_estimators().values()
    assert [name for name in own_estimators() if not re.search(rf"`{name}\b", catalogue)] == []


def test_every_learner_that_is_advised_can_be_made():
    advice = re.findall(r"`((?:[A-Z]|make_)\w+\(.*?\))`", (DOCS / "choosing.md").read_text("utf-8"))
    learners = [pm.make_learner(text.replace("(learner", "(MLkNN()")) for text in advice]
    assert pm.AutoLearner in map(type, learners)
