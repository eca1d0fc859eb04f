"""The learners of Weka 3.9.7 that only the bridge offers, for whoever types their names."""

_CLASSIFIERS = """
    AttributeSelectedClassifier BayesNet ClassificationViaRegression CostSensitiveClassifier
    CVParameterSelection DecisionTable FilteredClassifier HoeffdingTree InputMappedClassifier
    IterativeClassifierOptimizer JRip KStar LMT LogitBoost LWL MultiClassClassifier
    MultiClassClassifierUpdateable MultilayerPerceptron MultiScheme NaiveBayesMultinomialText
    NaiveBayesMultinomialUpdateable NaiveBayesUpdateable OneR PART RandomCommittee
    RandomizableFilteredClassifier RandomSubSpace SGD SGDText SimpleLogistic Stacking Vote
    VotedPerceptron WeightedInstancesHandlerWrapper
"""
_REGRESSORS = """
    GaussianProcesses M5P M5Rules RegressionByDiscretization SimpleLinearRegression SMOreg
"""

BRIDGED = {
    **{name: f"WekaClassifier({name!r})" for name in _CLASSIFIERS.split()},
    **{name: f"WekaRegressor({name!r})" for name in _REGRESSORS.split()},
    # The bare name is scikit-learn's.
    "WekaLinearRegression": "WekaRegressor('functions.LinearRegression')",
}
"""For each name, the expression that runs it."""
