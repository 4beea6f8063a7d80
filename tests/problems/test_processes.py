import numpy as np
import pytest
from scipy.stats import ks_2samp
from sklearn.neighbors import KNeighborsRegressor
from tent_example import tent

from liplearn import LipschitzRegressor
from liplearn.estimators.losses import Loss
from liplearn.estimators.strategy import windows_of
from liplearn.problems.processes import Fading, ProcessChoice, Sine, Step, Sticky

PROCESSES = {**ProcessChoice.BUILT_IN, "tent": tent}
LOSSES = [Loss("absolute"), Loss("pinball", 0.75), Loss("pinball", 0.2), Loss("squared")]


def plain_loss(loss, residual):
    pinball = np.maximum(loss.quantile * residual, (loss.quantile - 1) * residual)
    return {"absolute": abs(residual), "pinball": pinball, "squared": residual**2}[loss.name]


def assert_mean_is(draws, value):
    """Within four standard errors, for independent draws."""
    assert abs(draws.mean() - value) < 4 * draws.std() / np.sqrt(len(draws)) + 1e-5


@pytest.fixture(scope="module", params=PROCESSES)
def drawn(request):
    process = PROCESSES[request.param]()
    paths = process.sample(2000, 40, np.random.default_rng(0))
    windows = windows_of(paths[:, :-1], process.window)
    return process, paths, windows.reshape(-1, windows.shape[2]), paths[:, process.window :]


class TestTheContract:
    def test_paths_are_seeded_stationary_and_in_the_cube(self, drawn):
        process, paths, *_ = drawn
        assert paths.shape == (2000, 40, process.dimension)
        assert 0 <= paths.min() < paths.max() <= 1
        np.testing.assert_array_equal(paths, process.sample(2000, 40, np.random.default_rng(0)))
        assert ks_2samp(paths[:1000, 0], paths[1000:, -1]).pvalue.min() > 1e-3

    @pytest.mark.parametrize("loss", LOSSES, ids=str)
    def test_risks_are_the_mean_losses_by_monte_carlo(self, drawn, loss):
        process, _, windows, outcomes = drawn

        def by_path(forecasts):
            return plain_loss(loss, outcomes - forecasts.reshape(outcomes.shape)).mean(axis=(1, 2))

        assert_mean_is(by_path(process.best_forecast(windows, loss)), process.optimal_risk(loss))
        poor = 1.4 * windows[:, -process.dimension :] - 0.2
        assert_mean_is(
            by_path(poor) - process.risk(windows, poor, loss).reshape(2000, -1).mean(axis=1), 0
        )

    @pytest.mark.parametrize("loss", [*LOSSES, Loss("pinball", 0.005)], ids=str)
    def test_no_forecast_beats_the_best(self, drawn, loss):
        process, _, windows, _ = drawn
        best = process.best_forecast(windows, loss)
        other = best + np.random.default_rng(0).normal(0, 0.01, best.shape)
        gaps = process.risk(windows, other, loss) - process.risk(windows, best, loss)
        assert gaps.min() > -1e-15

    @pytest.mark.parametrize("loss", LOSSES, ids=str)
    def test_the_best_constant_is_the_steepest_slope(self, drawn, loss):
        process, _, windows, _ = drawn
        # Along the gradient of the first output too, which chance misses in a long window.
        nudges = [
            process.best_forecast(windows + step, loss) for step in 1e-6 * np.eye(process.inputs)
        ]
        gradients = (np.array(nudges) - process.best_forecast(windows, loss))[..., 0].T / 1e-6
        moves = np.random.default_rng(0).normal(0, 1e-3, windows.shape)
        moves[::2] = moves[::2] / 100 + 1e-3 * gradients[::2]
        moved = np.clip(windows + moves, 0, 1)
        rises = process.best_forecast(moved, loss) - process.best_forecast(windows, loss)
        steepest = np.max(np.linalg.norm(rises, axis=1) / np.linalg.norm(moved - windows, axis=1))
        constant = process.best_constant(loss)
        assert min(0.98 * constant, 100) < steepest <= constant * (1 + 1e-6)


def test_optimal_risks_equal_their_closed_forms():
    # On the step process ε = 0.1, h = 1/8, A = 3.6 and a = 3.7, and g is uniform on four levels.
    variance = np.var([1, 3, 5, 7]) / 64
    absolute = 0.9 / 16 + 0.1 / 4 + 0.36 / 3.7 * variance
    assert Step().optimal_risk(Loss()) == pytest.approx(absolute)
    assert Step().optimal_risk(Loss("pinball", 0.75)) == pytest.approx(absolute / 2 - 1 / 16 / 7.4)
    assert Step().optimal_risk(Loss("squared")) == pytest.approx(
        0.9 / 192 + 0.1 / 12 + 0.09 * variance
    )
    assert Sticky().optimal_risk(Loss("squared")) == pytest.approx(11 / 270)


def test_the_best_mean_of_a_short_window_is_as_good_as_a_regression_on_it():
    process, rng = Fading(), np.random.default_rng(0)
    windows = process.sample(4000, process.window, rng)[:, ::-1, 0]
    means, floors = process.best_forecast(windows, Loss("squared")), []
    for seen in (windows[:, :1], windows[:, :2], windows[:, :4]):
        floors.append(np.mean((means - process.best_mean(seen, rng)) ** 2))
        rival = KNeighborsRegressor(40).fit(seen[::2], means[::2]).predict(seen[1::2])
        rivals = np.mean((means[1::2] - rival) ** 2)
        assert rivals / (1.2 if seen.shape[1] == 1 else np.inf) < floors[-1] < 1.1 * rivals
    assert floors[0] > 3 * floors[1] > 15 * floors[2] > 0


def test_a_quantile_without_a_known_constant_is_refused():
    with pytest.raises(ValueError, match=r"from 0\.1 to 0\.9"):
        Sine().best_constant(Loss("pinball", 0.95))


@pytest.mark.parametrize("lipschitz", [Step.FLOOR_HOLDS_FROM, 4.0, 20.0])
def test_the_floor_is_the_error_of_the_best_lipschitz_fit(lipschitz):
    windows = (np.arange(2000)[:, None] + 0.5) / 2000
    means = Step().best_forecast(windows, Loss("squared"))
    fitted = LipschitzRegressor(lipschitz, loss="squared").fit(windows, means).fitted_values_
    assert np.mean((fitted - means) ** 2) == pytest.approx(Step.FLOOR / lipschitz, rel=1e-3)
