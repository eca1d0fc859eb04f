"""
A critical-difference diagram
=============================

Which of several learners is best over many data sets? Demšar's answer is to rank them on each set,
and to ask which mean ranks lie further apart than chance would put them.
"""

# %%
# The tests need many independent data sets, and the folds of one set are not that. The bundled
# samples are too few, so we generate a dozen, with different numbers of labels. Each learner trains
# on one half of a set, and is tested on the other. BR is binary relevance.

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.datasets import make_multilabel_classification

import pymulan as pm

learners = {
    "BR, logistic": pm.BinaryRelevance(pm.Logistic()),
    "BR, J48": pm.BinaryRelevance(pm.J48()),
    "chain, J48": pm.ClassifierChain(pm.J48()),
    "powerset, J48": pm.LabelPowerset(pm.J48()),
    "RAkEL, J48": pm.RAkEL(pm.LabelPowerset(pm.J48())),
    "ML-kNN": pm.MLkNN(),
}
measure = "Micro-averaged F-Measure"
evaluator = pm.Evaluator(measures=measure)

scores = pd.DataFrame(columns=list(learners), dtype=float)
for seed in range(12):
    X, Y = make_multilabel_classification(400, n_classes=5 + seed % 4, random_state=seed)
    data = pm.MultiLabelInstances.from_arrays(X, Y)
    for name, learner in learners.items():
        scores.loc[seed, name] = evaluator.holdout(learner, data, 0.5).mean[measure]

# %%
# :func:`~pymulan.friedman_test` comes first, and asks whether the learners differ at all. If they
# do, :func:`~pymulan.nemenyi_test` compares every pair.

friedman = pm.friedman_test(scores, greater_is_better=True)
print(f"Friedman's p-value: {friedman.p_value:.1g}")
nemenyi = pm.nemenyi_test(scores, greater_is_better=True, alpha=0.05)

fig, (above, below) = plt.subplots(2, figsize=(6, 4.6), layout="constrained")
nemenyi.plot("Mean rank, where 1 is best", ax=above)
best_first = nemenyi.mean_ranks.sort_values().index
below.plot(best_first, scores[best_first].T, "o-", color="C0", alpha=0.5, linewidth=1)
below.set(title="The scores behind it: a line for each data set", ylabel="micro F measure")
below.tick_params(axis="x", labelsize="small")
plt.show()

# %%
# A bar joins learners whose mean ranks are within the critical difference, CD. They are not shown
# to differ, which does not show that they are equal. All these sets come from one generator, so
# the ranking says nothing of other data.
#
# :doc:`/significance` has the other tests. A :doc:`study </studies>` runs them on your own data
# sets, and draws these diagrams by itself.
