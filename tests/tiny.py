"""The smallest config that takes every path through the pipeline, and a target that can fail."""

import os
import resource
import shutil
import time
from pathlib import Path

from liplearn.problems.targets import Cone

RESULTS = "results/rates.nc"
CLAIMS = "results/claims.csv"
OWN_CASE = {"own": {"target": "tiny:FaultyCone", "lipschitz_factor": 3}}


def tiny(rates=(), **top_level):
    section = {"replicates": 4, "max_n": 1000, "include": ["d1-alpha1-eta1"], "cases": OWN_CASE}
    return {"studies": ["rates"], "rates": section | dict(rates), **top_level}


def new_folder(parent):
    """Holds this module, as a user's folder holds their extensions."""
    folder = parent / "Zoë's études (1)"
    folder.mkdir()
    shutil.copy(__file__, folder)
    return folder


class FaultyCone(Cone):
    """Files in the working folder switch its faults on, so that neither code nor config changes."""

    def __call__(self, X):
        if Path("raise").exists():
            raise OSError("the target broke")
        if Path("raise-once").exists():
            Path("raise-once").unlink()
            raise MemoryError
        if Path("fill-disk").exists():
            os.lseek(2, 4096, os.SEEK_SET)  # the log has no room either
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        while Path("hang").exists():
            Path("hanging").touch()
            time.sleep(0.05)
        return super().__call__(X)
