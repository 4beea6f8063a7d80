"""What the tests of the studies `online` and `control` share."""

import re
from copy import copy
from pathlib import Path

import formulas
import numpy as np
import pandas as pd
import xarray as xr
import yaml

from liplearn.analysis.margins import Margins
from liplearn.analysis.verdicts import Judge
from liplearn.files.results import read_results
from liplearn.pipeline.config import load_config
from liplearn.pipeline.fingerprints import case_fingerprint
from liplearn.pipeline.stages import aggregate, simulate
from liplearn.studies import part

SEEDS = np.random.SeedSequence(7).spawn(3)


def results_of(study, section, folder):
    """As the workflow would write them, without its processes."""
    cases = load_config({study: section}).study(study).all_cases
    fingerprints = [case_fingerprint(study, case, 0) for case in cases.values()]
    batches = [folder / fingerprint / "batch.nc" for fingerprint in fingerprints]
    for case, fingerprint, batch in zip(cases.values(), fingerprints, batches, strict=True):
        batch.parent.mkdir(exist_ok=True)
        simulate.run(study, case.simulated_settings(), 0, 0, case.replicates, fingerprint, batch)
    settings = {name: case.model_dump(mode="json") for name, case in cases.items()}
    outputs = folder / "all.nc", folder / "all.sha256"
    aggregate.run(study, list(set(batches)), settings, fingerprints, 0, 0, *outputs)
    return read_results(folder / "all.nc")


def claims_of(results):
    claims = part(results.attrs["study"], "claims").claims(results, Judge(Margins()))
    return pd.DataFrame(claim.row() for claim in claims)


def documented_section(study, folder):
    """Saves the module of a study's page in the folder, and returns the config that names it."""
    page = (Path(__file__).parents[1] / "docs" / "studies" / f"{study}.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    module = re.search(r'"(\w+):', blocks["yaml"])[1]
    (folder / f"{module}.py").write_text(blocks["python"])
    return yaml.safe_load(blocks["yaml"])[study]


def assert_independent_of_batching(study, case):
    simulate = part(study, "simulation").simulate
    together, alone = simulate(case, SEEDS), [simulate(case, [seed]) for seed in SEEDS]
    for name, values in together.data_vars.items():
        if "replicate" in values.dims:
            xr.testing.assert_equal(values, xr.concat([one[name] for one in alone], "replicate"))
        else:
            xr.testing.assert_equal(values, alone[0][name])


def streams(seed):
    """For the signal, and for the noise."""
    return np.random.default_rng(copy(seed)).spawn(2)


def window_means(values, sizes):
    steps = np.arange(1, len(values) + 1)
    return [np.mean(np.array(values)[(10 * steps > 7 * n) & (steps <= n)]) for n in sizes]


class PlainLearner:
    """Definitions 1 and 13 over every sample. With an allowance, it is LACKI."""

    def __init__(self, steps, features, outputs, lipschitz, p, allowance=None):
        self.X, self.y, self.n = np.empty((steps, features)), np.empty((steps, outputs)), 0
        self.lipschitz, self.p, self.allowance = np.full(outputs, float(lipschitz)), p, allowance

    def step(self, x, y):
        X, past = self.X[: self.n], self.y[: self.n]
        self.X[self.n], self.y[self.n] = x, y
        self.n += 1
        if not len(X):
            return np.zeros((2, len(y)))
        distance = formulas.distances(X, [x], self.p)
        reach = self.lipschitz * distance
        if self.allowance:
            slopes = (abs(past - y) - self.allowance) / np.where(distance > 0, distance, np.inf)
            self.lipschitz = np.maximum(self.lipschitz, slopes.max(axis=0))
        return np.array([(past + reach).min(axis=0), (past - reach).max(axis=0)])
