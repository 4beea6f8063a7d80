# Tests the theorems of two papers on Lipschitz learning. See README.md and docs/architecture.md.

from liplearn.errors import exit_on_user_error
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.copies import keep_copies, refuse_other_settings
from liplearn.pipeline.locations import DEFAULT_CONFIG
from liplearn.pipeline.plan import Plan

with exit_on_user_error():
    for file in [DEFAULT_CONFIG, *workflow.configfiles]:
        read_config_file(file)


configfile: DEFAULT_CONFIG


with exit_on_user_error():
    plan = Plan(config)
    refuse_other_settings(plan)


report: "reports/source/captions/workflow.rst"


onstart:
    keep_copies(plan)


# Snakemake makes a deleted file again only if it is asked for.
rule all:
    input:
        report=plan.reports / "report.pdf",
        claims=plan.results / "claims.csv",
        results=[plan.stored(study) for study in plan.studies],
        figures=plan.figure_files(*plan.figures()),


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
