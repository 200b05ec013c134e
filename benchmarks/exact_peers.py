"""One exact GP in each library, behind the same three calls. All compute in float64.

Each model starts from the same hyperparameters. `evidence` returns the log evidence, having also
computed its gradient; `tune` returns the log evidence reached; `predictor` returns a function
from inputs to the mean and variance of f.
"""

from collections.abc import Callable

import GPy
import gpytorch
import numpy as np
import torch
from gpytorch import kernels as gk
from scipy.optimize import minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from gpteach import RBF, GPRegressor, Periodic, RationalQuadratic
from gpteach.inputs import Array
from gpteach.regression import evidence

Predictor = Callable[[Array], tuple[Array, Array]]
NOISE, CO2_NOISE = 0.1, 0.0361


class Gpteach:
    def __init__(self, X: Array, y: Array, co2: bool = False) -> None:
        self.X, self.y = X, y
        self.model = GPRegressor(RBF(np.ones(X.shape[1])), NOISE)
        if co2:
            yearly = Periodic.from_lengthscale(1.3, fixed=("period", "variance"))
            kernel = (
                RBF.from_lengthscale(67, 66**2)
                + RBF.from_lengthscale(90, 2.4**2) * yearly
                + RationalQuadratic.from_lengthscale(1.2, 0.66**2, alpha=0.78)
                + RBF.from_lengthscale(0.134, 0.18**2)
            )
            self.model = GPRegressor(kernel, CO2_NOISE)

    def evidence(self) -> float:
        assert self.model.kernel is not None
        return evidence(self.X, self.y, self.model.kernel, NOISE)[0]

    def tune(self) -> float:
        return self.model.tune(self.X, self.y).log_evidence_

    def predictor(self) -> Predictor:
        self.model.fit(self.X, self.y)

        def predict(X: Array) -> tuple[Array, Array]:
            f = self.model.predict_f(X)
            return f.mean, f.var

        return predict


class ScikitLearn:
    def __init__(self, X: Array, y: Array, co2: bool = False) -> None:
        self.X, self.y = X, y
        self.signal = 1.0 * sk.RBF(np.ones(X.shape[1]))
        self.kernel = self.signal + sk.WhiteKernel(NOISE)
        if co2:
            yearly = sk.ExpSineSquared(1.3, 1.0, periodicity_bounds="fixed")
            self.kernel = (
                66**2 * sk.RBF(67)
                + 2.4**2 * sk.RBF(90) * yearly
                + 0.66**2 * sk.RationalQuadratic(1.2, 0.78)
                + 0.18**2 * sk.RBF(0.134)
                + sk.WhiteKernel(CO2_NOISE)
            )
        self.model = GaussianProcessRegressor(self.kernel, alpha=0, optimizer=None)

    def evidence(self) -> float:
        if not hasattr(self.model, "L_"):
            self.model.fit(self.X, self.y)
        return self.model.log_marginal_likelihood(self.kernel.theta, True, clone_kernel=False)[0]

    def tune(self) -> float:
        model = GaussianProcessRegressor(self.kernel, alpha=0).fit(self.X, self.y)
        return model.log_marginal_likelihood_value_

    def predictor(self) -> Predictor:
        model = GaussianProcessRegressor(self.signal, alpha=NOISE, optimizer=None)
        model.fit(self.X, self.y)

        def predict(X: Array) -> tuple[Array, Array]:
            mean, std = model.predict(X, return_std=True)
            return mean, std**2

        return predict


