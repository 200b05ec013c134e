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
from gpteach.speed import one_thread

BLOCK = 96  # rows absorbed together: it changes the speed, not the result


class Rules(NamedTuple):
    """How the basis is kept. `budget` is None for no limit. `fixed` is a fixed basis, or None."""

    tol: float
    budget: int | None
    projection: str
    eviction: str
    fixed: Array | None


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


class Block(NamedTuple):
    """Rows that all meet the same basis: their Φ and γ, and the accounts after them.

    Only the last row can change the basis. `novel` says whether it may, and `joins` if it does.
    """

    Phi: Array
    gamma: Array
    ledger: Ledger
    novel: bool
    joins: bool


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
        with one_thread():
            return self.belief.posterior(self.prior_mean)

    @property
    def full(self) -> bool:
        """Whether the budget is spent."""
        return len(self.belief.basis) == self.rules.budget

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
        block = self.next_block(X)
        taken = len(block.gamma)
        belief, m, v = self.absorb(block, X[:taken], y[:taken])
        ledger, leaver, scores = block.ledger, None, self.scores(block, belief)
        if block.joins:
            belief, ledger, leaver = self.make_room(block, belief, scores)

        log_Z = self.likelihood.log_Z(y[:taken], m, v)
        q, r = self.likelihood.derivatives(y[taken - 1], m[-1], v[-1])
        numbers = map(float, (m[-1] + self.prior_mean, v[-1], log_Z[-1], q, r, block.gamma[-1]))
        step = Step._make([*numbers, *self.outcome(block, leaver), scores])
        evidence = self.log_evidence + float(log_Z.sum())
        stream = Stream(self.likelihood, self.rules, self.prior_mean, belief, ledger, evidence)
        return stream, taken, step

    def next_block(self, X: Array) -> Block:
        """Find the first row that joins. Until one does, running sums give each row's turn."""
        basis, ledger, rules = self.belief.basis, self.ledger, self.rules
        Phi, gamma = basis.project(X)
        leaning = (Phi @ basis.W) ** 2  # ê², where ê = Qk
        use, debt = ledger.use + leaning.cumsum(axis=0), ledger.debt + gamma.cumsum()
        threshold = max(rules.tol, REDUNDANT) * basis.kernel.diagonal(X)
        rounding = 1e-13 * (leaning @ basis.prior_var)  # a smaller γ could be rounding error
        joins = novel = (gamma > np.maximum(threshold, rounding)) & (rules.fixed is None)
        if self.full and rules.eviction == "use":
            joins = novel & (debt > (use * ledger.worth).min(axis=1))
        i = int(joins.argmax()) if joins.any() else len(X) - 1
        ledger = Ledger(use[i], ledger.worth, debt[i])
        return Block(Phi[: i + 1], gamma[: i + 1], ledger, novel[i], joins[i])

    def absorb(self, block: Block, X: Array, y: Array) -> tuple[Belief, Array, Array]:
        """Return the belief after the block, with the m and v that each row met."""
        belief, Phi, gamma = self.belief, block.Phi, block.gamma
        if block.joins:  # the newcomer's residual becomes its last feature, and no novelty is left
            belief = belief.add(X[-1], Phi[-1], gamma[-1])
            Phi, gamma = np.column_stack([Phi, np.zeros(len(y))]), gamma.copy()
            Phi[-1, -1], gamma[-1] = np.sqrt(gamma[-1]), 0.0
        return belief.absorb(self.likelihood, Phi, gamma, y, self.rules.projection)

    def scores(self, block: Block, belief: Belief) -> Array | None:
        """Return the eviction scores, if the last row has to compete for a place."""
        if not (self.full and block.novel):
            return None
        if self.rules.eviction == "use":
            return block.ledger.scores()
        return published_scores(belief, self.rules.eviction, self.rules.projection)

    def make_room(
        self, block: Block, belief: Belief, scores: Array | None
    ) -> tuple[Belief, Ledger, int | None]:
        """After an addition, evict a vector if one must go. Open new accounts, and say who left."""
        head_start = HEAD_START * block.ledger.debt / block.gamma[-1] if self.full else 1.0
        use = np.append(block.ledger.use, head_start)
        relative = belief.basis.novelties / belief.basis.prior_var
        if relative.min() < REDUNDANT:  # a threshold on γ alone lets K become singular
            leaver = int(relative.argmin())
        elif scores is not None:
            leaver = int(scores.argmin())
        else:
            return belief, Ledger.opened(belief, use), None
        belief = belief.evict(leaver, self.rules.projection)
        return belief, Ledger.opened(belief, np.delete(use, leaver)), leaver

    def outcome(self, block: Block, leaver: int | None) -> tuple[str, int | None, Array | None]:
        """Return the `action`, `evicted` and `evicted_input` of the last row's `Step`."""
        if not block.joins or leaver == len(self.belief.basis):
            return "absorbed", None, None
        if leaver is None:
            return "added", None, None
        return "evicted", leaver, self.belief.basis.inputs[leaver].copy()
