"""The linear learners and their peers in turns, one thread each, as Markdown tables.

    pip install omikuji napkinxc libpecos     # PECOS needs numpy 1, so perhaps elsewhere
    python -m tests.benchmarks.many_labels FOLDER [peers] [cores] [commands] --python PECOS=PATH

FOLDER keeps the data: bibtex and delicious from $PYMULAN_DATA with rows of length 1, and the sets
of `make_large`. Every run is a process of its own, whose peak memory includes loading.
"""

import argparse
import json
import os
import sys
from pathlib import Path
from statistics import median

from tests.benchmarks.many_labels_side import SIDES
from tests.benchmarks.processes import measured
from tests.benchmarks.tables import header, row

GENERATED = {
    "small": "--rows 10000 --test-rows 2000 --features 5000 --labels 1000",
    "full": "",
    "million": "--rows 1000000 --test-rows 200000",
}
TREES = ("ProbabilisticLabelTree", "Omikuji", "napkinXC", "PECOS")
FLAT = ("LinearOneVsAll", "LinearSVC")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def write_data(folder, name):
    """As text in the Extreme Classification Repository's format, and as SciPy's matrices."""
    import numpy as np
    from scipy import sparse
    from sklearn.datasets import dump_svmlight_file
    from sklearn.preprocessing import normalize

    import pymulan as pm

    for split in ("train", "test"):
        text = folder / f"{split}.txt"
        data = pm.load(text) if name in GENERATED else pm.load(name, split=split)
        X = normalize(sparse.csr_array(data.features.matrix)).astype(np.float32)
        Y = sparse.csr_array(data.targets.cells, dtype=np.float32)
        if name not in GENERATED:
            has_both = np.diff(X.indptr) * np.diff(Y.indptr) > 0  # Not every peer reads the others.
            X, Y = X[has_both], Y[has_both]
            with text.open("wb") as file:
                file.write(f"{X.shape[0]} {X.shape[1]} {Y.shape[1]}\n".encode())
                dump_svmlight_file(X, Y, file, multilabel=True)
        sparse.save_npz(folder / f"{split}-X.npz", X, compressed=False)
        sparse.save_npz(folder / f"{split}-Y.npz", Y, compressed=False)


def data_in(root, name):
    folder = root / name
    folder.mkdir(parents=True, exist_ok=True)
    if name in GENERATED and not (folder / "test.txt").exists():
        run(sys.executable, "-m", "tests.benchmarks.make_large", folder, *GENERATED[name].split())
    if name != "million" and not (folder / "test-Y.npz").exists():
        # Elsewhere, because a child's peak memory starts at its parent's.
        call = f"write_data(Path({str(folder)!r}), {name!r})"
        run(sys.executable, "-c", f"from tests.benchmarks.many_labels import *; {call}")
    return folder


def run(*program):
    """A process's last line of output, its wall seconds and its peak megabytes."""
    output, seconds, usage = measured(program, env=os.environ | ONE_THREAD, text=True)
    return output.strip().rpartition("\n")[2], seconds, usage.ru_maxrss / 1024


def run_side(options, side, folder, threads=1):
    script = Path(__file__).with_name("many_labels_side.py")
    python = options.python.get(side, sys.executable)
    line, _, peak = run(python, "-P", script, side, folder, str(threads))
    return json.loads(line) | {"peak": peak}


def peers(options):
    header(
        "Data",
        "Learner",
        "Fit, s",
        "× ours",
        "Top five, s",
        "P@1 / 3 / 5",
        "Peak MB",
        text_columns=2,
    )
    for name in options.datasets:
        folder = data_in(options.folder, name)
        for family in [TREES] if name == "full" else [TREES, FLAT]:
            sides = [side for side in family if side in options.sides]
            turns = [
                {side: run_side(options, side, folder) for side in sides} for _ in options.turns
            ]
            fits = {side: median(turn[side]["fit"] for turn in turns) for side in sides}
            for side in sides:
                runs = [turn[side] for turn in turns]
                # Omikuji takes no seed.
                precisions = map(median, zip(*(each["precisions"] for each in runs), strict=True))
                row(
                    name,
                    side,
                    f"{fits[side]:.2f}",
                    f"{fits[side] / fits[sides[0]]:.1f}",
                    f"{median(each['predict'] for each in runs):.2f}",
                    " / ".join(f"{precision:.1f}" for precision in precisions),
                    f"{max(each['peak'] for each in runs):.0f}",
                )


def cores(options):
    header("Fit", "Data", "One core, s", "Two cores", "Factor", text_columns=2)
    for side, name in (("ProbabilisticLabelTree", "full"), ("LinearOneVsAll", "small")):
        folder = data_in(options.folder, name)
        turns = [
            [run_side(options, side, folder, n)["fit_wall"] for n in (1, 2)] for _ in options.turns
        ]
        one, two = map(median, zip(*turns, strict=True))
        row(side, name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}")


def commands(options):
    header("`pymulan evaluate`", "Seconds", "Peak MB", "Result")
    for name in ("full", "million"):
        folder = data_in(options.folder, name)
        line, seconds, peak = run(
            *(sys.executable, "-m", "pymulan", "evaluate", folder / "train.txt"),
            *("--test", folder / "test.txt", "--learner", "ProbabilisticLabelTree()"),
            *("--measure", "Precision@5", "--format", "mulan"),
        )
        row(name, f"{seconds:.1f}", f"{peak:.0f}", line)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, cores, commands)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--datasets", nargs="+", default=["bibtex", "delicious", "small", "full"])
    parser.add_argument("--sides", nargs="+", choices=SIDES, default=list(SIDES))
    parser.add_argument("--turns", type=lambda count: range(int(count)), default=range(3))
    parser.add_argument("--python", nargs="+", default=[], metavar="SIDE=PATH")
    options = parser.parse_args()
    options.python = dict(choice.split("=", 1) for choice in options.python)
    for part in options.parts:
        parts[part](options)