class Gpy:
    def __init__(self, X: Array, y: Array, co2: bool = False) -> None:
        kernel = GPy.kern.RBF(X.shape[1], ARD=X.shape[1] > 1)
        if co2:
            yearly = GPy.kern.StdPeriodic(1, period=1.0, lengthscale=1.3 / 2)
            yearly.period.fix()
            yearly.variance.fix()
            kernel = (
                GPy.kern.RBF(1, 66**2, 67)
                + GPy.kern.RBF(1, 2.4**2, 90) * yearly
                + GPy.kern.RatQuad(1, 0.66**2, 1.2 * 0.78**0.5, power=0.78)
                + GPy.kern.RBF(1, 0.18**2, 0.134)
            )
        noise = CO2_NOISE if co2 else NOISE
        self.model = GPy.models.GPRegression(X, y[:, None], kernel, noise_var=noise)
        self.start = self.model.optimizer_array.copy()

    def evidence(self) -> float:
        self.model.optimizer_array = self.start  # setting it recomputes evidence and gradient
        return float(self.model.log_likelihood())

    def tune(self) -> float:
        self.model.optimize(start=self.start.copy())
        return float(self.model.log_likelihood())

    def predictor(self) -> Predictor:
        def predict(X: Array) -> tuple[Array, Array]:
            mean, var = self.model.predict_noiseless(X)
            return mean[:, 0], var[:, 0]

        return predict


class TorchModel(gpytorch.models.ExactGP):
    def __init__(self, X: torch.Tensor, y: torch.Tensor, kernel: gk.Kernel) -> None:
        super().__init__(X, y, gpytorch.likelihoods.GaussianLikelihood())
        self.kernel = kernel

    def forward(self, X: torch.Tensor) -> gpytorch.distributions.MultivariateNormal:
        return gpytorch.distributions.MultivariateNormal(X.new_zeros(len(X)), self.kernel(X))


def scaled(kernel: gk.Kernel, lengthscale: float, variance: float) -> gk.Kernel:
    outer = gk.ScaleKernel(kernel).double()
    kernel.lengthscale, outer.outputscale = lengthscale, variance
    return outer


class Gpytorch:
    """Cholesky at every size: the default above 800 rows is a stochastic estimate."""

    def __init__(self, X: Array, y: Array, co2: bool = False) -> None:
        self.X, self.y = torch.tensor(X), torch.tensor(y)
        kernel = scaled(gk.RBFKernel(ard_num_dims=X.shape[1]), 1.0, 1.0)
        if co2:
            yearly, medium = gk.PeriodicKernel().double(), gk.RQKernel().double()
            yearly.lengthscale, yearly.period_length, medium.alpha = 1.3**2, 1.0, 0.78
            yearly.raw_period_length.requires_grad_(False)
            kernel = (
                scaled(gk.RBFKernel(), 67.0, 66.0**2)
                + scaled(gk.RBFKernel(), 90.0, 2.4**2) * yearly
                + scaled(medium, 1.2, 0.66**2)
                + scaled(gk.RBFKernel(), 0.134, 0.18**2)
            )
        self.model = TorchModel(self.X, self.y, kernel).double()
        self.model.likelihood.noise = CO2_NOISE if co2 else NOISE
        self.mll = gpytorch.mlls.ExactMarginalLogLikelihood(self.model.likelihood, self.model)
        self.free = [p for p in self.model.parameters() if p.requires_grad]
        self.start = torch.nn.utils.parameters_to_vector(self.free).detach().numpy().copy()

    def evidence(self) -> float:
        self.model.zero_grad()
        with gpytorch.settings.fast_computations(False, False, False):
            value = len(self.y) * self.mll(self.model(self.X), self.y)
            value.backward()
        return value.item()

    def tune(self) -> float:
        """Use L-BFGS, which needs far fewer steps to reach the top than the tutorial's Adam."""

        def loss(raw: Array) -> tuple[float, Array]:
            torch.nn.utils.vector_to_parameters(torch.tensor(raw), self.free)
            return -self.evidence(), -np.concatenate([p.grad.numpy().ravel() for p in self.free])

        return -minimize(loss, self.start, jac=True, method="L-BFGS-B").fun

    def predictor(self) -> Predictor:
        self.model.eval()

        def predict(X: Array) -> tuple[Array, Array]:
            exact = gpytorch.settings.fast_computations(False, False, False)
            with torch.no_grad(), exact, gpytorch.settings.fast_pred_var():
                f = self.model(torch.from_numpy(X))
                return f.mean.numpy(), f.variance.numpy()

        return predict


LIBRARIES = {"gpteach": Gpteach, "scikit-learn": ScikitLearn, "GPy": Gpy, "GPyTorch": Gpytorch}
