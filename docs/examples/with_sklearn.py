"""FixedThresholdClassifier as a plug-in rule, around a model that returns its one feature."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import FixedThresholdClassifier


class Given(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, X):
        return np.hstack([1 - X, X])


classifier = FixedThresholdClassifier(Given(), threshold=0.5).fit([[0], [1]], [0, 1])


def plug_in(eta_hat):
    return classifier.predict(eta_hat[:, None])
