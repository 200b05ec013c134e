"""The examples in the README and docs/models.md run."""

import re
from pathlib import Path

import numpy as np

from gpteach import GPRegressor


def run_examples(path):
    page = (Path(__file__).parents[2] / path).read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    return names


def test_the_readme_finds_the_crash_and_the_chinstraps():
    names = run_examples("README.md")
    assert -140 < names["band"].mean[1] < -90
    assert names["accuracy"] > 0.95


def test_the_example_kernel_learns_the_step_size_of_a_random_walk():
    names = run_examples("docs/models.md")
    steps = np.random.default_rng(0).normal(0, 3, 50)
    gp = GPRegressor(names["Brownian"](), 0).tune(
        np.arange(1, 51), steps.cumsum(), fixed="noise_var"
    )
    np.testing.assert_allclose(gp.kernel_.variance, np.mean(steps**2), rtol=1e-3)
