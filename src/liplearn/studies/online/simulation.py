from collections.abc import Sequence

import numpy as np
import xarray as xr

from liplearn.envelopes.metric import Metric
from liplearn.problems.systems import MAX_HORIZON, System, Tent
from liplearn.simulation.autoregression import autoregression
from liplearn.simulation.windows import WindowMeans, highest, one_norm
from liplearn.simulation.witness import Witness
from liplearn.studies.datasets import Variable, variable
from liplearn.studies.online.settings import HORIZONS, Case

MOMENTS = [1, 2, 4]


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    system, sizes = case.system.build(), case.sizes()
    fixed = _witness(case, system, len(seeds), case.lipschitz_factor)
    best, noise = _witness(case, system, len(seeds), 1), fixed.noise
    lacki = _metric(system).learners(
        np.zeros((len(seeds), system.outputs)), case.allowance_factor * case.noise_width()
    )
    moments = WindowMeans(sizes, (len(MOMENTS), len(seeds)))
    width, lacki_error = WindowMeans(sizes, (len(seeds),)), WindowMeans(sizes, (len(seeds),))
    crossing = np.full(len(seeds), -np.inf)

    excitation = case.excitation(seeds, case.steps)
    with np.errstate(over="ignore", invalid="ignore"):  # runs may diverge
        for X, f, y in autoregression(system, excitation):
            centred = y - excitation.noise.centre
            envelopes = fixed.watch(X, centred, f)
            errors = one_norm(f - noise.prediction(envelopes))
            moments.add(np.stack([errors**moment for moment in MOMENTS], axis=1))
            lower, upper = noise.bounds(envelopes)
            width.add(one_norm(upper - lower))
            crossing = np.maximum(crossing, highest(lower - upper))
            if case.lacki:
                predictions = noise.prediction(lacki.replay(X, centred))
                lacki_error.add(one_norm(f - predictions))
                best.watch(X, centred, predictions)

    variables = {
        "error_moment": variable("moment replicate n", moments.means, "window mean of ‖f − f̂‖₁ᵖ"),
        "width": variable("replicate n", width.means, "window mean of ‖upper − lower‖₁"),
        "crossing": variable(
            "replicate", crossing, "largest excess of a lower over an upper bound"
        ),
        "escape": variable("replicate", fixed.escape, "furthest that f lay outside the bounds"),
    }
    if case.lacki:
        constants = lacki.lipschitz.max(axis=1)
        variables |= {
            "lacki_error": variable("replicate n", lacki_error.means, "window mean for LACKI"),
            "lacki_constant": variable("replicate", constants, "LACKI's last constant"),
            "lacki_escape": variable(
                "replicate", best.escape, "furthest that LACKI lay outside the bounds of L*"
            ),
        }
    coordinates = {
        "n": variable("n", sizes, "last step of the window"),
        "moment": variable("moment", MOMENTS, "power p of the error"),
    }
    if isinstance(system, Tent):
        variables |= _family(case, system.noisy_state, seeds)
        coordinates["horizon"] = variable("horizon", HORIZONS, "step n, and horizon of a tent map")
    return xr.Dataset(variables, coordinates).transpose("replicate", ...)


def _family(
    case: Case, noisy_state: bool, seeds: Sequence[np.random.SeedSequence]
) -> dict[str, Variable]:
    """The supremum over f, with one tent map for each horizon."""
    excitation = case.excitation(seeds, MAX_HORIZON + 1)
    at_horizon, averages = [], []
    for horizon in HORIZONS:
        tent = Tent(horizon, noisy_state)
        witness = _witness(case, tent, len(seeds), case.lipschitz_factor)
        errors = np.concatenate(
            [
                one_norm(f - witness.noise.prediction(witness.watch(X, y, f)))
                for X, f, y in autoregression(tent, excitation)
            ]
        )
        at_horizon.append(errors[horizon])  # after so many samples
        averages.append((errors[1:].cumsum(axis=0)[np.subtract(HORIZONS, 1)].T / HORIZONS).T)
    return {
        "horizon_error": variable(
            "horizon replicate", at_horizon, "error at step n, on the tent map of horizon n"
        ),
        "time_average": variable(
            "horizon replicate",
            np.max(averages, axis=0),
            "mean error up to step n, on the tent map where it is largest",
        ),
    }


def _metric(system: System) -> Metric:
    return Metric(system.features, p=np.inf)


def _witness(case: Case, system: System, runs: int, factor: float) -> Witness:
    constants = np.full((runs, system.outputs), factor * system.lipschitz)
    return Witness(_metric(system), constants, case.noise_width())
