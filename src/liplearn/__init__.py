"""Fast, exact Lipschitz interpolation, and a workflow that tests its theorems."""

# Loaded on first use: every job of the workflow pays for its imports.
lazy from importlib.metadata import version

lazy from liplearn.dynamics.reachable import reach
lazy from liplearn.dynamics.selection import select_by_simulation
lazy from liplearn.estimators.clipped import ClippedRegressor
lazy from liplearn.estimators.interpolator import LipschitzInterpolator
lazy from liplearn.estimators.lacki import LACKI
lazy from liplearn.estimators.lagged import LaggedModel
lazy from liplearn.estimators.refutation import RefutedConstants
lazy from liplearn.estimators.regressor import LipschitzRegressor
lazy from liplearn.estimators.slope_ranges import SlopeInterpolator
lazy from liplearn.estimators.strategy import OnlineStrategy
lazy from liplearn.estimators.tuned import TunedInterpolator
lazy from liplearn.files.models import load, save
lazy from liplearn.neural.network import LipschitzNetwork as LipschitzNetwork
lazy from liplearn.theory.planning import samples_needed

# Without LipschitzNetwork, which needs an extra.
__all__ = [
    "LACKI",
    "ClippedRegressor",
    "LaggedModel",
    "LipschitzInterpolator",
    "LipschitzRegressor",
    "OnlineStrategy",
    "RefutedConstants",
    "SlopeInterpolator",
    "TunedInterpolator",
    "load",
    "reach",
    "samples_needed",
    "save",
    "select_by_simulation",
]


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module 'liplearn' has no attribute {name!r}")
    return version("liplearn")
