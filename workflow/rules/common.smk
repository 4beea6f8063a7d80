import math
from functools import cache

from liplearn.pipeline.locations import REPORT_SOURCE
from liplearn.studies import STUDIES

# Not `script:`, which cannot start a Python whose path has a space in it.
PYTHON = sys.executable
STAGE = (
    "{PYTHON:q} -P -m liplearn.pipeline {params.stage} {params.task:q} "
    "--inputs {input:q} --outputs {output:q} 2> {log:q}"
)
CLUSTER_OVERHEAD_MB = 400  # a submitted job runs inside up to two more Snakemake processes


wildcard_constraints:
    study="|".join(STUDIES),
    figure="|".join(plan.study_of),
    name="[^/]+",
    first=r"\d+",
    stop=r"\d+",


# A limit on these holds for each submitted job, and not for their sum, which would throttle a
# cluster. local_mb is a job's share of the memory budget in profiles/default.
resource_scopes:
    local_mb="local",
    runtime="local",


def findings(*studies):
    return [plan.results / "findings" / f"{study}.json" for study in studies]


@cache
def run_start(*_):
    """An empty input that is newer than any result, so that a result with no record is remade.

    Without its records in .snakemake, Snakemake takes a file for current whatever the config says.
    With them, it sees that this input's content is the same, and goes by the task.
    """
    marker = Path(".snakemake", "run-start")
    marker.touch()
    return marker


def memory(megabytes):
    return {"mem_mb": megabytes, "local_mb": megabytes}


def batch_cost(wildcards):
    return plan.cost(wildcards.study, wildcards.name, wildcards.first, wildcards.stop)


def batch_megabytes(wildcards):
    return math.ceil(batch_cost(wildcards).megabytes)


def requested_megabytes(wildcards, attempt):
    return (batch_megabytes(wildcards) + CLUSTER_OVERHEAD_MB) * attempt


def requested_minutes(wildcards, attempt):
    """Generous, since a cluster's cores may be slower than those that the costs were fitted on."""
    return math.ceil(5 + 3 * batch_cost(wildcards).seconds / 60) * attempt


def figure_outputs(name, **placement):
    """The PNG also goes into `snakemake --report`."""
    return [
        path if path.suffix != ".png" else report(str(path), caption="../caption.rst", **placement)
        for path in plan.figure_files(name)
    ]


def caption(figure):
    """A parameter of the figure's job, since the path of a caption cannot hold a wildcard."""
    text = (REPORT_SOURCE / "captions" / f"{figure}.rst").read_text(encoding="utf-8")
    return " ".join(text.split())
