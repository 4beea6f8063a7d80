"""What a config will cost: its cases' estimates, corrected by the jobs of a finished run."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from snakemake.utils import update_config

from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.locations import DEFAULT_CONFIG
from liplearn.pipeline.plan import Plan
from liplearn.studies.cases import Cost


def cost_table(config: Path, measured: Path) -> pd.DataFrame:
    """A row a study, and their total. A ratio is measured over estimated, and NaN without jobs."""
    planned, finished = _plan(config), _plan(measured)
    table = pd.DataFrame([_study_cost(study, planned, finished) for study in planned.studies])
    table["core-hours"] = table["estimated core-hours"] * table["time ratio"]
    sums = ["jobs", "estimated core-hours", "measured jobs", "core-hours"]
    total = {name: table[name].sum(skipna=False) for name in sums}
    total |= {name: table[name].max() for name in ["longest (min)", "largest (MB)"]}
    return pd.concat([table, pd.DataFrame([{"study": "total", **total}])])


def _plan(file: Path) -> Plan:
    """As with `--configfile`."""
    values = read_config_file(DEFAULT_CONFIG)
    update_config(values, read_config_file(file))
    return Plan(values)


def _study_cost(study: str, planned: Plan, finished: Plan) -> dict[str, object]:
    costs = [_cost(planned, study, batch) for batch in planned.batches(study)]
    jobs = pd.DataFrame(_measured(finished, study), columns=["s", "max_rss", *Cost._fields])
    return {
        "study": study,
        "jobs": len(costs),
        "longest (min)": max(cost.seconds for cost in costs) / 60,
        "largest (MB)": round(max(cost.megabytes for cost in costs)),
        "estimated core-hours": sum(cost.seconds for cost in costs) / 3600,
        "measured jobs": len(jobs),
        "memory ratio": (jobs["max_rss"] / jobs["megabytes"]).max(),
        "time ratio": jobs["s"].mean() / jobs["seconds"].mean(),
    }


def _cost(plan: Plan, study: str, batch: Path) -> Cost:
    return plan.cost(study, batch.parent.name, *batch.stem.split("-"))


def _measured(plan: Plan, study: str) -> Iterator[tuple[float, ...]]:
    """Each finished job's CPU seconds and peak megabytes, then their estimates.

    The seconds are the last word of its log. A benchmark file has the time on the clock, which
    grows with the machine's load, and a CPU time that may be half a minute out of date.
    """
    for path in plan.batches(study):
        cost = _cost(plan, study, path)
        name = path.relative_to(plan.results / "batches").with_suffix(".tsv")
        if path.is_file() and (benchmark := plan.logs / "simulate" / name).is_file():
            seconds = float(benchmark.with_suffix(".log").read_bytes().split()[-1])
            yield seconds, pd.read_csv(benchmark, sep="\t", na_values="-")["max_rss"][0], *cost
