"""The book's colours. A mark names a role, never a colour, so that a colour keeps one meaning."""

from typing import NamedTuple


class Colour(NamedTuple):
    """One role's colour on a light page and on a dark one."""

    light: str
    dark: str


# The hues follow Okabe and Ito's palette for colour-blind readers.
PALETTE = {
    "data": Colour("#1f2430", "#eceff4"),  # observations, and rings round basis vectors
    "exact": Colour("#1f2430", "#eceff4"),  # the truth, or what an approximation is judged by
    "muted": Colour("#7b8494", "#98a1b2"),  # guides, held-out data, whatever is past
    "prior": Colour("#7b8494", "#98a1b2"),
    "posterior": Colour("#0b6fb8", "#58aef5"),  # what we believe about f, or about the weights
    "noise": Colour("#3fb0d8", "#8adcf0"),  # what we expect of a new observation y
    "sample": Colour("#b5579a", "#e59ccb"),  # random draws
    "kernel": Colour("#cf8a00", "#f2b632"),  # kernels, features and likelihoods
    "focus": Colour("#d1440b", "#ff8552"),  # the thing that the reader is moving
    "positive": Colour("#e06c0f", "#ffa04d"),  # the class y = +1
    "negative": Colour("#5b4fc9", "#a59cff"),  # the class y = −1
    "boundary": Colour("#00875f", "#35d6a0"),  # the decision boundary
}

# A heat map fades to transparent rather than to white, so that one ramp suits both themes.
HEAT_OPACITY = 0.6
