import numpy as np
from sklearn.pipeline import make_pipeline

import pymulan as pm
from tests.learners import arrays


def test_a_pipeline_may_begin_with_passthrough():
    X, Y = arrays("rows")
    piped = pm.ScikitLearner(make_pipeline("passthrough", pm.MLkNN())).fit(X, Y)
    np.testing.assert_array_equal(piped.predict_proba(X), pm.MLkNN().fit(X, Y).predict_proba(X))
