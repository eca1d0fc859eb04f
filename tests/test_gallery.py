"""The gallery's scripts run without a warning, and show figures with data in them."""

import runpy
from pathlib import Path

import pytest
from matplotlib import pyplot

SCRIPTS = sorted((Path(__file__).parents[1] / "docs" / "examples").glob("plot_*.py"))


@pytest.fixture
def shown(monkeypatch):
    """The figures that `pyplot.show` would have shown."""
    figures = []

    def show():
        figures.extend(map(pyplot.figure, pyplot.get_fignums()))
        pyplot.close("all")

    pyplot.switch_backend("agg")
    pyplot.close("all")
    monkeypatch.setattr(pyplot, "show", show)
    yield figures
    pyplot.close("all")


def test_the_scripts_are_found():
    assert SCRIPTS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_script_shows_figures_with_data(script, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")

    assert shown
    assert not pyplot.get_fignums(), "a figure is never shown"
    for figure in shown:
        figure.canvas.draw()  # A layout that fails, or a missing glyph, warns only now.
        assert figure.axes
        assert all(axes.has_data() for axes in figure.axes)
        assert any(axes.get_xlabel() or axes.get_ylabel() for axes in figure.axes)
