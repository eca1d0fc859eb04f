"""TableEncoder on 500,000 texts, and what sentence vectors add on cooking."""

import argparse
import resource
import time
import warnings

import numpy as np
from sklearn.metrics import average_precision_score, f1_score
from sklearn.pipeline import make_pipeline

import pymulan as pm
from tests.benchmarks.applied_sets import load
from tests.benchmarks.tables import header, row

MODEL = "Xenova/all-MiniLM-L6-v2"


def many_texts(n_texts=500_000):
    """Each is the first half of one of goemotions' comments and the second half of another."""
    comments = [text.split() for text in load("goemotions")[0].to_frames()[0]["text"]]
    pairs = np.random.default_rng(0).integers(len(comments), size=(n_texts, 2))
    starts = [words[: len(words) // 2] for words in comments]
    ends = [words[len(words) // 2 :] for words in comments]
    texts = [" ".join(starts[first] + ends[second]) for first, second in pairs]
    started = time.process_time()
    encoder = pm.TableEncoder().fit(texts)
    matrix = encoder.encode(texts).matrix
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF)
    size = matrix.data.nbytes + matrix.indices.nbytes
    header("Texts", "Columns", "CPU seconds", "Matrix, MB", "Peak memory, MB")
    row(n_texts, matrix.shape[1], f"{seconds:.0f}", size >> 20, peak.ru_maxrss >> 10)


def sentence_vectors():
    train, test = load("cooking")
    occurs = test.Y.any(axis=0)
    header("embedding", "Micro F", "Macro AUCPR", "P@1", "CPU seconds")
    for embedding in (None, MODEL):
        started = time.process_time()
        steps = pm.TableEncoder(embedding=embedding), pm.LinearOneVsAll()
        output = pm.TunedCut(make_pipeline(*steps)).build(train).make_prediction(test)
        seconds = time.process_time() - started
        figures = (
            f1_score(test.Y, output.bipartition, average="micro"),
            average_precision_score(test.Y[:, occurs], output.confidences[:, occurs]),
            test.Y[np.arange(len(test)), output.confidences.argmax(axis=1)].mean(),
        )
        row(embedding, *(f"{figure:.3f}" for figure in figures), f"{seconds:.0f}")


def main():
    parts = {"many": many_texts, "vectors": sentence_vectors}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    warnings.simplefilter("ignore", pm.DataWarning)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
