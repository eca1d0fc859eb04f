"""Java Mulan's recorded answers, in resources/reference."""

import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np

import pymulan as pm

FOLDER = Path(__file__).parent.parent / "resources" / "reference"
SAMPLES = ("instruments", "outings", "topics")
EVALUATOR = pm.as_mulan(pm.Evaluator())


@cache
def recorded(name, protocol):
    """The whole file for a data set; `protocol` is "holdout" or "cv"."""
    with gzip.open(FOLDER / f"{name}.{protocol}.json.gz") as file:
        return json.load(file)


def recorded_run(name, protocol, learner):
    return next(run for run in recorded(name, protocol)["runs"] if run["learner"] == learner)


def all_runs(protocol):
    """Every (data set name, run)."""
    names = sorted(path.name.split(".")[0] for path in FOLDER.glob(f"*.{protocol}.json.gz"))
    return [(name, run) for name in names for run in recorded(name, protocol)["runs"]]


@cache
def load(name, split=None):
    return pm.load(name, split=split)


def learner_of(run):
    return pm.as_mulan(pm.make_learner(run["learner"]))


def recorded_bipartition(run):
    return np.array([[bit == "1" for bit in row] for row in run["bipartition"]])


def assert_same_output(output, run, tolerance):
    """The same decisions as Java's, confidences within `tolerance`, and no output more or less."""
    assert (output.bipartition is None) == (run.get("bipartition") is None)
    assert (output.confidences is None) == (run.get("confidences") is None)
    if output.bipartition is not None:
        np.testing.assert_array_equal(output.bipartition, recorded_bipartition(run))
    if output.confidences is not None:
        expected = np.array(run["confidences"], dtype=float)
        np.testing.assert_allclose(output.confidences, expected, rtol=0, atol=tolerance)
    elif run.get("ranking") is not None:
        np.testing.assert_array_equal(output.ranking, run["ranking"])


def differing_measures(measures, expected):
    """The measures that differ from Java's in the first four decimals, with both values."""
    java = {name: np.nan if value is None else value for name, value in expected.items()}
    return {
        name: (measures.get(name), value)
        for name, value in java.items()
        if not np.isclose(measures.get(name, np.inf), value, rtol=0, atol=5e-5, equal_nan=True)
    }
