"""How well `pm.report` finds label errors on goemotions, and how long its page takes on cooking.

A model of train.tsv predicts dev.tsv, in 5% of whose rows one tag was swapped for another.
"""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.pipeline import make_pipeline

import pymulan as pm
from tests.benchmarks.applied_sets import SETS
from tests.benchmarks.tables import header, row

SHARE = 0.05
SEEDS = range(5)
FOLDER = Path(os.environ["PYMULAN_DATA"])


def learner():
    return pm.TunedCut(make_pipeline(pm.TableEncoder(), pm.LinearOneVsAll()))


def with_swapped_tags(data, seed):
    """The data with errors, and the rows that have them."""
    random, Y = np.random.default_rng(seed), data.Y.copy()
    rows = random.choice(len(Y), round(SHARE * len(Y)), replace=False)
    for changed in rows:
        labels = Y[changed]
        lost, gained = (random.choice(np.flatnonzero(labels == value)) for value in (1, 0))
        labels[[lost, gained]] = 0, 1
    return data.with_labels(Y), rows


def share_found(data, output, seed):
    """Of the most suspect 5% of the rows, the share that was changed."""
    noisy, changed = with_swapped_tags(data, seed)
    top = pm.report(noisy, output).suspects["row"].drop_duplicates()[: len(changed)]
    return top.isin(data.row_names[changed]).sum() / len(changed)


def label_errors():
    data, _ = SETS["goemotions"](FOLDER / "goemotions")
    n_train, n_dev = (
        (FOLDER / "goemotions" / name).read_bytes().count(b"\n")
        for name in ("train.tsv", "dev.tsv")
    )
    dev = data.take(slice(n_train, n_train + n_dev))
    output = learner().build(data.take(slice(n_train))).make_prediction(dev)
    outputs = {
        "probabilities": output,
        "scores": replace(output, confidences=logit(output.confidences), probabilistic=False),
        "ranks": replace(output, confidences=None, explicit_ranking=output.ranking),
        "decisions": replace(output, confidences=None),
    }
    header("Output", "Swapped rows among the top 5%", "Range over seeds")
    for name, each in outputs.items():
        shares = [share_found(dev, each, seed) for seed in SEEDS]
        row(name, f"{np.mean(shares):.0%}", f"{min(shares):.0%} to {max(shares):.0%}")


def page_cost():
    data, _ = SETS["cooking"](FOLDER / "cooking")
    output = pm.Evaluator(measures=["Hamming Loss"]).cross_validate(learner(), data, 3).output
    with tempfile.TemporaryDirectory() as folder:
        page, started = Path(folder) / "report.html", time.process_time()
        pm.report(data, output).save(page)
        seconds = time.process_time() - started
        header("Rows", "Labels", "CPU seconds", "kB")
        row(len(data), data.n_labels, f"{seconds:.1f}", page.stat().st_size // 1000)


if __name__ == "__main__":
    label_errors()
    page_cost()
