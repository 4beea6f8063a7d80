from collections.abc import Sequence

import numpy as np
import xarray as xr

from liplearn.envelopes.metric import Metric
from liplearn.envelopes.noise_range import NoiseRange
from liplearn.simulation.autoregression import autoregression
from liplearn.simulation.windows import WindowMeans, highest, one_norm
from liplearn.studies.datasets import variable
from liplearn.studies.online.settings import Case

MOMENTS = [1, 2, 4]


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    system, sizes, allowance = case.system.build(), case.sizes(), case.allowance()
    zeros = np.zeros((len(seeds), system.outputs))
    metric, noise = Metric(system.features, p=np.inf), NoiseRange(-allowance / 2, allowance / 2)
    fixed = metric.learners(zeros + case.lipschitz_factor * system.lipschitz)
    lacki = metric.learners(zeros, allowance)
    moments = WindowMeans(sizes, (len(MOMENTS), len(seeds)))
    width, lacki_error = WindowMeans(sizes, (len(seeds),)), WindowMeans(sizes, (len(seeds),))
    crossing, lacki_excess = np.full((2, len(seeds)), -np.inf)

    excitation = case.excitation(seeds, case.steps)
    with np.errstate(over="ignore", invalid="ignore"):  # runs may diverge
        for number, (X, f, y) in enumerate(autoregression(system, excitation)):
            centred = y - excitation.noise.centre
            envelopes = fixed.replay(X, centred)
            errors = one_norm(f - noise.prediction(envelopes))
            moments.add(np.stack([errors**moment for moment in MOMENTS], axis=1))
            lower, upper = noise.bounds(envelopes)
            widths = upper - lower
            width.add(one_norm(widths))
            crossing = np.maximum(crossing, highest(-widths))
            if case.lacki:
                misses = abs(f - noise.prediction(lacki.replay(X, centred)))
                lacki_error.add(one_norm(misses))
                informed = slice(number == 0, None)  # the first step has no bounds
                lacki_excess = np.maximum(lacki_excess, highest((misses - widths)[informed]))

    variables = {
        "error_moment": variable("moment replicate n", moments.means, "window mean of ‖f − f̂‖₁ᵖ"),
        "width": variable("replicate n", width.means, "window mean of ‖upper − lower‖₁"),
        "crossing": variable(
            "replicate", crossing, "largest excess of a lower over an upper bound"
        ),
    }
    if case.lacki:
        constants = lacki.lipschitz.max(axis=1)
        variables |= {
            "lacki_error": variable("replicate n", lacki_error.means, "window mean for LACKI"),
            "lacki_constant": variable("replicate", constants, "LACKI's last constant"),
            "lacki_excess": variable(
                "replicate", lacki_excess, "largest excess of LACKI's error over the width"
            ),
        }
    coordinates = {
        "n": variable("n", sizes, "last step of the window"),
        "moment": variable("moment", MOMENTS, "power p of the error"),
    }
    return xr.Dataset(variables, coordinates).transpose("replicate", ...)
