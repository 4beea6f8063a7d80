import json
import math
import sys
from functools import cache
from pathlib import Path

from liplearn.pipeline.fingerprints import fingerprint
from liplearn.pipeline.locations import REPORT_SOURCE
from liplearn.pipeline.plan import OVERVIEW
from liplearn.studies import STUDIES, figure_names

# Not `script:`, which cannot start a Python whose path has a space in it.
STAGE = [sys.executable, "-P", "-m", "liplearn.pipeline"]
CLUSTER_OVERHEAD_MB = 400  # a submitted job runs inside up to two more Snakemake processes


wildcard_constraints:
    study="|".join(STUDIES),
    figure="|".join(plan.study_of),
    fingerprint="[0-9a-f]+",
    first=r"\d+",
    stop=r"\d+",


# A limit on these holds for each submitted job, and not for their sum, which would throttle a
# cluster. local_mb is a job's share of the memory budget in profiles/default.
resource_scopes:
    local_mb="local",
    runtime="local",


def fingerprint_of(rule_name, code=(), files=()):
    """An input that makes a job run, unless its outputs were made under its present fingerprint.

    That covers the rule's parameters, its stage, this other code, and these files, which no job
    makes. The input is an empty file of that name, and newer than any output. So Snakemake spares
    the job only if it has this very file on record.
    """

    def marker(wildcards):
        def value(given):
            return given(wildcards) if callable(given) else given

        params = {key: value(given) for key, given in getattr(rules, rule_name).params.items()}
        stage = f"liplearn.pipeline.stages.{params.pop('stage')[-1]}"
        return touched(fingerprint(params, [stage, *value(code)], value(files)))

    return marker


@cache
def touched(name):
    """In a folder of its own, since Snakemake lists a folder once and misses later files."""
    path = Path(".snakemake", "fingerprints", name, "current")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return path


def redrawn(study):
    """No job makes these results, and a new copy may keep an old time stamp."""
    return [plan.stored(study)] if plan.config.redraw and study in plan.studies else []


def memory(megabytes):
    return {"mem_mb": megabytes, "local_mb": megabytes}


def batch_megabytes(wildcards):
    return math.ceil(plan.cost(**wildcards).megabytes)


def requested_megabytes(wildcards, attempt):
    return (batch_megabytes(wildcards) + CLUSTER_OVERHEAD_MB) * attempt


def requested_minutes(wildcards, attempt):
    """Generous, since a cluster's cores may be slower than those that the costs were fitted on."""
    return math.ceil(5 + 3 * plan.cost(**wildcards).seconds / 60) * attempt


def simulated_settings(wildcards):
    return json.dumps(plan.case(wildcards.study, wildcards.fingerprint).simulated_settings())


def settings_by_case(wildcards):
    cases = plan.cases(wildcards.study).items()
    return json.dumps({name: case.model_dump(mode="json") for name, case in cases})


def study_of(wildcards):
    return plan.study_of[wildcards.figure]


def drawing_function(wildcards):
    return f"liplearn.studies.{study_of(wildcards)}.figures:{wildcards.figure}"


def drawings(figure, **placement):
    """The PNG also goes into `snakemake --report`."""
    pdf, png, *others = plan.drawings(figure)
    return [pdf, report(str(png), caption="../caption.rst", **placement), *others]


def caption(figure):
    """A parameter of the figure's job, since the path of a caption cannot hold a wildcard."""
    text = (REPORT_SOURCE / "captions" / f"{figure}.rst").read_text(encoding="utf-8")
    return " ".join(text.split())


def default_findings(wildcards):
    if not plan.is_default():
        raise WorkflowError("publish takes the default run. Leave out --configfile and --config.")
    return plan.findings(*plan.studies)
