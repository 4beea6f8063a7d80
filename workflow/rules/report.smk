rule report:
    input:
        findings(*plan.studies),
        plan.figure_files(OVERVIEW),
        plan.figures(*plan.studies),
    output:
        plan.reports / "report.pdf",
    log:
        plan.logs / "report.log",
    localrule: True
    threads: 1
    resources:
        **memory(400),
    params:
        stage="report",
        task=lambda wildcards: plan.report(),
    shell:
        STAGE
