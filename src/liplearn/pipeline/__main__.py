"""What each rule's job runs: python -m liplearn.pipeline STAGE TASK --inputs ... --outputs ..."""

import argparse
import json
import os
import sys
import time
from importlib import import_module
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage")
    parser.add_argument("task", type=json.loads)
    parser.add_argument("--inputs", nargs="*", type=Path, default=[])
    parser.add_argument("--outputs", nargs="+", type=Path, required=True)
    job = parser.parse_args()
    job.task.pop("code", None)  # it is there to make Snakemake rerun the job
    # Many cluster file systems have no locks, and a file that is renamed into place needs none.
    os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
    stage = import_module(f"liplearn.pipeline.stages.{job.stage}")
    try:
        stage.run(job.inputs, job.outputs, **job.task)
    except OSError as error:
        _tell(str(error))
        sys.exit(1)
    _tell(f"CPU seconds: {time.process_time():.2f}")


def _tell(message: str) -> None:
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:  # that is the job's log, and its disk is full
        print(message, flush=True)


if __name__ == "__main__":
    main()
