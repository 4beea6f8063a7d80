from collections.abc import Sequence

import numpy as np
import xarray as xr

from liplearn.studies.universality.settings import Case


def simulate(case: Case, seeds: Sequence[np.random.SeedSequence]) -> xr.Dataset:
    # Imported here, since only networks need JAX and scikit-learn.
    if case.experiment == "forecast":
        from liplearn.studies.universality.forecasting import measure
    elif case.experiment == "parts":
        from liplearn.studies.universality.parts import measure
    else:
        from liplearn.studies.universality.mixing import measure
    return measure(case, [np.random.default_rng(seed) for seed in seeds])
