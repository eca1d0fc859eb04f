"""
Choosing a threshold
====================

A confidence becomes a decision at a threshold, and the usual one half is only one choice.
:class:`~pymulan.TunedCut` sets the threshold for what you need: a recall, a precision, or the best
value of a measure.
"""

# %%
# Each model is tuned on inner folds of the training rows. It never sees the test rows.

import matplotlib.pyplot as plt
import numpy as np

import pymulan as pm

train, test = pm.load("topics", split="train"), pm.load("topics", split="test")
learner = pm.LinearOneVsAll()
models = {
    "recall=0.9": pm.TunedCut(learner, recall=0.9).build(train),
    "best F": pm.TunedCut(learner, measure="Micro-averaged F-Measure").build(train),
    "precision=0.9": pm.TunedCut(learner, precision=0.9).build(train),
}

for aim, model in models.items():
    decisions = model.predict(test)
    precision = pm.precision(test.Y, decisions, average="micro")
    recall = pm.recall(test.Y, decisions, average="micro")
    print(f"{aim:>13}: precision {precision:.2f}, recall {recall:.2f}")

# %%
# The three models give the same confidences, and differ only in where they cut them. The curves
# show what every other threshold would have done on the test rows: a higher one gains precision
# and loses recall.

confidences = models["best F"].predict_proba(test)
thresholds = np.linspace(0.01, 0.99, 99)
measures = {"precision": pm.precision, "recall": pm.recall, "F measure": pm.f_measure}

fig, ax = plt.subplots(figsize=(6.4, 4.4), layout="constrained")
for name, measure in measures.items():
    values = [measure(test.Y, confidences >= cut, average="micro") for cut in thresholds]
    ax.plot(thresholds, values, linewidth=2.5, label=name)

tuned = [model.thresholds_[0] for model in models.values()]
ax.vlines(tuned, 0, 1, color="0.3", linestyle="--", linewidth=1)
ax.secondary_xaxis("top").set_ticks(tuned, list(models))
ax.set(xlabel="threshold", ylabel="micro average on the test rows", xlim=(0, 1), ylim=(0, 1))
ax.grid(axis="y", color="0.92")
ax.legend(loc="lower center", bbox_to_anchor=(0.57, 0))
plt.show()

# %%
# A precision or a recall is aimed at with a margin, since the held-out rows are only a sample.
# That makes it likely on new rows, not certain. :doc:`/learners-thresholding` has the rule, and
# thresholds for each label.
