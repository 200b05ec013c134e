"""The stated size limits, under a memory cap."""

import os
import subprocess
import sys

import numpy as np
import pytest

from gpteach import RBF, GPRegressor

AT_THE_LIMIT = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000, 1_500_000_000))
import numpy as np
from gpteach import RBF, GPRegressor
x = np.repeat(np.linspace(0, 10, 100), 100)
print(GPRegressor(RBF(), 0.1).fit(x, np.sin(x)).predict_f([1.0]).mean[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_the_largest_exact_fit_stays_under_its_memory_cap():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
    output = subprocess.check_output([sys.executable, "-c", AT_THE_LIMIT], env=environment)
    x = np.linspace(0, 10, 100)  # seeing a point 100 times divides its noise by 100
    expected = GPRegressor(RBF(), 0.001).fit(x, np.sin(x)).predict([1.0])[0]
    assert float(output) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("rows", [10_001, 1_000_000])
def test_more_rows_are_refused(rows):
    with pytest.raises(ValueError, match="10,000 rows.*OnlineGPRegressor"):
        GPRegressor().fit(np.arange(rows), np.arange(rows))
