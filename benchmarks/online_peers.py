"""The online classifier's rivals. Each returns a function from inputs to P(y = +1)."""

import time
from collections.abc import Callable, Iterator
from itertools import islice

import GPy
import gpytorch
import numpy as np
import torch
from gpytorch import variational
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process import kernels as sk

from gpteach import RBF
from gpteach.inputs import Array

Predictor = Callable[[Array], Array]
Schedules = list[tuple[int, float]]  # SVGP's batch size and natural-gradient rate
TUTORIAL: Schedules = [(1_024, 0.1)]
SCHEDULES: Schedules = [*TUTORIAL, (4_000, 0.5), (20_000, 1.0)]


def scikit_learn(X: Array, y: Array, kernel: RBF, tune: bool) -> Predictor:
    """Laplace's method on all the rows. Its logistic link matches the probit at f × 1.6."""
    prior = 1.6**2 * kernel.variance * sk.RBF(kernel.lengthscale)
    model = GaussianProcessClassifier(prior, optimizer="fmin_l_bfgs_b" if tune else None).fit(X, y)
    return lambda X: model.predict_proba(X)[:, 1]


def gpy(X: Array, y: Array, kernel: RBF, basis: Array, tune: bool) -> Predictor:
    """Sparse EP on the given basis."""
    prior = GPy.kern.RBF(X.shape[1], kernel.variance, kernel.lengthscale, ARD=tune)
    model = GPy.models.SparseGPClassification(X, (y[:, None] + 1) / 2, kernel=prior, Z=basis.copy())
    if tune:
        model.Z.fix()
        model.optimize()
    return lambda X: model.predict(X)[0][:, 0]


class SVGP(gpytorch.models.ApproximateGP):
    """The model of GPyTorch's tutorial on natural gradients, with a probit likelihood."""

    def __init__(self, kernel: RBF, basis: Array) -> None:
        belief = variational.NaturalVariationalDistribution(len(basis))
        super().__init__(variational.VariationalStrategy(self, torch.tensor(basis), belief, False))
        rbf = gpytorch.kernels.RBFKernel(ard_num_dims=np.size(kernel.lam))
        self.kernel = gpytorch.kernels.ScaleKernel(rbf)
        self.likelihood = gpytorch.likelihoods.BernoulliLikelihood()
        self.double()
        rbf.lengthscale, self.kernel.outputscale = torch.tensor(kernel.lengthscale), kernel.variance

    def forward(self, X: torch.Tensor) -> gpytorch.distributions.MultivariateNormal:
        return gpytorch.distributions.MultivariateNormal(X.new_zeros(len(X)), self.kernel(X))

    def probability(self, X: Array) -> Array:
        with torch.no_grad():
            return self.likelihood(self(torch.from_numpy(X))).probs.numpy()


def svgp_steps(
    X: Array, y: Array, kernel: RBF, basis: Array, tune: bool, batch: int, rate: float
) -> Iterator[Predictor]:
    """Train by natural gradients, and by Adam for the kernel if `tune`. Yield after each step."""
    torch.manual_seed(0)
    model, inputs, labels = SVGP(kernel, basis), torch.tensor(X), torch.tensor((y + 1) / 2)
    model.kernel.requires_grad_(tune)
    optimisers = [gpytorch.optim.NGD(model.variational_parameters(), len(X), lr=rate)]
    optimisers += [torch.optim.Adam(model.kernel.parameters(), lr=0.1)] * tune
    bound = gpytorch.mlls.VariationalELBO(model.likelihood, model, len(X))
    while True:
        for rows in torch.randperm(len(X)).tensor_split(max(len(X) // batch, 1)):
            model.zero_grad()
            (-bound(model(inputs[rows]), labels[rows])).backward()
            for optimiser in optimisers:
                optimiser.step()
            yield model.probability


def quickest_svgp(
    X: Array,
    y: Array,
    kernel: RBF,
    basis: Array,
    tune: bool,
    loss: Callable[[Predictor], float],
    goal: float,
    schedules: Schedules,
) -> Callable[[], Predictor]:
    """Return the shortest run whose loss reaches `goal`, or else the run that comes closest.

    The search over batch size, rate and steps is not timed, and it looks at the test set. Both
    favour the peer.
    """
    plans = []
    for batch, rate in schedules:
        batch, seconds = min(batch, len(X)), 0.0
        steps = svgp_steps(X, y, kernel, basis, tune, batch, rate)
        for count in range(1, 400_000 // max(batch, 2_000)):
            start = time.process_time()
            predictor = next(steps)
            seconds += time.process_time() - start
            plans.append((max(loss(predictor), goal), seconds, batch, rate, count))
            if plans[-1][0] == goal:
                break
    *_, batch, rate, count = min(plans)
    return lambda: next(islice(svgp_steps(X, y, kernel, basis, tune, batch, rate), count - 1, None))
