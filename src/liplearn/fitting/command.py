"""`liplearn fit`."""

import json
import os
import pickle
import sys
from argparse import Namespace
from collections.abc import Callable
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from tqdm import tqdm

from liplearn.estimators.bounded import TunedWithBounds
from liplearn.files.atomic import replacing
from liplearn.files.models import save
from liplearn.files.tables.table import Table
from liplearn.fitting.assess import assess, read_task
from liplearn.fitting.assessment import Assessment
from liplearn.fitting.bounds import bounding_model
from liplearn.fitting.prediction import predict, read_queries, refit, remarks
from liplearn.fitting.summary import as_text, summarise
from liplearn.fitting.task import FitTask

PLOT_SUFFIXES = ".png", ".pdf", ".svg"


def fit(arguments: Namespace, draw: Callable[[Assessment, FitTask, Path], None]) -> None:
    """Raises ValueError for bad input, before the fit wherever that can be known."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that the locale lacks
    task = _task(arguments)
    if arguments.output and not arguments.predict:
        raise ValueError("--output needs --predict, which names the rows to predict for.")
    output = arguments.predict and (arguments.output or Path("predictions.csv"))
    if arguments.plot and arguments.plot.suffix.lower() not in PLOT_SUFFIXES:
        raise ValueError(f"--plot needs a name that ends in one of {', '.join(PLOT_SUFFIXES)}.")
    outputs = [output, arguments.save, arguments.plot]
    _check_outputs(outputs, [task.file, arguments.predict], arguments.force)

    with tqdm(bar_format="{desc} [{elapsed}]", leave=False, disable=None) as progress:

        def announce(stage: str) -> None:
            if progress.disable:
                print(f"{stage} ...", file=sys.stderr)
            progress.set_description_str(stage)

        announce("reading")
        table = read_task(task)
        queries = arguments.predict and read_queries(arguments.predict, table, task)
        assessment = assess(table, task, arguments.seed, lambda name: announce(f"fitting: {name}"))
        model = None
        if output or arguments.save:
            announce("fitting to all rows")
            model = refit(assessment)

    summary = summarise(assessment, task)
    print(json.dumps(summary, indent=2) if arguments.json else as_text(summary))
    predictions = predict(model, queries, assessment, task) if output else None
    if predictions is not None:
        with replacing(output) as partial:
            predictions.to_csv(partial, index=False, compression=None)
        for note in queries.notes:
            print(f"{arguments.predict}: {note}", file=sys.stderr)
        print(f"Wrote {len(predictions):,} predictions to {output}.", file=sys.stderr)
    if arguments.save:
        _save(model, arguments.save, table, task)
        print(f"Saved the model to {arguments.save}.", file=sys.stderr)
    if arguments.plot:
        draw(assessment, task, arguments.plot)
        print(f"Wrote the figure to {arguments.plot}.", file=sys.stderr)
    for remark in remarks(model, predictions):
        print(remark, file=sys.stderr)


def _save(model: Any, path: Path, table: Table, task: FitTask) -> None:
    if path.suffix.lower() != ".nc":
        with replacing(path) as partial:
            partial.write_bytes(pickle.dumps(model))
    elif task.lipschitz is None:
        save(model, path)
    else:
        save(TunedWithBounds.from_fitted(model, bounding_model(table, task, slice(None))), path)


def _task(arguments: Namespace) -> FitTask:
    if not 0 <= arguments.seed < 2**32:
        raise ValueError(f"--seed must be from 0 to {2**32 - 1}.")
    given = {name: value for name, value in vars(arguments).items() if name in FitTask.model_fields}
    try:
        return FitTask.model_validate(given, context={"is_drawn": arguments.plot})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        option = f"--{error['loc'][0]}: ".replace("_", "-") if error["loc"] else ""
        raise ValueError(f"{option}{error['msg'].removeprefix('Value error, ')}.") from None


def _check_outputs(outputs: list[Path | None], inputs: list[Path | None], force: bool) -> None:
    paths = [path for path in outputs if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise ValueError("the predictions, the model and the figure cannot share a file.")
    for path in paths:
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise ValueError(f"{path}: its folder does not exist, or cannot be written to.")
        if not path.exists():
            continue
        if any(source and source.exists() and path.samefile(source) for source in inputs):
            raise ValueError(f"{path} is an input, and is never replaced. Choose another name.")
        if not path.is_file():
            raise ValueError(f"{path} is not a regular file. Choose another name.")
        if not force:
            raise ValueError(f"{path} exists. Choose another name, or replace it with --force.")
