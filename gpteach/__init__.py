"""Gaussian processes, from Bayesian linear regression to a sparse online classifier."""

from gpteach import datasets
from gpteach.kernels import (
    RBF,
    Constant,
    FeatureKernel,
    Kernel,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    RationalQuadratic,
)
from gpteach.regression import GPRegressor

__all__ = [
    "RBF",
    "Constant",
    "FeatureKernel",
    "GPRegressor",
    "Kernel",
    "Linear",
    "Matern",
    "Periodic",
    "Polynomial",
    "RationalQuadratic",
    "datasets",
]
