"""Gaussian processes, from Bayesian linear regression to a sparse online classifier."""

from gpteach import datasets, likelihoods, metrics
from gpteach.features import BumpFeatures, FourierFeatures, PolynomialFeatures
from gpteach.gaussian import Gaussian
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
from gpteach.linear import BayesianLinearRegression
from gpteach.online import OnlineGPClassifier, OnlineGPRegressor
from gpteach.regression import GPRegressor

__all__ = [
    "RBF",
    "BayesianLinearRegression",
    "BumpFeatures",
    "Constant",
    "FeatureKernel",
    "FourierFeatures",
    "GPRegressor",
    "Gaussian",
    "Kernel",
    "Linear",
    "Matern",
    "OnlineGPClassifier",
    "OnlineGPRegressor",
    "Periodic",
    "Polynomial",
    "PolynomialFeatures",
    "RationalQuadratic",
    "datasets",
    "likelihoods",
    "metrics",
]
