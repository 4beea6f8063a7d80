"""Seeds derived from names, so that they never depend on order, batching or the core count."""

import hashlib
import json

from numpy.random import SeedSequence


def replicate_seed(seed: int, study: str, data: dict[str, object], replicate: int) -> SeedSequence:
    """`data` is what defines a case's data: cases that agree on it see the same samples."""
    name = json.dumps([seed, study, data], sort_keys=True).encode()
    return SeedSequence(int.from_bytes(hashlib.sha256(name).digest()), spawn_key=[replicate])
