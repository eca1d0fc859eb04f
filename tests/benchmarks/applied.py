"""Tagging text: TunedCut over TableEncoder and LinearOneVsAll, beside tuned scikit-learn.

    python -m tests.benchmarks.applied [SET ...] [--without-baseline]

It needs $PYMULAN_DATA. Both sides run on one thread, and are charged for all their work from raw
text to decisions on the test rows. The exit status is 1 if a target is missed.
"""

import argparse
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from threadpoolctl import threadpool_limits

import pymulan as pm
from tests.benchmarks.applied_sets import load
from tests.benchmarks.costs import timed
from tests.benchmarks.tables import header, row

BASELINE_COSTS = {"goemotions": 1, "cooking": 10}
MOST_F_LOST = 0.02
PRECISION, LEAST_PRECISION = 0.8, 0.78
MOST_FILE_SECONDS = 1
MOST_MILLISECONDS = 10


def ours(**options):
    return pm.TunedCut(make_pipeline(pm.TableEncoder(), pm.LinearOneVsAll()), **options)


def texts_of(data):
    return data.to_frames()[0]["text"].to_numpy()


def baseline_confidences(C, texts, Y, new_texts):
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), min_df=2, sublinear_tf=True)
    each = LogisticRegression(C=C, solver="liblinear", dual=True, tol=0.1, random_state=1)
    model = make_pipeline(make_union(words, pieces), OneVsRestClassifier(each))
    # Given int8, one-vs-rest mixes up the columns if there are more than 128.
    return model.fit(texts, Y.astype(int)).predict_proba(new_texts)


def baseline_threshold(C, texts, Y):
    """The best for micro F on a fifth of the rows, from a fit to the others."""
    fitted, held, Y_fitted, Y_held = train_test_split(texts, Y, test_size=0.2, random_state=1)
    confidences = baseline_confidences(C, fitted, Y_fitted, held)
    precision, recall, thresholds = precision_recall_curve(Y_held.ravel(), confidences.ravel())
    f = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return thresholds[f[:-1].argmax()]


def side_by_side(sets, with_baseline):
    """Yield whether each target is met."""
    header(
        "Set",
        "Side",
        "Micro F",
        "CPU seconds",
        "of which the last fit and predicting",
        text_columns=2,
    )
    for name, (train, test) in sets.items():
        our_f, seconds = timed(partial(our_micro_f, train, test))
        row(name, "pymulan", f"{our_f:.3f}", f"{seconds:.1f}", "")
        if with_baseline:
            their_f, tuning, last_fit = baseline(BASELINE_COSTS[name], train, test)
            row(
                name,
                "scikit-learn",
                f"{their_f:.3f}",
                f"{tuning + last_fit:.1f}",
                f"{last_fit:.1f}",
            )
            yield our_f >= their_f - MOST_F_LOST and seconds <= tuning + last_fit


def our_micro_f(train, test):
    return pm.f_measure(test.Y, ours().build(train).predict(test), "micro")


def baseline(C, train, test):
    """Micro F, and the seconds for the threshold and for the rest."""
    texts, new_texts = texts_of(train), texts_of(test)
    threshold, tuning = timed(lambda: baseline_threshold(C, texts, train.Y))
    confidences, last_fit = timed(lambda: baseline_confidences(C, texts, train.Y, new_texts))
    return pm.f_measure(test.Y, confidences >= threshold, "micro"), tuning, last_fit


def wanted_precision(sets):
    header("Set", "`per_label`", "Precision", "Recall", "Labels never predicted", text_columns=2)
    for name, (train, test) in sets.items():
        for per_label in (False, True):
            model = ours(precision=PRECISION, per_label=per_label).build(train)
            decisions = model.predict(test)
            precision, recall = (f(test.Y, decisions, "micro") for f in (pm.precision, pm.recall))
            never = f"{np.isinf(model.thresholds_).sum()} of {train.n_labels}"
            row(name, per_label, f"{precision:.3f}", f"{recall:.3f}", never)
            yield precision >= LEAST_PRECISION


def in_service(train, test):
    """By the wall clock: the best of three for the file, and the median of 200 titles."""
    model, clock = ours().build(train), time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cooking.model")
        saving = min(timed(lambda: model.save(path), clock=clock)[1] for _ in range(3))
        loading = min(timed(lambda: pm.load_model(path), clock=clock)[1] for _ in range(3))
        loaded, megabytes = pm.load_model(path), path.stat().st_size / 1e6

    def tagging(title):
        return timed(lambda: loaded.make_prediction([title]).to_tags(), clock=clock)[1]

    milliseconds = 1000 * np.median(list(map(tagging, texts_of(test)[:200])))
    header("cooking's model, MB", "Save, seconds", "Load, seconds", "Tag one title, ms")
    row(f"{megabytes:.0f}", f"{saving:.2f}", f"{loading:.2f}", f"{milliseconds:.1f}")
    yield max(saving, loading) < MOST_FILE_SECONDS and milliseconds < MOST_MILLISECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", metavar="SET", help=" or ".join(BASELINE_COSTS))
    parser.add_argument("--without-baseline", action="store_true")
    arguments = parser.parse_args()
    sets = {name: load(name) for name in arguments.sets or BASELINE_COSTS}
    warnings.filterwarnings("ignore", "Label .* is present in all")
    warnings.filterwarnings("ignore", "TunedCut: labels that cannot reach")
    # Loading the compiled code is no part of a fit.
    train, test = next(iter(sets.values()))
    ours().build(train.take(slice(500))).predict(test)
    with threadpool_limits(1):
        met = [*side_by_side(sets, not arguments.without_baseline), *wanted_precision(sets)]
        if "cooking" in sets:
            met += in_service(*sets["cooking"])
    raise SystemExit(0 if all(met) else "a target is missed")


if __name__ == "__main__":
    main()
