# Tests the theorems of two papers on Lipschitz learning. See README.md.

import sys
from pathlib import Path

from liplearn.errors import exit_on_user_error
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.locations import DEFAULT_CONFIG
from liplearn.pipeline.plan import OVERVIEW, Plan

with exit_on_user_error():
    for file in [DEFAULT_CONFIG, *workflow.configfiles]:
        read_config_file(file)


configfile: DEFAULT_CONFIG


with exit_on_user_error():
    plan = Plan(config)


report: "reports/source/captions/workflow.rst"


# Snakemake makes a deleted file again only if it is asked for.
rule all:
    input:
        plan.reports / "report.pdf",
        plan.results / "claims.csv",
        [plan.products(study) for study in plan.studies],
        plan.figure_files(OVERVIEW),


include: "workflow/rules/common.smk"


if not plan.config.redraw:

    include: "workflow/rules/simulate.smk"
    include: "workflow/rules/aggregate.smk"


include: "workflow/rules/regress.smk"
include: "workflow/rules/plot.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/benchmarks.smk"
include: "workflow/rules/publish.smk"
include: "workflow/rules/targets.smk"
