"""
Which instance carries a bag's label?
=====================================

In the ``landscapes`` sample a picture is a *bag* of patches, and only the picture has labels.
Nobody says which patch is the lake. A bag learner can still point to it.
"""

# %%
# ``instance_scores`` has a row for each patch of the test pictures, bag after bag, and a column for
# each label.

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import pymulan as pm

train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
model = pm.MIMLSVMPlus().build(train)
scores = model.instance_scores(test)
patches = pd.DataFrame(np.vstack(test.X), columns=test.feature_names)

# %%
# Here are the first test pictures, each patch in its own colour. For each label that the model
# predicts for a picture, we name the patch with the highest score. A name that is not among the
# true labels on the left is a mistake.

colours = patches[["red", "green", "blue"]].to_numpy()
starts = np.cumsum([0, *pm.statistics(test).bag_sizes])
predicted, names = model.predict(test) == 1, np.array(test.label_names)
shown = range(7)

fig, ax = plt.subplots(figsize=(7.2, 4.6), layout="constrained")
for bag in shown:
    rows = slice(starts[bag], starts[bag + 1])
    places, best = np.arange(len(test.X[bag])), scores[rows].argmax(axis=0)
    tiles = ax.barh(bag, 0.94, height=0.86, left=places - 0.47, color=colours[rows])
    found = ["\n".join(names[predicted[bag] & (best == place)]) for place in places]
    ax.bar_label(tiles, found, label_type="center", bbox={"color": "white", "pad": 1.5})
ax.set_yticks(shown, ["\n".join(names[test.Y[bag] == 1]) for bag in shown])
ax.set(xlabel="patch", ylabel="true labels of the picture")
ax.invert_yaxis()
ax.spines[:].set_visible(False)
plt.show()

# %%
# Over all test patches, the scores show what the model takes each label to look like: deserts have
# much red, lakes are smooth with little red, and forests are rougher than mountains.

fig, axes = plt.subplots(2, 2, figsize=(6.4, 5), sharex=True, sharey=True, layout="constrained")
for ax, name, score in zip(axes.flat, names, scores.T, strict=True):
    dots = ax.scatter(patches["red"], patches["texture"], s=18, c=score, vmin=-4, vmax=4)
    ax.set(title=name, xlabel="red", ylabel="texture")
    ax.label_outer()
fig.colorbar(dots, ax=axes, extend="both", label="score of the patch")
plt.show()

# %%
# The scores rank patches, and are not probabilities. The sample has no labels of patches against
# which to check them. :doc:`/miml` says how each bag learner scores an instance.
