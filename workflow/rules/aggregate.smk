rule aggregate:
    input:
        lambda wildcards: plan.batch_files(wildcards.study),
        run_start,
    output:
        plan.results / "{study}.nc",
    log:
        plan.logs / "aggregate" / "{study}.log",
    localrule: True
    threads: 1
    resources:
        **memory(500),
    params:
        stage="aggregate",
        task=lambda wildcards: plan.aggregate(wildcards.study),
    shell:
        STAGE
