import math

from liplearn.pipeline.locations import REPORT_SOURCE
from liplearn.pipeline.plan import OVERVIEW
from liplearn.studies import STUDIES

# Not `script:`, which cannot start a Python whose path has a space in it.
PYTHON = sys.executable
STAGE = (
    "{PYTHON:q} -P -m liplearn.pipeline {params.stage} {params.task:q} "
    "--inputs {input:q} --outputs {output:q} > {log:q} 2>&1"
)


wildcard_constraints:
    study="|".join(STUDIES),
    figure="|".join(plan.study_of),
    name="[^/]+",
    first=r"\d+",
    stop=r"\d+",


def findings(*studies):
    return [plan.results / "findings" / f"{study}.json" for study in studies]


def batch_cost(wildcards):
    return plan.cost(wildcards.study, wildcards.name, wildcards.first, wildcards.stop)


def batch_megabytes(wildcards, attempt):
    return math.ceil(batch_cost(wildcards).megabytes * attempt)


def batch_minutes(wildcards, attempt):
    """Generous, since a cluster's cores may be slower than those that the costs were fitted on."""
    return math.ceil((5 + 3 * batch_cost(wildcards).seconds / 60) * attempt)


def figure_outputs(name, **placement):
    """The PNG also goes into `snakemake --report`."""
    caption = str(REPORT_SOURCE / "captions" / f"{name}.rst")
    return [
        path if path.suffix != ".png" else report(str(path), caption=caption, **placement)
        for path in plan.figure_files(name)
    ]
