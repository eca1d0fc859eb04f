"""Time loading against liac-arff's quickest mode, and at ten times the rows.

    python -m tests.benchmarks.loading [NAME ...]

Times are the least CPU time of several runs. Memory is the peak that tracemalloc sees.
"""

import sys
import tempfile
import time
import tracemalloc
from functools import partial
from itertools import product
from pathlib import Path

import arff

import pymulan as pm
from pymulan.io._named import named_sets

MODES = {"DENSE": arff.DENSE, "LOD": arff.LOD, "COO": arff.COO}


def seconds(run, repeats):
    def once():
        start = time.process_time()
        run()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def peak_megabytes(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def liac_load(path, mode, encode_nominal):
    with path.open(encoding="utf-8") as file:
        return arff.load(file, encode_nominal=encode_nominal, return_type=MODES[mode])


def best_of_liac(path, is_sparse):
    settings = product(MODES if is_sparse else ["DENSE"], [False, True])
    runs = {setting: partial(liac_load, path, *setting) for setting in settings}
    best = min(runs, key=lambda setting: seconds(runs[setting], 1))
    return seconds(runs[best], 7), best[0]


def report(name, folder):
    named = named_sets()[name]
    path = named.data_paths(None)[0]
    header, marker, rows = path.read_text(encoding="utf-8").partition("@data\n")
    tenfold = folder / path.name
    tenfold.write_text(header + marker + (rows.rstrip() + "\n") * 10, encoding="utf-8")
    load, load_tenfold = (partial(pm.load, file, named.path("xml")) for file in (path, tenfold))
    theirs, mode = best_of_liac(path, load().features.is_sparse)
    ours = seconds(load, 7)
    print(
        f"| {path.name} | {theirs * 1000:.0f} ms ({mode}) | {ours * 1000:.0f} ms "
        f"| {theirs / ours:.1f} | {peak_megabytes(load):.0f} MB "
        f"| {seconds(load_tenfold, 3) * 1000:.0f} ms | {peak_megabytes(load_tenfold):.0f} MB |"
    )


if __name__ == "__main__":
    print("| File | liac-arff | pymulan | Times faster | Memory | 10 × rows | Memory |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for set_name in sys.argv[1:] or ["yeast", "bibtex"]:
            report(set_name, Path(scratch))
