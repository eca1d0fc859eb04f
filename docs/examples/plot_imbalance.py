"""
Rare labels, and the price of finding them
==========================================

A model that has seen few examples of a label seldom predicts it. Balancing the classes finds more
of them, and raises more false alarms. Look at both before you balance.
"""

# %%
# :func:`~pymulan.imbalance` tells how many times rarer each label is than the commonest.

import matplotlib.pyplot as plt

import pymulan as pm

data = pm.load("topics")
print(pm.imbalance(data).irlbl.round(1))

# %%
# :class:`~pymulan.BinaryRelevanceUnderSampling` trains each label's model on equally many rows with
# and without the label. It samples only the training rows of a fold.
# :class:`~pymulan.IterativeStratification` spreads the rare labels over the folds, and
# :func:`~pymulan.report` scores each label on the out-of-fold predictions.

learners = {
    "all rows": pm.BinaryRelevance(pm.NaiveBayes()),
    "balanced": pm.BinaryRelevanceUnderSampling(pm.NaiveBayes()),
}
tables = {}
for name, learner in learners.items():
    result = pm.Evaluator().cross_validate(learner, data, pm.IterativeStratification(5))
    tables[name] = pm.report(data, result.output).labels

names = [f"{label} ({count})" for label, count in tables["all rows"]["positives"].items()]
fig, axes = plt.subplots(1, 2, figsize=(6.8, 4.4), sharey=True, layout="constrained")
for ax, measure in zip(axes, ["recall", "precision"], strict=True):
    ax.hlines(names, tables["all rows"][measure], tables["balanced"][measure], "0.8", linewidth=4)
    for (name, table), marker in zip(tables.items(), "oD", strict=True):
        ax.plot(table[measure], names, marker, markersize=9, label=name)
    ax.set(xlabel=f"{measure}, out of fold", xlim=(-0.05, 1.05))
    ax.grid(axis="x", color="0.92")
axes[0].set(title="More are found", ylabel="label (rows that have it)")
axes[1].set(title="Fewer answers are right")
axes[0].invert_yaxis()
axes[0].legend(loc="upper left")
plt.show()

# %%
# Balancing changes little for the common labels at the top. For the rare ones it gains recall and
# loses precision. The rarest is never predicted without balancing, so it then has no precision,
# and its few rows are too few to judge by.
#
# Moving the threshold with :class:`~pymulan.TunedCut` makes the same kind of trade, and lets you
# choose how far it goes. :doc:`/imbalance` has the resamplers and their ensembles.
