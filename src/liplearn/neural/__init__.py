"""Lipschitz networks, in JAX."""

import os
import sys
from importlib.util import find_spec

if not find_spec("jax"):
    raise ModuleNotFoundError(
        "Lipschitz networks need JAX. Install it with: pip install '.[neural]'"
    )

# XLA spreads even tiny products over every core, which is slower and costs thrice the CPU time.
# A program that imported JAX first has other uses for it, and keeps its threads.
if "jax" not in sys.modules:
    os.environ.setdefault("PJRT_NPROC", "1")
