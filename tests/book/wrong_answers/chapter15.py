"""Wrong answers that a reader of chapter 15 might write."""

import numpy as np

WRONG = [
    ("15.3", lambda p: (sum(0.5 - abs(p - 0.5)), p @ (1 - p)), "square root"),
    ("15.3", lambda p: (len(p) - p.sum(), (p @ (1 - p)) ** 0.5), "only where the model picks +1"),
    ("15.4", lambda p, old, new: p / old * new, "add up to 1"),
    ("15.4", lambda p, old, new: p * new / (p * new + (1 - p) * (1 - new)), "old share built in"),
    ("15.5", lambda p, alarm, miss, fee: np.where(p > alarm / (alarm + miss), 1, -1), "never ask"),
    (
        "15.5",
        lambda p, alarm, miss, fee: [
            min((x * alarm, 1), ((1 - x) * miss, -1), (fee, 0))[1] for x in p
        ],
        "probability 1 − p",
    ),
]
