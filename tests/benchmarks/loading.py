"""Time loading against liac-arff's quickest mode, and at ten times the rows.

    python -m tests.benchmarks.loading [NAME ...]

Times are the least CPU time of several runs. Memory is the peak that tracemalloc sees.
"""

import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import arff

import pymulan as pm
from pymulan.io._named import named_sets
from tests.benchmarks.costs import least_seconds, peak_megabytes
from tests.benchmarks.tables import header, row

MODES = {"DENSE": arff.DENSE, "LOD": arff.LOD, "COO": arff.COO}


def liac_load(path, mode, encode_nominal):
    with path.open(encoding="utf-8") as file:
        return arff.load(file, encode_nominal=encode_nominal, return_type=MODES[mode])


def best_of_liac(path, is_sparse):
    settings = product(MODES if is_sparse else ["DENSE"], [False, True])
    runs = {setting: partial(liac_load, path, *setting) for setting in settings}
    best = min(runs, key=lambda setting: least_seconds(runs[setting], 1))
    return least_seconds(runs[best], 7), best[0]


def report(name, folder):
    named = named_sets()[name]
    path = named.data_paths(None)[0]
    declarations, marker, rows = path.read_text(encoding="utf-8").partition("@data\n")
    tenfold = folder / path.name
    tenfold.write_text(declarations + marker + (rows.rstrip() + "\n") * 10, encoding="utf-8")
    load, load_tenfold = (partial(pm.load, file, named.path("xml")) for file in (path, tenfold))
    theirs, mode = best_of_liac(path, load().features.is_sparse)
    ours = least_seconds(load, 7)
    row(
        path.name,
        f"{theirs * 1000:.0f} ms ({mode})",
        f"{ours * 1000:.0f} ms",
        f"{theirs / ours:.1f}",
        f"{peak_megabytes(load):.0f} MB",
        f"{least_seconds(load_tenfold, 3) * 1000:.0f} ms",
        f"{peak_megabytes(load_tenfold):.0f} MB",
    )


if __name__ == "__main__":
    header("File", "liac-arff", "pymulan", "Times faster", "Memory", "10 × rows", "Memory")
    with tempfile.TemporaryDirectory() as scratch:
        for set_name in sys.argv[1:] or ["yeast", "bibtex"]:
            report(set_name, Path(scratch))
