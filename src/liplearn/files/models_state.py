"""What a model file keeps of each estimator's fit. docs/models.md has the meaning of each entry.

The entries are the format, and must open in every later release. So an attribute that is renamed
keeps its entry, and a new one needs a value for the files that lack it.
"""

from pkgutil import resolve_name
from typing import Any

import numpy as np

from liplearn.envelopes.rounding import Rounding
from liplearn.estimators.base import EnvelopeRegressor
from liplearn.estimators.refutation import RefutedConstants
from liplearn.estimators.replicates import Replicates
from liplearn.estimators.samples import COARSEST_LAST
lazy from liplearn.neural.layers import Layer

TUNED = (
    "structure_ validation_rmse_ coef_ intercept_ interpolator_ lipschitz_ scale_ range_ "
    "residuals_ replicates_ usual_distance_ drifts_ wild_rows_"
)
NETWORK = (
    "network_ certified_bound_ measured_slope_ "
    "_output_shape _range _x_centre _x_scale _y_centre _y_scale"
)
# Each kind's module, and the attributes that are stored as they are, less their outer underscores.
KINDS = {
    "LipschitzInterpolator": ("estimators.interpolator", "n_features_in_"),
    "SlopeInterpolator": ("estimators.slope_ranges", "n_features_in_"),
    "LACKI": ("estimators.lacki", "n_features_in_"),
    "TunedInterpolator": ("estimators.tuned", f"n_features_in_ {TUNED}"),
    "TunedWithBounds": ("estimators.bounded", f"n_features_in_ {TUNED} bounds_"),
    "LaggedModel": ("estimators.lagged", "n_inputs_ input_names_ coef_ intercept_ estimator_"),
    "LipschitzRegressor": ("estimators.regressor", "n_features_in_ fitted_values_ interpolator_"),
    "ClippedRegressor": ("estimators.clipped", "regressor_ bounds_"),
    "LipschitzNetwork": ("neural.network", f"n_features_in_ {NETWORK}"),
}
COARSE_BY_BITS = {np.finfo(kind).bits: kind for kind in COARSEST_LAST}


def model_class(kind: str) -> Any:
    """Imported on demand, since a network needs JAX."""
    return resolve_name(f"liplearn.{KINDS[kind][0]}:{kind}")


def is_own_model(value: object) -> bool:
    """A subclass is not: it may answer differently from the same numbers."""
    kind = type(value).__name__
    return kind in KINDS and type(value) is model_class(kind)


def is_fitted(model: object) -> bool:
    return all(hasattr(model, name) for name in _attributes(model))


def fitted_state(model: Any) -> dict[str, Any]:
    state = {name.strip("_"): getattr(model, name) for name in _attributes(model)}
    if "feature_names_in_" in vars(model):  # and not a property, which reads those of a part
        state["feature_names_in"] = model.feature_names_in_.tolist()
    return state | _envelope_state(model) if isinstance(model, EnvelopeRegressor) else state


def restore(model: Any, state: dict[str, Any]) -> None:
    vars(model).update({name: state[name.strip("_")] for name in _attributes(model)})
    if "feature_names_in" in state:
        model.feature_names_in_ = np.array(state["feature_names_in"], dtype=object)
    if state.get("replicates"):
        model.replicates_ = Replicates(*state["replicates"])
    if "network" in state:
        model.network_ = [Layer(*pair) for pair in state["network"]]
    if isinstance(model, EnvelopeRegressor):
        _restore_envelopes(model, state)


def _attributes(model: object) -> list[str]:
    return KINDS[type(model).__name__][1].split()


def _envelope_state(model: Any) -> dict[str, Any]:
    """The constants are those in force: the parameters may have been changed since the fit."""
    fit = model._fitted()
    envelopes = model._current(fit)
    X, y = envelopes.samples()
    bits = np.full((len(fit.rounding.runs), X.shape[1] + y.shape[1]), 64)
    for row, (_, coarse) in zip(bits, fit.rounding.runs, strict=True):
        row[list(coarse)] = [np.finfo(kind).bits for kind in coarse.values()]
    state = {
        "X": X,
        "y": y.reshape(-1, *fit.output_shape),
        "first_rows": np.array([first_row for first_row, _ in fit.rounding.runs]),
        "bits": bits,
        **fit.settings,
        "parameters_changed": not model._has_parameters_of(fit),
    }
    if steepest := getattr(model, "_steepest", None):
        state |= {"lipschitz": envelopes.lipschitz, "slopes": steepest._slopes}
    if hasattr(model, "kept_rows_"):
        state["kept_rows"] = model.kept_rows_
    if refutation := getattr(model, "_refutation", None):
        refuted = refutation._refuted
        state |= {"rows_checked": refutation._rows_seen, "refuted": refuted and refuted.args}
    return state


def _restore_envelopes(model: Any, state: dict[str, Any]) -> None:
    runs = [
        (first_row, {column: COARSE_BY_BITS[b] for column, b in enumerate(bits) if b != 64})
        for first_row, bits in zip(state["first_rows"].tolist(), state["bits"], strict=True)
    ]
    settings = {name: state.get(name, getattr(model, name)) for name in model._PARAMETERS}
    # If they differ from the model's, `partial_fit` starts again from those.
    parameters = tuple(settings.values()) if state["parameters_changed"] else model._parameters()
    model._fit_with(state["X"], state["y"], Rounding.from_runs(runs), parameters, settings)
    if "kappa" in state:
        model._steepest._slopes = state["slopes"]
        model._fit.envelopes.lipschitz = state["lipschitz"]
    if "kept_rows" in state:
        model.kept_rows_ = state["kept_rows"]
    if "refuted" in state:
        model._refutation._rows_seen = state["rows_checked"]
        model._refutation._refuted = state["refuted"] and RefutedConstants(*state["refuted"])
