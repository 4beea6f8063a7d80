"""What each rule's job runs: python -m liplearn.pipeline STAGE TASK --inputs ... --outputs ..."""

import argparse
import json
import os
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
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
