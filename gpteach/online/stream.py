"""Csató's single pass: each point is added to the basis or absorbed, and then forgotten."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gpteach.inputs import Array
from gpteach.likelihoods import Likelihood
from gpteach.online.basis import REDUNDANT
from gpteach.online.belief import Belief
from gpteach.online.eviction import HEAD_START, Ledger, published_scores
from gpteach.posterior import Posterior

BLOCK = 96  # rows absorbed together: it changes the speed, not the result


class Rules(NamedTuple):
    """How the basis is kept. `budget` is None for no limit; a `frozen` basis never changes."""

    tol: float
    budget: int | None
    projection: str
    eviction: str
    frozen: bool


class Step(NamedTuple):
    """What `update` did with one point. All the numbers are from before the point was learned.

    Attributes
    ----------
    m, v : float
        The mean and variance of f(x).
    log_Z, q, r : float
        The log predictive probability of y, and its first two derivatives in m.
    gamma : float
        The novelty γ = k(x, x) − kᵀQk.
    action : {"added", "absorbed", "evicted"}
        "added": x joined the basis, as its last row. "absorbed": the basis is as it was, because
        x was not novel or had the lowest score. "evicted": x joined and an older vector left.
    evicted : int or None
        That vector's row in the old `basis_`.
    evicted_input : (d,) or None
        That vector.
    scores : (m + 1,) or None
        The eviction scores of the old basis and, last, of x. None unless the budget was full
        and x was novel.
    """

    m: float
    v: float
    log_Z: float
    q: float
    r: float
    gamma: float
    action: Literal["added", "absorbed", "evicted"]
    evicted: int | None
    evicted_input: Array | None
    scores: Array | None


@dataclass(frozen=True, eq=False)
class Stream:
    """All that is remembered. It is immutable, so a failed or interrupted call loses nothing."""

    likelihood: Likelihood
    rules: Rules
    prior_mean: float
    belief: Belief
    ledger: Ledger
    log_evidence: float = 0.0

    @cached_property
    def posterior(self) -> Posterior:
        """The form that predicts."""
        return self.belief.posterior(self.prior_mean)

    def learn(self, X: Array, y: Array) -> tuple["Stream", Step]:
        """Learn the rows in order. Also return the record of the last one."""
        stream, start, size = self, 0, BLOCK
        while start < len(X):
            rows = slice(start, start + size)
            stream, taken, step = stream.advance(X[rows], y[rows] - self.prior_mean)
            # Rows after a change of basis were projected for nothing, so follow the pace.
            start, size = start + taken, min(BLOCK, size // 2 + taken + 1)
        return stream, step

    def advance(self, X: Array, y: Array) -> tuple["Stream", int, Step]:
        """Learn rows up to the first that joins the basis, and say how many that was."""
        belief, basis, ledger, rules = self.belief, self.belief.basis, self.ledger, self.rules
        full = len(basis) == rules.budget

        # Who joins? While nobody does, each row's turn can be judged from running sums.
        Phi, gamma = basis.project(X)
        leaning = (Phi @ basis.W) ** 2  # ê², where ê = Qk
        rounding = 1e-13 * (leaning @ basis.prior_var)  # a smaller γ could be rounding error
        novel = gamma > np.maximum(max(rules.tol, REDUNDANT) * basis.kernel.diagonal(X), rounding)
        use, debt = ledger.use + leaning.cumsum(axis=0), ledger.debt + gamma.cumsum()
        joins = novel & (not rules.frozen)
        if full and rules.eviction == "use":
            joins &= debt > (use * ledger.worth).min(axis=1)
        i = int(joins.argmax()) if joins.any() else len(X) - 1
        Phi, residual, y = Phi[: i + 1], gamma[: i + 1].copy(), y[: i + 1]

        # Learn. The residual of a row that joins becomes its last feature.
        if joins[i]:
            belief = belief.add(X[i], Phi[i], gamma[i])
            Phi = np.column_stack([Phi, np.zeros(i + 1)])
            Phi[i, -1], residual[i] = np.sqrt(gamma[i]), 0.0
        belief, m, v = belief.absorb(self.likelihood, Phi, residual, y, rules.projection)
        log_Z = self.likelihood.log_Z(y, m, v)

        # Who leaves?
        scores = leaver = None
        if full and novel[i] and not rules.frozen:
            if rules.eviction == "use":
                scores = np.append(use[i] * ledger.worth, debt[i])
            else:
                scores = published_scores(belief, rules.eviction, rules.projection)
        if joins[i]:
            uses = np.append(use[i], HEAD_START * debt[i] / gamma[i] if full else 1.0)
            relative = belief.basis.novelties / belief.basis.prior_var
            if relative.min() < REDUNDANT:  # a threshold on γ alone lets K become singular
                leaver = int(relative.argmin())
            elif scores is not None:
                leaver = int(scores.argmin())
            if leaver is not None:
                belief, uses = belief.evict(leaver, rules.projection), np.delete(uses, leaver)
            ledger = Ledger.opened(belief, uses)
        else:
            ledger = Ledger(use[i], ledger.worth, debt[i])

        action: Literal["added", "absorbed", "evicted"] = "evicted"
        if not joins[i] or leaver == len(basis):
            action, leaver = "absorbed", None
        elif leaver is None:
            action = "added"
        q, r = self.likelihood.derivatives(y[i], m[i], v[i])
        numbers = map(float, (m[i] + self.prior_mean, v[i], log_Z[i], q, r, gamma[i]))
        gone = None if leaver is None else basis.inputs[leaver].copy()
        evidence = self.log_evidence + float(log_Z.sum())
        stream = Stream(self.likelihood, rules, self.prior_mean, belief, ledger, evidence)
        return stream, i + 1, Step._make([*numbers, action, leaver, gone, scores])
