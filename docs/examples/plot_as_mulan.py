"""
Right by default, Mulan's on request
====================================

pymulan mends Mulan's faults by default, and :func:`~pymulan.as_mulan` brings back Mulan's numbers,
faults included. Here is one such fault, and what it does to a ranking.
"""

# %%
# :class:`~pymulan.LabelPowerset` predicts the likeliest set of labels. If that set has probability
# *p*, Mulan gives its labels the confidence *p*, and all the others 1 − *p*. By default pymulan
# gives each label the summed probability of the sets that have it.

import matplotlib.pyplot as plt
import numpy as np

import pymulan as pm

data = pm.load("outings")
learner = pm.LabelPowerset(pm.NaiveBayes())
learners = {"as_mulan": pm.as_mulan(learner), "default": learner}
evaluator = pm.Evaluator(measures=["Hamming Loss", "Ranking Loss"])
results = {name: evaluator.cross_validate(each, data) for name, each in learners.items()}

for name, result in results.items():
    print(name, {measure: round(value, 3) for measure, value in result.mean.items()})

# %%
# The decisions are the same, and so is the Hamming loss. The ranking is not: where *p* is below one
# half, Mulan ranks the very labels that it predicts last. So its confidences hardly tell true
# labels from absent ones here, while the default's do.

bins = np.linspace(0, 1, 21)
fig, axes = plt.subplots(1, 2, figsize=(7.2, 4.2), sharey=True, layout="constrained")
for ax, (name, result) in zip(axes, results.items(), strict=True):
    confidences = result.output.confidences
    ax.hist(confidences[data.Y == 0], bins, density=True, alpha=0.65, label="label is absent")
    ax.hist(confidences[data.Y == 1], bins, density=True, alpha=0.65, label="label is true")
    ax.set(title=name, xlabel="confidence, out of fold")
axes[0].set_ylabel("density")
axes[0].legend()
plt.show()

# %%
# Use ``as_mulan`` to reproduce a published table, and the default for all else. :doc:`/defaults`
# lists every mend.
