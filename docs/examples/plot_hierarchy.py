"""
Obeying a hierarchy
===================

A violin is a string instrument, so it cannot be likelier than strings. Most learners do not know
that. :class:`~pymulan.ObeyHierarchy` makes any of them respect it.
"""

# %%
# The ``instruments`` sample brings its hierarchy, as a dictionary of each child's parent.

import matplotlib.pyplot as plt

import pymulan as pm

train, test = pm.load("instruments", split="train"), pm.load("instruments", split="test")
print(train.hierarchy)
children = [train.label_names.index(name) for name in train.hierarchy]
parents = [train.label_names.index(name) for name in train.hierarchy.values()]

learner = pm.BinaryRelevance(pm.Logistic())
learners = {"Each label alone": learner, "ObeyHierarchy": pm.ObeyHierarchy(learner)}
evaluator = pm.Evaluator(measures=["Hamming Loss", "Hierarchical Loss", "Ranking Loss"])
results = {name: evaluator.train_test(each, train, test) for name, each in learners.items()}

# %%
# Each dot is one child label of one test row. Above the diagonal, the child is likelier than its
# parent. The wrapper lowers such a child to its parent's confidence, and leaves the others alone.

fig, axes = plt.subplots(1, 2, figsize=(7.2, 4.2), sharey=True, layout="constrained")
alone = results["Each label alone"].output.confidences
is_above = alone[:, children] > alone[:, parents]
for ax, (name, result) in zip(axes, results.items(), strict=True):
    x, y = result.output.confidences[:, parents], result.output.confidences[:, children]
    ax.fill([0, 0, 1], [0, 1, 1], color="C3", alpha=0.07)
    ax.scatter(x[~is_above], y[~is_above], s=14, alpha=0.5, label="was in order")
    ax.scatter(x[is_above], y[is_above], s=14, color="C3", marker="^", label="was above its parent")
    ax.set(title=name, xlabel="confidence in the parent", aspect="equal")
axes[0].set_ylabel("confidence in the child")
axes[1].legend(loc="upper left")
plt.show()

# %%
# That promises consistent answers, not better ones: where the child was right and the parent wrong,
# the child is now wrong too. Here the hierarchical loss falls, but the other two rise.

for name, result in results.items():
    print(name, {measure: round(value, 3) for measure, value in result.measures.items()})

# %%
# :class:`~pymulan.HMC` uses the hierarchy in training too. See :doc:`/hierarchies`.
