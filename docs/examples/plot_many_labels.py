"""
A thousand labels and their long tail
=====================================

With many labels, a model is asked for its best few. It can look good by knowing only the common
ones, so check which labels it finds.
"""

# %%
# The bundled samples have too few labels, so we generate sparse texts. A few labels are common and
# most are rare. Each label has some words of its own; a text has about half the words of its
# labels, among others drawn at random.

import matplotlib.pyplot as plt
import numpy as np
from scipy import sparse

import pymulan as pm

rng = np.random.default_rng(0)
n_rows, n_words, n_labels = 6000, 2000, 1000
shares = 1 / np.arange(5, n_labels + 5)
Y = sparse.csr_array(rng.random((n_rows, n_labels)) < 3 * shares / shares.sum())
X = Y @ sparse.random_array((n_labels, n_words), density=0.005, rng=rng)
X.data = rng.random(X.nnz) < 0.5
X = X + sparse.random_array(X.shape, density=0.005, rng=rng)
data = pm.MultiLabelInstances.from_arrays(X > 0, Y)
train, test = data.take(slice(4000)), data.take(slice(4000, None))

# %%
# :class:`~pymulan.ProbabilisticLabelTree` searches a tree of label clusters. ``predict_top`` gives
# each row's best labels and their confidences, and never holds a table of rows × labels. Measures
# such as :func:`~pymulan.precision_at_k` take that pair as it is.

model = pm.ProbabilisticLabelTree().build(train)
top, confidences = model.predict_top(test, k=5)
for k in (1, 3, 5):
    print(f"Precision@{k}: {pm.precision_at_k(test.Y, (top, confidences), k):.2f}")

# %%
# Those means say nothing of the tail. So we group the labels by their number of training rows, and
# count how many of their occurrences in the test rows are among the best five.

counts = pm.statistics(train).label_counts
rows, labels = test.Y.nonzero()
is_found = (top[rows] == labels[:, None]).any(axis=1)
edges = [0, 3, 6, 12, 25, 50, 100, len(train)]
groups = ["0–2", "3–5", "6–11", "12–24", "25–49", "50–99", "100+"]
n_true = np.histogram(counts[labels], edges)[0]
n_found = np.histogram(counts[labels[is_found]], edges)[0]

fig, (above, below) = plt.subplots(2, figsize=(6.4, 4.6), sharex=True, layout="constrained")
above.bar_label(above.bar(groups, np.histogram(counts, edges)[0], color="0.65"))
above.set(title="Most labels are rare", ylabel="labels", ymargin=0.15)
below.bar(groups, n_found / n_true)
below.set(title="Rare labels are found less often", ylabel="share in the best five", ylim=(0, 1))
below.set_xlabel("training rows that have the label")
plt.show()

# %%
# :func:`~pymulan.ps_precision_at_k` gives more credit for a rare label. :doc:`/many-labels` says
# when to take the tree, and when :class:`~pymulan.LinearOneVsAll`.
