"""Weka's and scikit-learn's base learners, with a stopwatch on fitting and predicting alone.

They stand in our multi-label learners, so all sides solve the same single-label problems. Neither
converting the data nor the multi-label method's own work is charged to them.
"""

import time
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
from pymulan_interop._bulk import each, method
from pymulan_interop._schemes import CLASSIFIER, make_scheme
from pymulan_interop._tables import INSTANCE, class_header, with_class
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import pymulan as pm
from pymulan.singlelabel import PlainEncoding, SchemaClassifier


class Stopwatch:
    """Adds up the working thread's CPU time: Java's collector and compiler come free."""

    def __init__(self):
        self.seconds = 0.0

    def __deepcopy__(self, memo):
        return self  # Clones of a learner report to the same watch.

    @contextmanager
    def running(self):
        started = time.thread_time()
        yield
        self.seconds += time.thread_time() - started


class Rival(SchemaClassifier):
    """The counterpart of the base learner named `base`."""

    categorical_features = None

    def __init__(self, base, watch):
        self.base = base
        self.watch = watch


class TimedWeka(Rival):
    def _fit_targets(self, features, targets, n_classes, weights, column):
        ours = getattr(pm, self.base)()
        header = class_header(features.attributes, [str(k) for k in range(n_classes)])
        predict, predictors = method(CLASSIFIER, "distributionForInstance", INSTANCE), []
        for target in targets:
            scheme = make_scheme(ours.weka_classname, ours.to_options())
            rows = with_class(header, features, np.where(target < 0, np.nan, target), weights)
            with self.watch.running():
                scheme.buildClassifier(rows)
            predictors.append(predict.bindTo(scheme))

        def distributions(test):
            rows = with_class(header, test, np.full(len(test), np.nan), np.ones(len(test)))
            rows = rows.toArray()
            with self.watch.running():
                results = [each(predictor, rows) for predictor in predictors]
            return np.stack([np.asarray(result) for result in results], axis=1)

        return SimpleNamespace(distributions=distributions)


class TimedScikit(Rival):
    def _fit_targets(self, features, targets, n_classes, weights, column):
        encode = self._encoder(features)
        matrix, members = encode(features), []
        with self.watch.running():
            for target in targets:
                varies = target.min() < target.max()
                members.append(nearest_estimator(self.base, features) if varies else None)
                if varies:
                    members[-1].fit(matrix, target)

        def distributions(test):
            rows, result = encode(test), np.zeros((len(test), len(members), n_classes))
            for place, member in enumerate(members):
                if member is None:
                    result[:, place, targets[place, 0]] = 1
                    continue
                with self.watch.running():
                    found = getattr(member, "predict_proba", member.predict)(rows)
                is_choice = found.ndim == 1
                found = found[:, None] == member.classes_ if is_choice else np.nan_to_num(found)
                result[:, place, member.classes_] = found
            return result

        return SimpleNamespace(distributions=distributions)

    def _encoder(self, features):
        plain = PlainEncoding.imputing(features).transform
        if self.base == "NaiveBayes" and not features.n_values.all():
            return lambda rows: plain(rows).toarray() if rows.is_sparse else plain(rows)
        if self.base not in ("SMO", "IBk", "Logistic"):
            return plain
        scaler = (MaxAbsScaler() if features.is_sparse else MinMaxScaler()).fit(plain(features))
        return lambda rows: scaler.transform(plain(rows))


def nearest_estimator(base, features):
    """scikit-learn's nearest to one of Weka's learners."""
    if base in ("J48", "REPTree"):
        return DecisionTreeClassifier(criterion="entropy", random_state=1)
    if base == "RandomForest":
        # As many columns to a node as Weka tries; scikit-learn's default, the root, is more.
        n_tried = len(features.attributes).bit_length()
        return RandomForestClassifier(max_features=n_tried, random_state=1)
    if base == "IBk":
        return KNeighborsClassifier(1)
    if base == "Logistic":
        return LogisticRegression()
    if base == "NaiveBayes":
        return BernoulliNB() if features.n_values.all() else GaussianNB()
    return SVC(kernel="linear")
