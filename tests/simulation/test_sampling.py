import numpy as np
import pytest
from scipy.stats import ks_2samp

from liplearn.problems.noise import Asymmetric
from liplearn.simulation.sampling import Sampler, Tails
from liplearn.simulation.seeds import replicate_seed
from liplearn.simulation.sizes import recorded_sizes
from liplearn.simulation.supremum import Error
from liplearn.studies.regression_cases import FixedConstantCase


class FilteredStream(Sampler):
    """Draws every sample, and then keeps those that tail sampling would have drawn."""

    def _relevant_samples(self, count):
        X, y = self.problem.draw(count)
        if self.count:
            noise, tails = y[:, 0] - self.problem.target(X), self.tails()
            in_tails = (noise <= tails.bottom) | (noise > tails.top)
            X, y = X[in_tails], y[in_tails]
        yield X, y


class NarrowTails(Sampler):
    """Wrong on purpose: δ / 8."""

    def tails(self):
        noise, (bottom, top) = self.problem.noise, super().tails()
        return Tails(noise.low + (bottom - noise.low) / 8, noise.high - (noise.high - top) / 8)


@pytest.mark.parametrize(
    ("settings", "slack"),
    [
        ({}, 0),
        ({"noise": "asymmetric", "alpha": 0.5}, 0),
        ({"d": 2, "design": "skewed"}, 0),
        ({"lipschitz_factor": 0.7}, 0),
        ({}, -0.1),
    ],
    ids=str,
)
def test_filtering_a_plain_stream_by_the_tail_rule_changes_no_envelope(settings, slack):
    case = FixedConstantCase(**settings)
    lipschitz = case.lipschitz_factor
    filtered = FilteredStream(case.problem(), lipschitz, True, slack)
    plain = Sampler(case.problem(), lipschitz, False)
    everything = case.problem().envelopes(lipschitz)
    everything.extend(*case.problem().draw(100_000))
    points = np.vstack([everything.samples()[0][::20], case.problem().space.grid(5000)])
    for sampler in [filtered, plain]:
        sampler.grow_to(100_000)
        np.testing.assert_allclose(
            sampler.envelopes.at(points), everything.at(points), rtol=0, atol=1e-15
        )
    assert filtered.drawn < plain.drawn / 2


@pytest.mark.parametrize("noise", [{"name": "power", "eta": 2}, "asymmetric"], ids=str)
def test_tail_sampling_has_the_plain_law_and_narrower_tails_do_not(noise):
    case, measured = FixedConstantCase(noise=noise), [Error.PREDICTION, Error.UPPER, Error.LOWER]

    def errors(kind, use_tails, seed):
        problems = map(case.problem, np.random.SeedSequence(seed).spawn(150))
        return [next(kind(p, 2, use_tails).record([6400], measured))[measured] for p in problems]

    plain = errors(Sampler, False, 0)
    assert ks_2samp(plain, errors(Sampler, True, 1)).pvalue.min() > 0.001
    assert ks_2samp(plain, errors(NarrowTails, True, 1)).pvalue.max() < 1e-6


def test_a_quadrillion_samples_give_the_predicted_order_of_error():
    case = FixedConstantCase(noise={"name": "power", "eta": 4}, max_n=1e15)
    sampler = case.sampler(np.random.SeedSequence(0))
    errors = np.array([e[0] for e in sampler.record([10**5, 10**15], [Error.PREDICTION])])
    scaled = errors / (np.log([1e5, 1e15]) / [1e5, 1e15]) ** 0.2
    assert 0.5 < scaled[1] / scaled[0] < 2
    assert sampler.drawn < 10**7


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"max_n": 1e16}, "less than or equal"),
        ({"d": 3, "max_n": 1e12}, "memory"),
        ({"design": "grids", "noise": {"name": "power", "eta": 4}, "max_n": 1e12}, "tail sampling"),
        ({"alpha": 0.1}, "double precision"),
    ],
)
def test_a_case_beyond_memory_or_precision_is_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        FixedConstantCase(**settings)


def test_a_law_without_its_own_upper_tail_is_refused_where_cdf_is_too_coarse(monkeypatch):
    monkeypatch.setattr(Asymmetric, "eta", 4)
    with pytest.raises(ValueError, match="sf and isf"):
        FixedConstantCase(noise="asymmetric", max_n=1e14)


def test_a_seed_depends_on_each_part_of_its_name_and_not_on_the_order_of_keys():
    names = [(0, "a", {"d": 1, "p": 2}, 0), (1, "a", {"d": 1, "p": 2}, 0)]
    names += [(0, "b", {"d": 1, "p": 2}, 0), (0, "a", {"d": 2, "p": 2}, 0)]
    names += [(0, "a", {"d": 1, "p": 2}, 1), (0, "a", {"p": 2, "d": 1}, 0)]
    states = [replicate_seed(*name).generate_state(1)[0] for name in names]
    assert len(set(states)) == 5
    assert states[0] == states[-1]


def test_recorded_sizes_keep_their_places_when_the_last_grows():
    assert recorded_sizes(100, 5000) == [100, 316, 1000, 3162, 5000]
    assert recorded_sizes(100, 10**4) == [100, 316, 1000, 3162, 10**4]
