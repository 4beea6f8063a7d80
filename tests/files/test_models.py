import json
import pickle
from copy import deepcopy
from fractions import Fraction
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.linear_model import Ridge

import liplearn
from liplearn import (
    LACKI,
    LaggedModel,
    LipschitzInterpolator,
    LipschitzRegressor,
    RefutedConstants,
    SlopeInterpolator,
    TunedInterpolator,
)
from liplearn.cli import main
from liplearn.estimators.bounded import TunedWithBounds
from liplearn.files.results import write_results

RELEASED = Path(__file__).parents[1] / "released"
NAMES = ["=1+1 \0 °C/水", "007"]
rng = np.random.default_rng(0)
X, QUERIES = (pd.DataFrame(rng.random((rows, 2)), columns=NAMES) for rows in (120, 50))
Y = np.sin(X.to_numpy()) + rng.uniform(0, 0.1, X.shape)
y = Y[:, 0]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reloaded(model):
    liplearn.save(model, "model.nc")
    return liplearn.load("model.nc")


def answer(model, method, *arguments):
    try:
        return np.asarray(getattr(model, method)(*arguments)).tobytes()
    except ValueError as error:
        return repr(error)


def assert_same(loaded, model, *arguments):
    assert type(loaded) is type(model)
    assert vars(loaded).keys() ^ vars(model).keys() <= {"_remoteness"}  # which is a cache
    assert np.isfinite(loaded.predict(*arguments)).any()
    for method in [
        "predict",
        "predict_bounds",
        "predict_interval",
        "is_outside",
        "replay",
        "predict_gradient",
    ]:
        if hasattr(model, method):
            assert answer(loaded, method, *arguments) == answer(model, method, *arguments)


