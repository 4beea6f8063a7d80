"""Splits a case's replicates into jobs, around the batches that earlier runs left."""

import math
import re
from pathlib import Path

from liplearn.studies.cases import Case

MEGABYTES_PER_JOB = 1000


def plan_batches(case: Case, folder: Path, job_seconds: float) -> list[Path]:
    """Files named FIRST-STOP.nc that cover the replicates. The last may hold some to spare."""
    names = (re.fullmatch(r"(\d+)-(\d+)", path.stem) for path in folder.glob("*.nc"))
    kept = dict(sorted((int(name[1]), int(name[2])) for name in names if name))
    size = _batch_size(case, job_seconds)
    batches, first = [], 0
    while first < case.replicates:
        next_kept = min((start for start in kept if start > first), default=case.replicates)
        stop = kept.get(first) or min(first + size, next_kept, case.replicates)
        batches.append(folder / f"{first}-{stop}.nc")
        first = stop
    return batches


def _batch_size(case: Case, job_seconds: float) -> int:
    """The fewest equal jobs that are short and small enough, or cost little more than one run."""
    single = case.cost(1)
    for jobs in range(1, case.replicates):
        size = math.ceil(case.replicates / jobs)
        seconds, megabytes = case.cost(size)
        short = seconds <= max(job_seconds, 4 * single.seconds)
        if short and megabytes <= max(MEGABYTES_PER_JOB, single.megabytes):
            return size
    return 1
