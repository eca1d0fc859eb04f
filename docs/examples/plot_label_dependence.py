"""
Do the labels depend on each other?
===================================

Labels that occur together may only share a cause among the features. A model of each label alone
already sees that cause. What matters more to a chain or a label powerset is the dependence that
remains once the features are known.
"""

# %%
# :func:`~pymulan.statistics` gives the correlation of the labels themselves. For what remains, we
# predict each label alone, out of fold, and correlate the errors.

import matplotlib.pyplot as plt
import numpy as np

import pymulan as pm

data = pm.load("outings")
result = pm.Evaluator().cross_validate(pm.BinaryRelevance(pm.Logistic()), data)
errors = data.Y - result.output.confidences
correlations = {
    "The labels": pm.statistics(data).phi,
    "What the features leave": np.corrcoef(errors, rowvar=False),
}

fig, axes = plt.subplots(1, 2, figsize=(7.2, 4.4), sharey=True, layout="compressed")
places, diagonal = range(data.n_labels), np.eye(data.n_labels, dtype=bool)
for ax, (title, matrix) in zip(axes, correlations.items(), strict=True):
    image = ax.imshow(np.ma.array(matrix, mask=diagonal), cmap="RdBu", vmin=-0.6, vmax=0.6)
    for row, column in np.argwhere(~diagonal):
        ax.text(column, row, f"{matrix[row, column]:z.2f}", ha="center", va="center")
    ax.set_xticks(places, data.label_names, rotation=30, ha="right")
    ax.set_yticks(places, data.label_names)
    ax.set(title=title, facecolor="0.8")
fig.colorbar(image, ax=axes, location="bottom", shrink=0.6, label="correlation")
plt.show()

# %%
# Hiking and swimming go together, but their errors hardly do: the features account for most of it.
# Two tests ask the same two questions of every pair.
# :class:`~pymulan.UnconditionalChiSquareIdentifier` finds several dependent pairs, and
# :class:`~pymulan.ConditionalDependenceIdentifier` finds none.

for test in (
    pm.UnconditionalChiSquareIdentifier(),
    pm.ConditionalDependenceIdentifier(pm.Logistic()),
):
    pairs = test.calculate_dependence(data)
    print(f"{type(test).__name__}: {pairs['dependent'].sum()} of {len(pairs)} pairs")

# %%
# So expect little here from a :class:`~pymulan.ClassifierChain` of logistic models. The answer
# depends on the base learner, since a weaker one leaves more unexplained.
# :class:`~pymulan.SubsetLearner` groups labels by either test; see :doc:`/imbalance`.