@pytest.mark.parametrize(
    ("model", "outputs"),
    [
        (LipschitzInterpolator(2), y),
        (LipschitzInterpolator(2, 0.1, p=np.inf, n_jobs=2), Y[:, :1]),
        (LipschitzInterpolator([2, 3], (-0.1, 0.2), p=1.5, alpha=0.8, scale=np.r_[1, 2]), Y),
        (LipschitzInterpolator(0.1, 0), y),
        (LipschitzInterpolator(0.1, 0, outliers=2), y),
        (LipschitzInterpolator(2, 0.1, input_noise_bound=[0, 0.01], outliers=2), y),
        (SlopeInterpolator([(0, 1), (0, 0)]), y),
        (SlopeInterpolator(np.full((2, 2, 2), [0, 1]), 0.1, input_noise_bound=0.1, outliers=1), Y),
        (LACKI([(0, 0.1), (-0.1, 0.1)], kappa=1.5), Y),
        (TunedInterpolator(), y),
        (TunedInterpolator(structure="linear", time_series=True), y),
        (TunedWithBounds(LipschitzInterpolator(2, 0.1), p=2), y),
        (LipschitzRegressor(1, loss="pinball", quantile=0.3), Y),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_loaded_model_has_the_same_parameters_names_and_answers(model, outputs):
    loaded = reloaded(model.fit(X, outputs))
    assert_same(loaded, model, QUERIES)
    assert repr(loaded) == repr(model)
    assert loaded.feature_names_in_.tolist() == NAMES
    with pytest.raises(ValueError, match="same order"):
        loaded.predict(QUERIES[NAMES[::-1]])


@pytest.mark.parametrize("options", [{}, {"lipschitz": np.inf, "output_range": (0.2, 0.6)}])
def test_a_loaded_network_gives_the_same_answers(options):
    pytest.importorskip("jax")
    model = liplearn.LipschitzNetwork(**{"lipschitz": 2, "steps": 5, "depth": 1} | options)
    points = X * ([1, 100] if options else 1)
    assert_same(reloaded(model.fit(points, Y if options else y)), model, points)


@pytest.mark.parametrize("estimator", [None, TunedInterpolator(), LACKI(0.05)])
@pytest.mark.parametrize("inputs", [X, None], ids=["inputs", "none"])
def test_a_loaded_dynamic_model_runs_the_same(estimator, inputs):
    model = LaggedModel(estimator, lags=1, on_residuals=True).fit(inputs, y)
    assert_same(loaded := reloaded(model), model, inputs, y)
    assert loaded.input_names_ == model.input_names_


def test_replicated_settings_keep_their_own_predictions_and_interval():
    settings = pd.concat([X[:30]] * 4)
    model = TunedInterpolator().fit(settings, np.sin(40 * settings["007"]) + y / 100)
    assert model.replicates_
    assert_same(reloaded(model), model, pd.concat([X, QUERIES + 3]))


@pytest.mark.parametrize("model", [LipschitzInterpolator(2, 0.1), LACKI(0.02, kappa=1.1)])
@pytest.mark.parametrize("changes", [{}, {"p": 1}])
def test_a_loaded_model_goes_on_learning_alike(model, changes):
    model = clone(model).fit(X[:50], y[:50]).partial_fit(X[50:60], y[50:60]).set_params(**changes)
    assert_same(loaded := reloaded(model), model, QUERIES)
    for outputs in [y[60:], y[60:] + 1]:
        for each in [loaded, model]:
            each.partial_fit(X[60:], outputs)
        assert_same(loaded, model, QUERIES)


@pytest.mark.parametrize(
    "model", [LipschitzInterpolator(2, 0.1), SlopeInterpolator([(0, 1)] * 2, 0.1)]
)
def test_a_loaded_model_stays_compacted_and_still_counts_its_outliers(model):
    wrong = np.arange(120) < 2
    small = clone(model).set_params(outliers=2).fit(X, y + 9 * wrong).compact()
    assert_same(loaded := reloaded(small), small, QUERIES)
    np.testing.assert_array_equal(loaded.kept_rows_, small.kept_rows_)
    with pytest.raises(ValueError, match="compacted"):
        loaded.remove([0])
    with pytest.raises(RefutedConstants):
        loaded.partial_fit(X[5:6], [-9]).predict_bounds(QUERIES)


def test_a_clipped_regressor_is_saved_if_its_parts_can_be():
    model = liplearn.ClippedRegressor(TunedInterpolator(), SlopeInterpolator([(0, 1)] * 2, 0.1))
    assert_same(loaded := reloaded(model.fit(X, y)), model, QUERIES)
    assert loaded.feature_names_in_.tolist() == NAMES
    with pytest.raises(ValueError, match=r"model\.regressor is a Ridge"):
        liplearn.save(model.set_params(regressor=Ridge()).fit(X, y), "refused.nc")
    assert not Path("refused.nc").exists()


def test_the_constants_are_those_of_the_fit_though_their_array_was_changed():
    model = LipschitzInterpolator(2, 0.1, scale=np.ones(2)).fit(X[:60], y[:60])
    model.scale[0] = 9
    assert_same(*(m.partial_fit(X[60:], y[60:]) for m in [reloaded(model), model]), QUERIES)


def test_a_refutation_still_names_the_rows_that_it_first_named():
    model = LipschitzInterpolator(1, 0).fit([[0], [1]], [0, 2])
    with pytest.raises(RefutedConstants):
        model.predict_bounds([[0]])
    with pytest.raises(RefutedConstants, match="Rows 0 and 1"):
        reloaded(model.partial_fit([[2]], [99])).predict_bounds([[0]])


@pytest.mark.parametrize("copy", [reloaded, deepcopy], ids=["file", "copy"])
@pytest.mark.parametrize("outliers", [0, 1])
@pytest.mark.parametrize(
    "model", [LipschitzInterpolator(1, 0.1), SlopeInterpolator([(0.5, 1), (0, 0)], 0.1)], ids=str
)
def test_rows_that_arrived_since_the_last_check_are_checked_in_a_copy(model, outliers, copy):
    model = clone(model).set_params(outliers=outliers).fit(X, y + 9 * outliers * (X.index == 7))
    model.predict_bounds(QUERIES)
    low = QUERIES.nsmallest(1, NAMES[0])  # the copy's tree sorts it far from its end
    sound = copy(model.partial_fit(low, np.sin(low[NAMES[0]])))
    refuted = copy(deepcopy(model).partial_fit(low, [-2.0]))
    np.testing.assert_array_equal(sound.predict_bounds(QUERIES), model.predict_bounds(QUERIES))
    with pytest.raises(RefutedConstants) as refutation:
        refuted.predict_bounds(QUERIES)
    assert len(X) + 1 in refutation.value.rows


def test_a_copy_of_lacki_learns_from_rows_that_it_had_not_yet_looked_at():
    model = LACKI(0.1).fit(X, y).partial_fit(QUERIES.nsmallest(1, NAMES[0]), [-2.0])
    assert deepcopy(model).lipschitz_ == model.lipschitz_ > 2


def test_each_row_keeps_the_precision_that_it_came_in():
    line = np.linspace(1, 2, 40)
    model = LipschitzInterpolator(1, 0).fit([[0.0]], [0.0])
    model.partial_fit(np.float32(line[:, None]), line).partial_fit([[5.0]], [5.0])
    np.testing.assert_allclose(reloaded(model).predict_bounds([[3]]), 3, rtol=1e-6)
    with pytest.raises(RefutedConstants):
        reloaded(model.partial_fit([[6.0]], [6 + 1e-9])).predict_bounds([[3]])


def test_parameters_may_be_any_numbers_or_a_random_state():
    model = LipschitzInterpolator(np.float16([2]), p=Fraction(3, 2), scale=X.std()).fit(X, y)
    assert_same(reloaded(model), model, QUERIES)
    model = TunedInterpolator(random_state=np.random.RandomState(1)).fit(X, y)
    assert reloaded(model).random_state.random() == model.random_state.random()


class Mine(LipschitzInterpolator):
    pass


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (LipschitzInterpolator(1, metric=cdist).fit(X, y), "model.metric is a function"),
        (LACKI(0, metric=cdist).fit(X, y).set_params(metric=None), "model.metric is a function"),
        (LaggedModel(Ridge()).fit(X, y), "model.estimator is a Ridge"),
        (LaggedModel(Mine(1)).fit(X, y), "subclass of LipschitzInterpolator"),
        (Mine(1).fit(X, y), "model is a Mine, which is a subclass"),
        (Ridge().fit(X, y), "model is a Ridge"),
        (LACKI(0), "not fitted"),
        (LaggedModel(None), "not fitted"),
        (TunedInterpolator(), "not fitted"),
    ],
)
def test_a_model_with_code_or_without_a_fit_is_refused_and_nothing_is_written(model, reason):
    with pytest.raises(ValueError, match=reason):
        liplearn.save(model, "model.nc")
    assert not list(Path().iterdir())


