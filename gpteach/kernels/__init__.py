"""Kernels: k(x, x′) is the prior covariance of f(x) and f(x′)."""

from gpteach.kernels.base import Kernel, Product, Sum
from gpteach.kernels.dot import Constant, FeatureKernel, Linear, Polynomial
from gpteach.kernels.stationary import RBF, Matern, Periodic, RationalQuadratic

__all__ = [
    "RBF",
    "Constant",
    "FeatureKernel",
    "Kernel",
    "Linear",
    "Matern",
    "Periodic",
    "Polynomial",
    "Product",
    "RationalQuadratic",
    "Sum",
]
