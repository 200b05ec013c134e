"""Checkers for chapter 15: a long stream, and the reader's own data."""

import numpy as np

from gpteach.exercises.checking import Exercise
from gpteach.inputs import Array


def _count(chance: Array) -> tuple[float, float]:
    """The mean and standard deviation of how many independent events happen."""
    return chance.sum(), np.sqrt(np.sum(chance * (1 - chance)))


def _doubt(p: Array) -> Array:
    return np.minimum(p, 1 - p)


def _odds(share: float) -> float:
    return share / (1 - share)


def _scale_odds(p: Array, factor: float) -> Array:
    return factor * p / (factor * p + 1 - p)


def _costs(rng: np.random.Generator) -> tuple[Array, float, float, float]:
    # The fee is sometimes too high for the expert ever to be worth asking.
    return rng.uniform(size=200), rng.uniform(6, 12), rng.uniform(2, 4), rng.uniform(0.3, 3)


def _cheapest(keep: Array, drop: Array, ask: float | Array) -> Array:
    return np.array([1.0, -1.0, 0.0])[np.argmin(np.broadcast_arrays(keep, drop, ask), axis=0)]


EXERCISES = {
    "15.3": Exercise(
        lambda rng: (rng.uniform(size=30),),
        lambda p: _count(_doubt(p)),
        {
            "The second number is the variance. Take its square root.": (
                lambda p: (_doubt(p).sum(), np.sum(p * (1 - p)))
            ),
            "You have added standard deviations. Add the variances, then take the root.": (
                lambda p: (_doubt(p).sum(), np.sqrt(p * (1 - p)).sum())
            ),
            "1 − p is the chance of a mistake only where the model picks +1. Below ½ it is p.": (
                lambda p: _count(1 - p)
            ),
            "This counts the cases of class +1. A mistake has probability min(p, 1 − p).": _count,
            "This counts the right answers. A mistake is the less likely class turning up.": (
                lambda p: _count(1 - _doubt(p))
            ),
            "This is the share of mistakes; the question asks for their number.": (
                lambda p: tuple(np.divide(_count(_doubt(p)), len(p)))
            ),
            "The cases have different chances e. Sum e(1 − e) over them; do not average e first.": (
                lambda p: _count(np.full_like(p, _doubt(p).mean()))
            ),
        },
    ),
    "15.4": Exercise(
        lambda rng: (rng.uniform(0.05, 0.95, 6), rng.uniform(0.6, 0.8), rng.uniform(0.05, 0.3)),
        lambda p, old, new: _scale_odds(p, _odds(new) / _odds(old)),
        {
            "Reweight the hadrons' 1 − p too, then make the two probabilities add up to 1.": (
                lambda p, old, new: p * new / old
            ),
            "The hadrons' share has changed as well, from 1 − old_share to 1 − new_share.": (
                lambda p, old, new: _scale_odds(p, new / old)
            ),
            "p already has the old share built in. Divide the old prior odds out.": (
                lambda p, old, new: _scale_odds(p, _odds(new))
            ),
            "The shares are the wrong way round: rarer gammas should lower every probability.": (
                lambda p, old, new: _scale_odds(p, _odds(old) / _odds(new))
            ),
            "These are the new odds. Turn them into probabilities: odds / (1 + odds).": (
                lambda p, old, new: p / (1 - p) * _odds(new) / _odds(old)
            ),
        },
    ),
    "15.5": Exercise(
        _costs,
        lambda p, false_alarm, miss, fee: _cheapest((1 - p) * false_alarm, p * miss, fee),
        {
            "The two costs are swapped. Keeping risks a false alarm, and dropping risks a miss.": (
                lambda p, false_alarm, miss, fee: _cheapest((1 - p) * miss, p * false_alarm, fee)
            ),
            "p is the probability of a gamma, so keeping goes wrong with probability 1 − p.": (
                lambda p, false_alarm, miss, fee: _cheapest(p * false_alarm, (1 - p) * miss, fee)
            ),
            "You never ask the expert. Do so when the fee is below both expected costs.": (
                lambda p, false_alarm, miss, fee: _cheapest((1 - p) * false_alarm, p * miss, np.inf)
            ),
            "These are the lowest costs. Return the actions that have them: +1, −1 or 0.": (
                lambda p, false_alarm, miss, fee: np.minimum((1 - p) * false_alarm, p * miss).clip(
                    max=fee
                )
            ),
            "np.argmin gives the positions 0, 1 and 2. Turn them into the actions +1, −1 and 0.": (
                lambda p, false_alarm, miss, fee: np.argmin(
                    [(1 - p) * false_alarm, p * miss, np.full_like(p, fee)], axis=0
                )
            ),
            "When the expert is not asked, compare the two expected costs, not p with ½.": (
                lambda p, false_alarm, miss, fee: (
                    np.sign(p - 0.5) * (np.minimum((1 - p) * false_alarm, p * miss) < fee)
                )
            ),
            "With a high fee, keeping and dropping can both beat asking. Take the cheaper.": (
                lambda p, false_alarm, miss, fee: np.select(
                    [(1 - p) * false_alarm < fee, p * miss < fee], [1, -1]
                )
            ),
        },
    ),
}
