"""Chapter 14: the four stages of its story, and the playground under any order of clicks."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gpteach.figures import Readout
from gpteach.figures.session import Session
from tests.notebooks import run

COIN = 120 * np.log(2)


@pytest.fixture(scope="module")
def chapter():
    return run("14-playground")[0]


def readouts(session):
    return {mark.label: mark.text for mark in session.marks()[0] if isinstance(mark, Readout)}


def test_stage_1_needs_many_basis_vectors(chapter):
    assert len(chapter["stages"][0].basis_) > 0.7 * len(chapter["X"])


def test_stage_2_finds_the_first_input_and_needs_fewer(chapter):
    untuned, tuned = chapter["stages"][:2]
    assert tuned.kernel_.lam[0] > 20 * tuned.kernel_.lam[1]
    assert tuned.log_evidence_ > untuned.log_evidence_ + 20
    assert len(tuned.basis_) < len(untuned.basis_) / 2


def test_stage_3_fails_with_the_old_lambdas(chapter):
    tuned, flipped = chapter["stages"][1:3]
    assert flipped.kernel_ == tuned.kernel_
    assert -flipped.log_evidence_ > COIN
    assert flipped.score(chapter["X_flipped"], chapter["y"]) < 0.8
    assert tuned.score(chapter["X"], chapter["y"]) > 0.95


def test_stage_4_mirrors_stage_2(chapter):
    tuned, mirrored, grid = chapter["stages"][1], chapter["stages"][3], chapter["grid"]
    np.testing.assert_allclose(mirrored.kernel_.lam[::-1], tuned.kernel_.lam, rtol=0.05)
    np.testing.assert_allclose(
        mirrored.predict_proba(grid[:, ::-1]), tuned.predict_proba(grid), atol=0.05
    )


def test_the_cubic_kernel_has_ten_features_and_a_true_gradient(chapter):
    kernel, X = chapter["Cubic"]([2.0, 0.5], 1.5), chapter["X"][:30]
    assert np.linalg.matrix_rank(kernel(X)) == 10
    W = np.random.default_rng(0).normal(size=(30, 30))
    moved = [
        np.sum(
            W * (kernel.with_theta(kernel.theta + h)(X) - kernel.with_theta(kernel.theta - h)(X))
        )
        for h in 1e-5 * np.eye(3)
    ]
    np.testing.assert_allclose(kernel.with_gradient(X)[1](W), np.array(moved) / 2e-5, rtol=1e-6)


def test_the_map_waits_for_learn_unless_told_to_follow(chapter):
    session = Session(chapter["playground"])
    session.press("reset")
    assert "basis vectors" not in readouts(session)
    session.press("learn")
    before = readouts(session)
    session.add_point(0.0, 0.0, -1)
    after = readouts(session)
    assert after["negative log evidence"] == before["negative log evidence"]
    assert "Press Learn" in after[""]
    session.set(eager=True)
    assert float(readouts(session)["negative log evidence"]) > float(
        before["negative log evidence"]
    )


@pytest.mark.parametrize("name", ["lam_1", "lam_2", "amplitude", "sigma_0", "tol", "basis"])
def test_each_finer_setting_changes_the_model(chapter, name):
    session = Session(chapter["playground"])
    before = readouts(session)["negative log evidence"]
    session.set(**{name: session.figure.controls[name].values[-1]})
    assert readouts(session)["negative log evidence"] != before


@pytest.mark.parametrize("basis", [0, 1], ids=["chosen", "fixed"])
@pytest.mark.parametrize("kernel", ["RBF", "Matérn", "rational quadratic", "polynomial"])
def test_every_kernel_can_be_optimised(chapter, kernel, basis):
    session = Session(chapter["playground"])
    kernels, bases = (session.figure.controls[name] for name in ["kernel", "basis"])
    session.set(kernel=kernels.values[kernels.names.index(kernel)], basis=bases.values[basis])
    before = float(readouts(session)["negative log evidence"])
    session.press("optimise")
    assert float(readouts(session)["negative log evidence"]) < before - 1


def tuned_on(chapter, preset):
    session = Session(chapter["playground"])
    session.set(points=chapter["presets"]()[preset])
    for _ in range(4):
        session.press("optimise")
    return session


def test_one_lie_wins_an_island_only_when_labels_are_trusted(chapter):
    session = tuned_on(chapter, "disc")
    session.add_point(0.0, 0.0, -1)
    for sigma_0, label in [(1.0, 1), (0.1, -1)]:
        session.set(tol=1e-6, sigma_0=sigma_0)
        session.press("learn")
        assert session.values["model"][0].predict([[0, 0], [0, 1.4]]).tolist() == [label, 1]


def test_ard_switches_off_neither_input_of_the_diagonal(chapter):
    tuned = tuned_on(chapter, "diagonal").values
    assert min(tuned["lam_1"], tuned["lam_2"]) > 0.5


SPOT = st.sampled_from([-3.0, 0.0, 1e-9, 0.5, 3.0])
SETTINGS = [
    "points",
    "kernel",
    "method",
    "budget",
    "lam_1",
    "lam_2",
    "amplitude",
    "sigma_0",
    "tol",
    "basis",
    "eager",
]
MOVES = st.one_of(
    st.tuples(st.just("add_point"), SPOT, SPOT, st.sampled_from([1, -1])),
    st.tuples(st.just("press"), st.sampled_from(["learn", "optimise", "flip", "reset"])),
    st.tuples(st.sampled_from(["undo", "clear"])),
    st.tuples(st.just("choose"), st.sampled_from(SETTINGS), st.integers(0, 15)),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(moves=st.lists(MOVES, min_size=4, max_size=14))
@example(moves=[("press", name) for name in ["learn", "optimise", "flip", "reset"]])
@example(moves=[("add_point", 0.0, 0.0, 1), ("press", "optimise"), ("clear",), ("press", "flip")])
@example(moves=[("add_point", 0.5, 0.5, 1), ("add_point", 0.5, 0.5, -1), ("press", "optimise")])
def test_no_order_of_clicks_breaks_it(chapter, moves):
    session = Session(chapter["playground"])
    session.clear()
    for method, *arguments in moves:
        if method == "choose":
            name, index = arguments
            values = session.figure.controls[name].values
            session.set(**{name: values[index % len(values)]})
        else:
            getattr(session, method)(*arguments)
        shown = readouts(session)
        assert int(shown["points"]) == len(session.points)
        assert float(shown.get("negative log evidence", 0)) >= 0