def test_a_missing_folder_is_named():
    with pytest.raises(OSError, match=r"nowhere.*folder does not exist"):
        liplearn.save(LACKI(0).fit(X, y), "nowhere/model.nc")


def edit(path, **attributes):
    xr.load_dataset(path).assign_attrs(attributes).to_netcdf(path)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flip_a_bit, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:3000]), "is damaged or incomplete"),
        (lambda path: path.write_bytes(b""), "is damaged, or is not a model file"),
        (lambda path: write_results(xr.Dataset({"n": [1]}), path), "is not a model file"),
        (lambda path: edit(path, format_version=2), "has format version 2.*Upgrade"),
        (lambda path: edit(path, model=json.dumps({"kind": "Path"})), "holds a model that"),
        (lambda path: path.write_bytes((RELEASED / "table.pkl").read_bytes()[:900]), "is damaged"),
        (lambda path: path.write_bytes(pickle.dumps([1])), "is a pickle of a list"),
    ],
)
def test_a_file_that_holds_no_sound_model_is_named_with_the_cause(spoil, cause):
    liplearn.save(LACKI(0).fit(X, y), "model.nc")
    spoil(Path("model.nc"))
    with pytest.raises(OSError, match=f"model.nc {cause}"):
        liplearn.load("model.nc")


def test_a_pickle_with_a_foreign_class_is_refused():
    Path("model.pkl").write_bytes(pickle.dumps(LaggedModel(None, lags=Fraction(2))))
    with pytest.raises(OSError, match=r"model.pkl is a pickle that names 'fractions.Fraction'"):
        liplearn.load("model.pkl")


@pytest.mark.parametrize("name", ["table", "series"])
def test_a_pickle_of_the_first_release_can_be_saved_as_a_model_file(name):
    model = liplearn.load(RELEASED / f"{name}.pkl")
    queries = pd.read_csv(RELEASED / f"{name}-queries.csv")
    arguments = [queries] if name == "table" else [queries[["u"]], queries["y"]]
    np.testing.assert_array_equal(reloaded(model).predict(*arguments), model.predict(*arguments))


def fit(options):
    table = pd.DataFrame({"a": np.tile(X["007"][:40], 3), "=b": np.tile(Y[:40, 1], 3)})
    table.assign(y=np.sin(6 * table["a"]) + y / 20).to_csv("table.csv", index=False)
    main(["fit", "table.csv", "--target", "y", *options.split()])
    return pd.read_csv("table.csv")


def test_the_commands_model_file_gives_the_bounds_and_intervals_that_it_wrote():
    table = fit("--lipschitz 7 --noise-bound 0.1 --predict table.csv --save model.nc")
    model, queries = liplearn.load("model.nc"), table[["a", "=b"]]
    written = pd.read_csv("predictions.csv")
    answers = model.predict(queries), *model.predict_interval(queries)
    np.testing.assert_allclose(
        [*answers, *model.predict_bounds(queries)],
        written[["predicted", "interval_low", "interval_high", "bound_low", "bound_high"]].T,
    )
    assert model.get_params(deep=False).keys() == {"bounds", *TunedInterpolator().get_params()}


def test_the_commands_model_file_keeps_a_refutation():
    table = fit("--lipschitz 0.1 --noise-bound 0.1 --save model.nc")
    with pytest.raises(RefutedConstants):
        liplearn.load("model.nc").predict_bounds(table[["a", "=b"]])


@pytest.mark.parametrize("options", ["", "--lags 1"])
def test_any_other_name_gets_a_pickle_of_the_same_model(options):
    fit(f"{options} --save model.NC")
    table = fit(f"{options} --predict table.csv --save model.bin")
    arguments = [table[["a", "=b"]], table["y"]][: 2 if options else 1]
    model = pickle.loads(Path("model.bin").read_bytes())
    Path("newer.bin").write_bytes(pickle.dumps(model, protocol=5))
    assert xr.load_dataset("model.NC").attrs["format_version"] == 1
    for name in ["model.NC", "model.bin", "newer.bin"]:
        assert_same(liplearn.load(name), model, *arguments)


def test_a_compacted_model_learns_on_after_joblib_has_copied_its_arrays(tmp_path):
    model = SlopeInterpolator(np.array([(0.0, 1.0)]), 0.1).fit([[0.0]], [0.0]).compact()
    joblib.dump(model, tmp_path / "model")
    copy = joblib.load(tmp_path / "model").partial_fit([[1.0]], [1.0])
    assert copy.predict([[1.0]]) == pytest.approx(1)
