"""What each rule's job runs: python -m liplearn.pipeline STAGE --NAME VALUE ...

The options are the parameters of the stage's `run`. A section of the config is given as JSON.
"""

import json
import os
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import Any, get_args, get_origin

from liplearn.errors import is_for_the_user


def main() -> None:
    # Many cluster file systems have no locks, and a file that is renamed into place needs none.
    os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
    _, stage, *arguments = sys.argv
    run = import_module(f"liplearn.pipeline.stages.{stage}").run
    parser = ArgumentParser(prog=f"liplearn.pipeline {stage}")
    for name, parameter in signature(run).parameters.items():
        kind, option = parameter.annotation, f"--{name.replace('_', '-')}"
        if get_origin(kind) is list:
            parser.add_argument(option, type=get_args(kind)[0], nargs="*", default=[])
        else:
            parser.add_argument(option, type=_reader(kind), required=True)
    try:
        run(**vars(parser.parse_args(arguments)))
    except Exception as error:
        if not is_for_the_user(error):
            raise
        _tell(str(error))
        sys.exit(1)
    _tell(f"CPU seconds: {time.process_time():.2f}")


def _reader(kind: Any) -> Callable[[str], object]:
    return json.loads if get_origin(kind) is dict else getattr(kind, "model_validate_json", kind)


def _tell(message: str) -> None:
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:  # that is the job's log, and its disk is full
        print(message, flush=True)


if __name__ == "__main__":
    main()
