import numpy as np
import pytest
import xarray as xr
from scipy import stats

from liplearn.analysis.margins import Margins
from liplearn.analysis.regression import Estimate, mean, slope
from liplearn.analysis.verdicts import Judge

N = 10 ** np.arange(2, 8.5, 0.5)
RATE = np.log(N) / N
judge = Judge(Margins())


def errors(curve, spread=0.0, seed=0):
    """24 replicates, whose slopes scatter by `spread`."""
    tilts = np.random.default_rng(seed).normal(0, spread, (24, 1))
    return xr.DataArray(curve * (N / 10**6.5) ** tilts, {"replicate": range(24), "n": N})


def test_a_slope_is_fitted_to_the_upper_half_and_ignores_padding():
    bent = errors(np.minimum(RATE**0.4, RATE[6] ** 0.4))
    padded = bent.reindex(n=[*N, 1e12], replicate=range(30)).T
    assert slope(padded, with_logarithm=True) == pytest.approx([0.4, 0.4, 0.4, 0, 24])
    assert slope(errors(N**-1.2), with_logarithm=False, moment=4).value == pytest.approx(0.3)


def test_the_interval_of_a_mean_is_scipys():
    values = np.random.default_rng(0).exponential(size=60)
    theirs = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean(xr.DataArray(values, dims="replicate")) == pytest.approx(
        [values.mean(), *theirs, stats.sem(values), 60]
    )


@pytest.mark.parametrize("replicates", [4, 6, 24])
@pytest.mark.parametrize("shape", [1.5, 5])
def test_95_percent_of_intervals_cover_the_true_slope(replicates, shape):
    """Nested Weibull errors, as at a point: each size keeps the least of the gaps so far."""
    rng, sizes = np.random.default_rng(replicates), N[:7]
    waits = rng.exponential(size=(600, replicates, len(sizes))) / np.diff(sizes, prepend=0)
    runs = np.minimum.accumulate(waits, axis=2) ** (1 / shape)
    intervals = [slope(xr.DataArray(run, {"n": sizes}, ["replicate", "n"]), False) for run in runs]
    assert 0.92 < np.mean([low < 1 / shape < high for _, low, high, *_ in intervals]) < 0.98


def test_bounds_that_cross_in_one_run_contradict_a_good_slope():
    finding, crossing = judge.rate(errors(RATE**0.5), 0.5), errors(-RATE)
    assert judge.unless_crossed(finding, crossing).verdict == "supported"
    crossing[5, -1] = 1e-4
    crossed = judge.unless_crossed(finding, crossing)
    assert (crossed.verdict, crossed.note) == ("contradicted", "the bounds cross in 1 of 24 runs")


def test_an_error_that_rises_late_contradicts_its_floor_only_from_above():
    falling = errors(0.1 + N**-0.5)
    assert judge.stops_at(falling, 0.5).verdict == "contradicted"
    assert judge.stops_at(falling, 0.5, rises_late=True).verdict == "inconclusive"
    assert judge.stops_at(errors(1 + 0 * N), 0.5, rises_late=True).verdict == "contradicted"


@pytest.mark.parametrize(
    ("curve", "verdict"),
    [
        (0.1 + N**-0.5, "supported"),
        (0.1 + N**-0.15, "inconclusive"),
        (0.1 - 0.3 * N**-0.15, "inconclusive"),
        (0.12 + N**-0.5, "contradicted"),
        (0.08 + N**-0.5, "contradicted"),
        (N**-0.5, "contradicted"),
    ],
)
def test_the_rule_for_a_floor(curve, verdict):
    assert judge.stops_at(errors(curve), 0.1).verdict == verdict


@pytest.mark.parametrize(
    ("exponent", "spread", "verdict", "note"),
    [
        (0.5, 0.01, "supported", "sharp"),
        (0.475, 0, "supported", "sharp"),
        (0.535, 0, "supported", ""),
        (0.465, 0, "contradicted", ""),
        (0.48, 0.1, "inconclusive", ""),
    ],
)
def test_the_rate_rule(exponent, spread, verdict, note):
    finding = judge.rate(errors(RATE**exponent, spread), 0.5)
    assert (finding.verdict, finding.note) == (verdict, note)


@pytest.mark.parametrize(
    ("curve", "verdict"),
    [
        (N**-0.052, "supported"),
        (N**-0.048, "contradicted"),
        (0.1 + N**-0.5, "contradicted"),
        (np.where(N < 1e4, 1.0, 1e-16), "supported"),
        (N**-0.5 - 0.001, "inconclusive"),
    ],
)
def test_the_rule_for_tending_to_zero(curve, verdict):
    assert judge.vanishes(errors(curve)).verdict == verdict


@pytest.mark.parametrize("value", [np.inf, np.nan])
def test_one_diverged_run_contradicts_convergence(value):
    runs = errors(RATE)
    runs[3, -1] = value
    finding = judge.rate(runs, 0.5)
    assert (finding.verdict, finding.note) == ("contradicted", "1 of 24 runs diverged")


@pytest.mark.parametrize(
    ("low", "high", "equals_2", "at_most_2"),
    [
        (1.6, 1.9, "supported", "supported"),
        (1.6, 2.4, "supported", "inconclusive"),
        (1.4, 1.9, "inconclusive", "supported"),
        (2.1, 2.6, "inconclusive", "contradicted"),
        (2.6, 3.0, "contradicted", "contradicted"),
        (1.0, 1.4, "contradicted", "supported"),
    ],
)
def test_the_rules_for_values_and_bounds(low, high, equals_2, at_most_2):
    estimate = Estimate((low + high) / 2, low, high)
    assert judge.equals(estimate, 2).verdict == equals_2
    assert judge.at_most(estimate, 2).verdict == at_most_2


@pytest.mark.parametrize("offset", [-0.005, 0.005])
def test_a_verdict_rests_on_the_interval_and_not_on_the_estimate(offset):
    runs = errors(RATE**0.4, spread=0.1)
    threshold = slope(runs, with_logarithm=True).value + offset
    assert judge.rate(runs, threshold + judge.margins.rate).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("ratios", "verdict"),
    [
        (1.04 + 0 * N, "supported"),
        (1.06 + 0 * N, "contradicted"),
        ((N / 10**6.5) ** 0.02, "contradicted"),
    ],
)
def test_a_law_must_hold_at_every_size_and_not_only_on_average(ratios, verdict):
    assert judge.follows(errors(ratios), 0.05).verdict == verdict
