"""The sparse online GP of Csató and Opper (Neural Computation 14, 2002).

In reading order: `basis` turns a few inputs into features, `belief` holds a Gaussian over their
weights, `eviction` decides which inputs to keep, `stream` makes one pass over the data, `ep`
makes many, `hyperparameters` tunes the kernel, and `engine` and `estimators` are the public face.
"""

from gpteach.online.ep import ConvergenceWarning
from gpteach.online.estimators import OnlineGPClassifier, OnlineGPRegressor
from gpteach.online.stream import Step

__all__ = ["ConvergenceWarning", "OnlineGPClassifier", "OnlineGPRegressor", "Step"]
