"""Agreement with Csató's own software.

The numbers in reference/ come from a transcription of the inference core of his OGP toolbox, run
under Octave; a separate NumPy implementation agreed with it to 1e-12. Each case gives the latent
mean and variance at test.csv after learning train.csv in file order, and the rows kept as basis.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gpteach import RBF, OnlineGPClassifier, OnlineGPRegressor

FOLDER = Path(__file__).parent / "reference"
REFERENCE = json.loads((FOLDER / "cases.json").read_text())
TRAIN, TEST = (
    np.loadtxt(FOLDER / f"{n}.csv", delimiter=",", skiprows=1) for n in ("train", "test")
)


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["name"])
def test_matches_the_toolbox(case):
    probit = case["likelihood"] == "probit"
    model = (OnlineGPClassifier if probit else OnlineGPRegressor)(
        RBF(REFERENCE["lam"], REFERENCE["variance"]),
        REFERENCE["noise_var"],
        **{key: case[key] for key in ("tol", "budget", "projection", "eviction")},
    )
    X = TRAIN[:, :2]
    getattr(model, case["method"])(X, TRAIN[:, 2 if probit else 3])

    atol = 1e-4 if case["method"] == "fit" else 1e-6
    f = model.predict_f(TEST)
    assert_allclose(f.mean, case["mean"], rtol=0, atol=atol)
    assert_allclose(f.var, case["var"], rtol=0, atol=atol)
    assert_array_equal(np.unique(model.basis_, axis=0), np.unique(X[case["basis_rows"]], axis=0))
    if case["log_evidence"] is not None:
        assert model.log_evidence_ == pytest.approx(case["log_evidence"], abs=1e-4)
