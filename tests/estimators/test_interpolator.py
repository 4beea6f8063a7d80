import pickle
import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import formulas
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from liplearn import LACKI, LipschitzInterpolator


def target(X):
    return abs(X - 0.4).max(axis=1)


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X = rng.random((800, 2))
    return X, target(X) + rng.uniform(-0.2, 0.2, len(X)), rng.random((100, 2))


@parametrize_with_checks([LipschitzInterpolator(lipschitz=1e3), LACKI(noise_bound=0.0)])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


@pytest.mark.parametrize("metric", [None, cdist])
def test_asymmetric_noise_gives_remark_2s_bounds_and_their_midpoint(data, metric):
    X, y, queries = data
    model = LipschitzInterpolator(2, (-0.1, 0.3), alpha=0.7, metric=metric).fit(X, y + 0.1)
    ceiling, floor = formulas.envelopes(X, y + 0.1, queries, 2, alpha=0.7)
    lower, upper = model.predict_bounds(queries)
    np.testing.assert_allclose([lower, upper], [floor - 0.3, ceiling + 0.1], atol=1e-13)
    np.testing.assert_allclose(model.predict(queries), (lower + upper) / 2, atol=1e-13)
    assert np.all((lower <= target(queries)) & (target(queries) <= upper))


def test_each_output_has_its_own_constants(data):
    X, y, queries = data
    columns, constants, noise = np.column_stack([y, 3 * y]), [1, 4], [(-0.2, 0.2), (-0.6, 0.9)]
    together = LipschitzInterpolator(constants, noise).fit(X, columns)
    for output in range(2):
        alone = LipschitzInterpolator(constants[output], noise[output]).fit(X, columns[:, output])
        np.testing.assert_array_equal(together.predict(queries)[:, output], alone.predict(queries))
        np.testing.assert_array_equal(
            np.array(together.predict_bounds(queries))[..., output], alone.predict_bounds(queries)
        )


def test_many_queries_on_few_samples_equal_the_formula(data):
    X, y, _ = data
    queries = np.random.default_rng(1).random((5000, 2))
    prediction = LipschitzInterpolator(1, n_jobs=2).fit(X[:200], y[:200]).predict(queries)
    expected = np.mean(formulas.envelopes(X[:200], y[:200], queries, 1), axis=0)
    np.testing.assert_allclose(prediction, expected, atol=1e-14)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: a.astype(np.float32),
        lambda a: a.astype(np.uint8),
        lambda a: a.astype(">f8"),
        lambda a: np.repeat(a, 2, axis=0)[::2],
        lambda a: a.tolist(),
        np.asfortranarray,
        read_only,
        lambda a: np.frombuffer(b" " + a.tobytes(), offset=1).reshape(a.shape),  # unaligned
    ],
)
def test_any_kind_of_array_gives_the_same_result(data, convert):
    X, y, queries = (np.round(100 * array + 30) for array in data)
    model = LipschitzInterpolator(1).fit(convert(X[:9]), convert(y[:9]))
    model.partial_fit(convert(X[9:]), convert(y[9:]))
    expected = np.mean(formulas.envelopes(X, y, queries, 1), axis=0)
    np.testing.assert_allclose(model.predict(convert(queries)), expected, rtol=1e-14)


@pytest.mark.parametrize("metric", [None, cdist])
def test_the_model_and_the_callers_arrays_are_independent(data, metric):
    X, y, queries = data
    lipschitz, noise = np.array([2.0]), np.array([-0.2, 0.2])
    scale = None if metric else np.ones(2)
    originals = [array.copy() for array in data]
    model = LipschitzInterpolator(lipschitz, noise, scale=scale, metric=metric).fit(X, y)
    before = model.predict_bounds(queries)
    for array, original in zip(data, originals, strict=True):
        np.testing.assert_array_equal(array, original)
    for array in [X, y, lipschitz, noise] + ([] if metric else [scale]):
        array *= 5
    np.testing.assert_array_equal(model.predict_bounds(queries), before)


