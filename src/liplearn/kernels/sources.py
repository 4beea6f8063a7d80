"""The hash of the Cython sources. The build compiles it in, so a stale binary can be told."""

import hashlib
from pathlib import Path


def source_hash() -> str:
    sources = sorted(Path(__file__).parent.glob("*.p[yx][xd]"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
