"""One side of `many_labels`, in a process of its own: NAME FOLDER THREADS. It prints JSON.

A peer may live in another environment, so nothing of pymulan's is imported for it. Every side has
one tree, squared hinge loss, C = 1 and its usual search. Peers read matrices from binary files
where they can, which is their leanest way.
"""

import json
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

TOP = 5
figures = {}


@contextmanager
def timed(name):
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    figures[name] = time.process_time() - cpu
    figures[f"{name}_wall"] = time.perf_counter() - wall


def matrix(folder, name):
    return sparse.csr_matrix(sparse.load_npz(folder / f"{name}.npz"))


def ours(name, folder, threads):
    import pymulan as pm

    learner = getattr(pm, name)(n_jobs=threads)
    # Compiled code is read from disk here, as a peer's is on import.
    sample = pm.load("topics")
    pm.ProbabilisticLabelTree(leaf_size=4).build(sample).predict_top(sample)
    train = pm.load(folder / "train.txt")
    with timed("fit"):
        learner.build(train)
    del train
    test = pm.load(folder / "test.txt")
    with timed("predict"):
        return learner.predict_top(test, TOP)[0]


def omikuji(folder, threads):
    from omikuji import Model

    settings = Model.default_hyper_param()
    settings.n_trees = 1
    with timed("fit"):  # It can only train from a file.
        model = Model.train_on_data(str(folder / "train.txt"), settings, threads)
    model.init_prediction_thread_pool(threads)
    X = matrix(folder, "test-X")
    rows = [list(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in X]
    with timed("predict"):
        return [[label for label, _ in model.predict(row, 10, TOP)] for row in rows]


def napkinxc(folder, threads):
    from napkinxc.models import PLT

    X, Y = matrix(folder, "train-X"), matrix(folder, "train-Y")
    with tempfile.TemporaryDirectory() as saved:
        model = PLT(saved, loss="l2", liblinear_c=1, threads=threads, seed=1)
        with timed("fit"):  # It always saves.
            model.fit(X, Y)
        X = matrix(folder, "test-X")
        model.load()
        with timed("predict"):
            return model.predict(X, top_k=TOP)


def pecos(folder, threads):
    from pecos.xmc import Indexer, LabelEmbeddingFactory
    from pecos.xmc.xlinear.model import XLinearModel

    X, Y = matrix(folder, "train-X"), matrix(folder, "train-Y")
    with timed("fit"):
        profiles = LabelEmbeddingFactory.create(Y, X, method="pifa", threads=threads)
        model = XLinearModel.train(X, Y, C=Indexer.gen(profiles, threads=threads), threads=threads)
    del profiles, Y
    X = matrix(folder, "test-X")
    with tempfile.TemporaryDirectory() as saved:
        model.save(saved)
        del model
        model = XLinearModel.load(saved, is_predict_only=True)
    with timed("predict"):
        found = model.predict(X, beam_size=10, only_topk=TOP, threads=threads)
    return [row.indices[np.argsort(-row.data)] for row in found]


def linear_svc(folder, threads):
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    X, Y = matrix(folder, "train-X").astype(np.float64), matrix(folder, "train-Y")
    with timed("fit"):
        model = OneVsRestClassifier(LinearSVC(dual=True, tol=0.1), n_jobs=threads).fit(X, Y)
    X = matrix(folder, "test-X")
    with timed("predict"):
        # A label without training rows gets a score of 0.
        scores = np.where(Y.getnnz(axis=0), model.decision_function(X), -np.inf)
        return np.argsort(-scores, axis=1)[:, :TOP]


SIDES = {
    "ProbabilisticLabelTree": partial(ours, "ProbabilisticLabelTree"),
    "Omikuji": omikuji,
    "napkinXC": napkinxc,
    "PECOS": pecos,
    "LinearOneVsAll": partial(ours, "LinearOneVsAll"),
    "LinearSVC": linear_svc,
}

if __name__ == "__main__":
    name, folder, threads = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    top = np.array(SIDES[name](folder, threads))
    truth = matrix(folder, "test-Y")
    hits = np.asarray(truth[np.arange(len(top)).repeat(TOP), top.ravel()]).reshape(top.shape)
    figures["precisions"] = [100 * float(hits[:, :k].mean()) for k in (1, 3, 5)]
    print("\n" + json.dumps(figures))