@pytest.mark.parametrize("make", [lambda: LipschitzInterpolator(2), lambda: LACKI(0.2)])
def test_partial_fit_equals_a_refit_even_after_a_change_of_parameters(data, make):
    X, y, queries = data
    model = make()
    for rows in np.split(np.arange(len(X)), [1, 2, 3, 40, 41, 500]):
        if rows[0] == 500:
            model.set_params(p=1)
        model.partial_fit(X[rows], y[rows])
        refit = make().set_params(p=model.p).fit(X[: rows[-1] + 1], y[: rows[-1] + 1])
        np.testing.assert_allclose(model.predict(queries), refit.predict(queries), atol=1e-13)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[0.5, 0.5], [0.1, np.nan]], [9.0, 9.0], "NaN"),
        ([[0.5, 0.5], [0.1, 0.1]], [9.0, np.inf], "infinity"),
        ([[0.5, 0.5], [0.1, 1e305]], [9.0, 9.0], "limit"),
        (np.empty((0, 2)), [], "0 sample"),
        ([[0.5, 0.5, 0.5]], [9.0], "3 features"),
        ([0.5, 0.5], [9.0], "2D array"),
        ([[0.5, 0.5]], [9.0, 9.0], "inconsistent numbers"),
        ([[0.5, 0.5]], [[9.0, 9.0]], "2 outputs"),
    ],
)
@pytest.mark.parametrize("metric", [None, cdist])
def test_refused_samples_leave_the_model_as_it_was(data, metric, X, y, cause):
    model = LipschitzInterpolator(2, metric=metric).fit(*data[:2])
    before = model.predict(data[2])
    with pytest.raises(ValueError, match=cause):
        model.partial_fit(np.array(X), np.array(y))
    np.testing.assert_array_equal(model.predict(data[2]), before)


@pytest.mark.parametrize(
    "parameters",
    [
        {"lipschitz": -1},
        {"lipschitz": np.inf},
        {"lipschitz": "2"},
        {"lipschitz": [1, 2]},
        {"noise_bound": -0.1},
        {"noise_bound": (0.1, 0.2)},
        {"noise_bound": (1, 2, 3)},
        {"noise_bound": [(0, 1), 2]},
        {"p": 0.5},
        {"p": np.nan},
        {"alpha": 0},
        {"alpha": 1.5},
        {"scale": [1, 2, 3]},
        {"scale": [1, -1]},
        {"metric": "euclidean"},
        {"metric": cdist, "p": 1},
        {"metric": lambda A, B: np.ones(3)},
        {"metric": lambda A, B: -cdist(A, B)},
        {"n_jobs": 0},
    ],
)
def test_an_impossible_parameter_is_named(data, parameters):
    model = LipschitzInterpolator(2).set_params(**parameters)
    with pytest.raises(ValueError, match=next(iter(parameters))):
        model.fit(*data[:2]).predict(data[2])


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (1e299, "overflows")])
def test_a_query_that_has_no_answer_is_refused(data, value, cause):
    with pytest.raises(ValueError, match=cause):
        LipschitzInterpolator(1e30).fit(*data[:2]).predict(np.array([[0, value]]))


@pytest.mark.parametrize("make", [LACKI, lambda noise: LipschitzInterpolator(1, noise)])
def test_a_pair_that_could_be_a_bound_for_each_of_two_outputs_is_refused(data, make):
    X, y = data[0], data[0] / 2
    spellings = r"ambiguous.*\[\(0.0, 0.0\), \(-0.3, 0.3\)\].*\[\(0.0, 0.3\), \(0.0, 0.3\)\]"
    with pytest.raises(ValueError, match=spellings):
        make([0, 0.3]).fit(X, y)
    with pytest.raises(ValueError, match="ambiguous"):
        make([0.1, 0.3]).fit(X, y)
    expected = make([(-0.1, 0.3)] * 2).fit(X, y).predict(X)
    np.testing.assert_array_equal(make([-0.1, 0.3]).fit(X, y).predict(X), expected)
    assert make([0, 0.3]).fit(X, y[:, [0, 1, 1]]).predict(X).shape == (len(X), 3)


@pytest.mark.parametrize("wrap", [lambda array: array, list, tuple])
def test_masked_values_are_refused_everywhere(wrap):
    X, y = np.array([[0.0, 1.0], [2.0, 3.0]]), np.array([[0.0, 1.0], [1.0, 2.0]])
    masked, row = wrap(np.ma.masked_equal(X, 3)), wrap(np.ma.masked_equal(X[1], 3))
    model = LipschitzInterpolator(2, 0.1).fit(wrap(np.ma.array(X)), y)
    before = model.predict(X)
    calls = [
        lambda: model.fit(masked, y),
        lambda: model.partial_fit(X, masked),
        lambda: model.predict(masked),
        lambda: model.predict_bounds(masked),
        lambda: model.score(X, masked),
        lambda: model.score(X, y, sample_weight=row),
        lambda: LipschitzInterpolator(row).fit(X, y),
        lambda: LipschitzInterpolator(1, scale=row).fit(X, y),
        lambda: LACKI(wrap(np.ma.masked_equal([[-1, 1], [-3, 3]], 3))).fit(X, y),
        lambda: LACKI(0, kappa=row).fit(X, y),
        lambda: LACKI(0, metric=lambda A, B: masked).fit(X, y),
    ]
    for call in calls:
        with pytest.raises(ValueError, match="masked"):
            call()
    np.testing.assert_array_equal(model.predict(X), before)


