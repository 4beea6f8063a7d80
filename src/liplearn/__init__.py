"""Fast, exact Lipschitz interpolation, and a workflow that tests its theorems."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from liplearn.dynamics.reachable import reach as reach
    from liplearn.dynamics.selection import select_by_simulation as select_by_simulation
    from liplearn.estimators.clipped import ClippedRegressor as ClippedRegressor
    from liplearn.estimators.interpolator import LipschitzInterpolator as LipschitzInterpolator
    from liplearn.estimators.lacki import LACKI as LACKI
    from liplearn.estimators.lagged import LaggedModel as LaggedModel
    from liplearn.estimators.refutation import RefutedConstants as RefutedConstants
    from liplearn.estimators.regressor import LipschitzRegressor as LipschitzRegressor
    from liplearn.estimators.slope_ranges import SlopeInterpolator as SlopeInterpolator
    from liplearn.estimators.strategy import OnlineStrategy as OnlineStrategy
    from liplearn.estimators.tuned import TunedInterpolator as TunedInterpolator
    from liplearn.files.models import load as load
    from liplearn.files.models import save as save
    from liplearn.neural.network import LipschitzNetwork as LipschitzNetwork
    from liplearn.theory.planning import samples_needed as samples_needed

# Loaded on first use: every job of the workflow pays for its imports.
_MODULES = {
    "LACKI": "estimators.lacki",
    "LaggedModel": "estimators.lagged",
    "LipschitzInterpolator": "estimators.interpolator",
    "RefutedConstants": "estimators.refutation",
    "TunedInterpolator": "estimators.tuned",
    "select_by_simulation": "dynamics.selection",
    "LipschitzNetwork": "neural.network",
    "LipschitzRegressor": "estimators.regressor",
    "OnlineStrategy": "estimators.strategy",
    "ClippedRegressor": "estimators.clipped",
    "SlopeInterpolator": "estimators.slope_ranges",
    "reach": "dynamics.reachable",
    "samples_needed": "theory.planning",
    "load": "files.models",
    "save": "files.models",
}
__all__ = [name for name in _MODULES if name != "LipschitzNetwork"]  # which needs an extra


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("liplearn")
    if name not in _MODULES:
        raise AttributeError(f"module 'liplearn' has no attribute {name!r}")
    return getattr(import_module(f"liplearn.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
