"""Boxes that hold every state that a plan of controls can lead to."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
lazy from pandas import DataFrame

from liplearn.arrays import Booleans, Floats, refuse_masked
from liplearn.estimators.parameters import finite_array, one_for_each, refuse_other_order

# A box can grow by a factor at each step. Past this size it is infinite, before it can overflow.
LARGEST = 1e100
# Covers the rounding of one subtraction, and of the product itself.
OUTWARD = 1 + 2 * np.finfo(float).eps


class BoundedModel(Protocol):
    def predict_bounds(self, X: ArrayLike, *, radius: ArrayLike) -> tuple[Floats, Floats]:
        """Lower and upper bounds that hold on each whole box X ± radius."""


def reach(
    model: BoundedModel,
    low: ArrayLike,
    high: ArrayLike,
    controls: ArrayLike,
    disturbance: ArrayLike = 0.0,
    *,
    region: tuple[ArrayLike, ArrayLike] | None = None,
    control_error: ArrayLike = 0.0,
) -> tuple[Floats, Floats]:
    """The tube of each plan: for each step, a box that holds every state that can be reached.

    Parameters
    ----------
    model : a fitted estimator with `predict_bounds(X, radius=)`
        It maps [state, control] to the next state. The tubes hold if its bounds do.
    low, high : arrays of shape (states,)
        The first box, such as a measured state less and plus its largest error.
    controls : array of shape (steps, controls) or (plans, steps, controls)
        A system without controls has the shape (steps, 0).
    disturbance : float, or array of shape (states,)
        The most that is added to the state at each step, beyond what the model maps it to.
    region : pair (low, high), optional
        Where the model's constants hold. Each end is a number or an entry for each state, or has
        an entry for each state and each control, and may be infinite. A plan's boxes are infinite
        from the first that is not wholly inside, and from the step after a control outside.
    control_error : float, or array of shape (controls,)
        The most by which an applied control differs from the planned one.

    Returns
    -------
    lower, upper : arrays of shape (steps + 1, states) or (plans, steps + 1, states)
        The first box is the one given. A box that has grown past 1e100 is infinite.

    Examples
    --------
    >>> from liplearn import SlopeInterpolator
    >>> model = SlopeInterpolator([(0.5, 0.5), (1, 1)], noise_bound=0).fit([[0, 0]], [0])
    >>> lower, upper = reach(model, [0], [4], [[1], [1]])
    >>> lower.ravel().round(9), upper.ravel().round(9)
    (array([0. , 1. , 1.5]), array([4. , 3. , 2.5]))
    """
    of_states = {"low": low, "high": high, "disturbance": disturbance}
    low, high = _first_box(low, high)
    given = finite_array(controls, "controls")
    if given.ndim not in (2, 3):
        raise ValueError(
            "controls must have shape (steps, controls) or (plans, steps, controls), "
            f"but has shape {given.shape}."
        )
    plans, states = given if given.ndim == 3 else given[None], len(low)
    _check_model(model, states, plans.shape[2])
    names = getattr(model, "feature_names_in_", ())
    refuse_other_order(names[:states], **of_states)
    refuse_other_order(names[states:], controls=controls, control_error=control_error)
    push = one_for_each(disturbance, "disturbance", states, "states")
    least, most = _region(region, states, plans.shape[2])
    slip = one_for_each(control_error, "control_error", plans.shape[2], "controls")
    allowed = _inside(plans - slip, plans + slip, least[states:], most[states:])
    least, most = least[:states], most[:states]

    shape = len(plans), plans.shape[1] + 1, states
    lower, upper = np.full(shape, -np.inf), np.full(shape, np.inf)
    live = np.arange(len(plans) if _inside(low, high, least, most) else 0)
    lower[live, 0], upper[live, 0] = low, high
    for step in range(plans.shape[1]):
        if not len(live := live[allowed[live, step]]):
            break
        low, high = _image(model, lower[live, step], upper[live, step], plans[live, step], slip)
        if push.any():
            low, high = np.nextafter(low - push, -np.inf), np.nextafter(high + push, np.inf)
        stays = _inside(low, high, least, most)
        live = live[stays]
        lower[live, step + 1], upper[live, step + 1] = low[stays], high[stays]
    return (lower, upper) if given.ndim == 3 else (lower[0], upper[0])


def _image(
    model: BoundedModel, low: Floats, high: Floats, controls: Floats, slip: Floats
) -> tuple[Floats, Floats]:
    centres = (low + high) / 2
    X = np.concatenate([centres, controls], axis=1)
    radius = np.empty(X.shape)
    radius[:, low.shape[1] :] = slip
    radius[:, : low.shape[1]] = np.maximum(high - centres, centres - low) * OUTWARD
    if hasattr(model, "feature_names_in_"):
        X = DataFrame(X, columns=model.feature_names_in_)
    lower, upper = model.predict_bounds(X, radius=radius)
    if np.size(lower) != low.size:
        raise ValueError(
            f"The model must predict all {low.shape[1]} states, "
            f"but has {np.size(lower) // len(low)} outputs."
        )
    return np.reshape(lower, low.shape), np.reshape(upper, low.shape)


def _inside(low: Floats, high: Floats, least: Floats, most: Floats) -> Booleans:
    return np.asarray(((least <= low) & (high <= most)).all(axis=-1))


def _first_box(low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
    low, high = np.atleast_1d(finite_array(low, "low"), finite_array(high, "high"))
    if low.ndim != 1 or low.shape != high.shape or not low.size:
        raise ValueError(
            f"low and high must both have shape (states,), but have {low.shape} and {high.shape}."
        )
    if (low > high).any():
        raise ValueError(f"low must be at most high, but they are {low} and {high}.")
    return low, high


def _check_model(model: object, states: int, controls: int) -> None:
    if not hasattr(model, "predict_bounds"):
        raise TypeError(
            "reach needs a model with predict_bounds(X, radius=), such as a SlopeInterpolator, "
            f"but {type(model).__name__} has none."
        )
    if (features := getattr(model, "n_features_in_", None)) not in (None, states + controls):
        raise ValueError(
            f"The model has {features} features, but there are {states} states in low and high, "
            f"and {controls} controls along the last axis of controls."
        )


def _region(region: object, states: int, controls: int) -> Floats:
    """Its two ends, with an entry for each state and each control."""
    ends = np.array([[-LARGEST], [LARGEST]]).repeat(states + controls, axis=1)
    if region is None:
        return ends
    refuse_masked(region, name="region")
    try:
        for end, given in zip(ends, region, strict=True):  # type: ignore[call-overload]
            values = np.asarray(given).astype(float, casting="same_kind")
            if values.shape not in [(), (states,), end.shape]:
                raise ValueError(values.shape)
            end[: values.size if values.ndim else states] = values
    except TypeError, ValueError:
        raise ValueError(
            f"region must be a pair (low, high). Each is a number, or has an entry for each of the "
            f"{states} states, or for those and the {controls} controls. But it is {region!r}."
        ) from None
    if not (ends[0] <= ends[1]).all():
        raise ValueError(f"region must have low <= high and no NaN, but is {region!r}.")
    return ends.clip(-LARGEST, LARGEST)