def test_bounds_need_a_noise_bound(data):
    with pytest.raises(ValueError, match="noise_bound"):
        LipschitzInterpolator(2).fit(*data[:2]).predict_bounds(data[2])


@pytest.mark.parametrize("metric", [None, cdist])
@pytest.mark.parametrize(
    ("point", "message"),
    [
        (1.5, "Rows 1 and 3 .* lipschitz of at least 7 "),
        (1, "Rows 1 and 3 .* noise_bound of at least 2,"),
    ],
)
def test_refuted_constants_name_the_rows_and_their_demand(metric, point, message):
    model = LipschitzInterpolator(2, 0.25, metric=metric).fit([[0], [1], [4]], [0, 1, 2])
    model.predict_bounds([[0]])
    model.partial_fit([[point]], [5])
    for _ in range(2):
        with pytest.raises(ValueError, match=message):
            model.predict_bounds([[0]])
    assert np.isfinite(model.predict([[0]]))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("offset", [0, 1000])
def test_rounding_is_no_contradiction_but_a_small_excess_is(dtype, offset):
    rng = np.random.default_rng(2)
    x = offset + rng.random(3000)
    y = 0.7 * x - 0.7 * offset + rng.choice([-0.1, 0.1], len(x))
    X, y = x[:, None].astype(dtype), y.astype(dtype)
    model = pickle.loads(pickle.dumps(LipschitzInterpolator(0.7, 0.1).fit(X, y)))
    lower, upper = model.predict_bounds(X)
    assert np.all(lower <= upper)
    with pytest.raises(ValueError, match="refute"):
        LipschitzInterpolator(0.699, 0.1).fit(X, y).predict_bounds(X)


def test_data_frames_pipelines_and_searches_across_processes(data):
    X, y, _ = data
    frame = pd.DataFrame(X, columns=["angle", "speed"])
    pipeline = make_pipeline(StandardScaler(), LipschitzInterpolator(1))
    grid = {"lipschitzinterpolator__lipschitz": [1e-3, 0.5]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2).fit(frame, y)
    assert search.best_estimator_[-1].lipschitz_ == 0.5
    with pytest.raises(ValueError, match="same order"):
        LipschitzInterpolator(1).fit(frame, y).predict(frame[["speed", "angle"]])


def test_one_thread_may_learn_while_another_predicts():
    rng = np.random.default_rng(3)
    X, queries = rng.random((60_000, 2)), rng.random((2000, 2))
    model = LipschitzInterpolator(1, 0).fit(X[:50], target(X[:50]))
    with ThreadPoolExecutor(1) as pool:
        learning = pool.submit(lambda: [model.partial_fit(x, target(x)) for x in np.split(X, 300)])
        for _ in range(40):
            lower, upper = model.predict_bounds(queries)
            assert np.all(abs((lower + upper) / 2 - target(queries)) <= (upper - lower) / 2 + 1e-12)
        learning.result()


@pytest.mark.parametrize("metric", [None, cdist])
def test_memory_does_not_grow_with_samples_times_queries(metric):
    X = np.random.default_rng(4).random((4000, 2))
    tracemalloc.start()
    LipschitzInterpolator(1, metric=metric).fit(X, X[:, 0]).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 30


@pytest.mark.parametrize(
    "call",
    [
        "model.predict(X)",
        "model.set_params(n_jobs=2).fit(X, y).predict(X)",
        "LACKI(0, p=3).fit(X, y)",
    ],
)
def test_ctrl_c_stops_a_call_that_would_take_an_hour(call):
    program = f"""
import signal, numpy as np
from liplearn import LACKI, LipschitzInterpolator
signal.signal(signal.SIGINT, signal.default_int_handler)
X = np.random.default_rng(0).random((400_000, 24)); y = X[:, 0]
model = LipschitzInterpolator(5, p=3).fit(X, y)
print(flush=True)
{call}"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], text=True, **pipes) as child:
        try:
            child.stdout.readline()
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in child.communicate(timeout=90)[1]
        finally:
            child.kill()


def test_importing_the_package_loads_nothing_heavy():
    program = "import liplearn, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"sklearn", "jax", "seaborn", "snakemake"} & set(loaded)


def test_repeated_inputs_demand_the_noise_bound_of_their_widest_pair():
    rng = np.random.default_rng(5)
    X, y = rng.integers(20, size=(50_000, 1)), rng.random(50_000)
    widest = pd.Series(y).groupby(X[:, 0]).agg(np.ptp).max()
    with pytest.raises(ValueError, match=f"noise_bound of at least {widest / 2:.6g},") as refuted:
        LipschitzInterpolator(2, 0.1).fit(X, y).predict_bounds(X[:1])
    assert np.ptp(y[list(refuted.value.rows)]) == widest
