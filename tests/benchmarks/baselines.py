"""LIFT, LLSF and the probabilistic chain on the given splits of four public sets."""

import argparse
import time

import pymulan as pm
from tests.benchmarks.tables import header, row

SETS = ("emotions", "scene", "yeast", "medical")
# Average precisions of earlier trials of each method. A run may fall short of them by SLACK.
TARGETS = {"LIFT()": (0.799, 0.873, 0.749, 0.837), "LLSF()": (0.785, 0.827, 0.754, 0.877)}
SLACK = 0.02
MOST_SECONDS = 10
CHAINS = (
    "ClassifierChain(Logistic(1))",
    "ProbabilisticClassifierChain()",
    "ProbabilisticClassifierChain(decide='marginals')",
)


def run(expression, name):
    """The measures, and the CPU seconds that fitting and predicting took."""
    train, test = pm.load(name, split="train"), pm.load(name, split="test")
    learner = pm.make_learner(expression)
    learner.build(train.take(slice(50))).make_prediction(test.take(slice(5)))  # Loads the kernels.
    started = time.process_time()
    output = learner.build(train).make_prediction(test)
    seconds = time.process_time() - started
    return pm.Evaluator().measure(output, test).measures, seconds


def label_specific():
    header("Learner", "Data", "Average precision", "Target", "CPU seconds", text_columns=2)
    misses = []
    for expression, targets in TARGETS.items():
        for name, target in zip(SETS, targets, strict=True):
            measures, seconds = run(expression, name)
            precision = measures["Average Precision"]
            row(expression, name, f"{precision:.3f}", target, f"{seconds:.1f}")
            if precision < target - SLACK or seconds >= MOST_SECONDS:
                misses.append(f"{expression} on {name}")
    if misses:
        raise SystemExit(f"short of the target: {', '.join(misses)}")


def chains():
    shown = ("Subset Accuracy", "Hamming Loss", "Average Precision")
    header("Data", "Learner", *shown, "CPU seconds", text_columns=2)
    for name in SETS:
        for expression in CHAINS:
            measures, seconds = run(expression, name)
            row(name, expression, *(f"{measures[each]:.3f}" for each in shown), f"{seconds:.1f}")


def main():
    parts = {"features": label_specific, "chains": chains}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
