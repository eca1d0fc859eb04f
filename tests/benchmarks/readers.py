"""Each reader's time and memory, for a file and for one of ten times the rows.

    python -m tests.benchmarks.readers

The rows have the shape of yeast's. Times are the least of several runs, by the clock, since MATLAB
files are read in another process. Memory is the peak that tracemalloc sees in this one.
"""

import tempfile
import time
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import savemat

import pymulan as pm
from tests.benchmarks.costs import least_seconds, peak_megabytes
from tests.benchmarks.tables import header, row

N_ROWS, N_FEATURES, N_LABELS = 2400, 100, 14


def files(folder, n_rows):
    """Write the same rows in every format, and give each file's options."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(n_rows, N_FEATURES)).round(6)).add_prefix("x")
    Y = pd.DataFrame((random.random((n_rows, N_LABELS)) < 0.3).astype(int)).add_prefix("y")
    Y["y0"] = 1
    tags = [list(compress(Y.columns, row)) for row in Y.to_numpy()]
    table, tagged = X.join(Y), X.assign(tags=tags)

    table.to_csv(folder / "columns.csv", index=False)
    tagged.to_csv(folder / "tags.csv", index=False)
    table.to_excel(folder / "columns.xlsx", index=False)
    tagged.to_json(folder / "tags.jsonl", orient="records", lines=True)
    table.to_parquet(folder / "columns.parquet")
    savemat(folder / "flat.mat", {"data": X.to_numpy(), "target": Y.to_numpy().T})
    pm.MultiLabelInstances.from_frame(table, labels=N_LABELS).save(folder / "rows.svm")

    def arff(name, frame, declarations):
        header = "".join(f"@attribute {column} real\n" for column in X) + declarations
        rows = frame.to_csv(index=False, header=False)
        (folder / name).write_text(f"@relation r\n{header}\n@data\n{rows}")

    classes = X.assign(classes=["@".join(row) for row in tags])
    arff("clus.arff", classes, f"@attribute class hierarchical {','.join(Y)}")
    outputs = "".join(f"@attribute {label} {{0,1}}\n" for label in Y)
    arff("keel.dat", table, f"{outputs}@outputs {','.join(Y)}")
    words = X.to_csv(sep=" ", index=False, header=False).splitlines()
    lines = (f"__label__{' __label__'.join(t)} {w}\n" for t, w in zip(tags, words, strict=True))
    (folder / "texts.ft").write_text("".join(lines))
    by_stem = {"columns": {"labels": N_LABELS}, "tags": {"tags": "tags"}}
    return {path.name: by_stem.get(path.stem, {}) for path in sorted(folder.iterdir())}


def measure(n_rows):
    with tempfile.TemporaryDirectory() as scratch:
        for name, options in files(Path(scratch), n_rows).items():
            load = partial(pm.load, Path(scratch, name), **options)
            yield name, least_seconds(load, 3, time.perf_counter), peak_megabytes(load)


if __name__ == "__main__":
    header("File", "Seconds", "at ten times", "MB", "at ten times")
    for small, large in zip(list(measure(N_ROWS)), measure(10 * N_ROWS), strict=True):
        row(small[0], f"{small[1]:.2f}", f"{large[1]:.2f}", f"{small[2]:.0f}", f"{large[2]:.0f}")
