rule aggregate:
    input:
        lambda wildcards: [path for case in plan.batches(wildcards.study).values() for path in case],
    output:
        plan.results / "{study}.nc",
    log:
        plan.logs / "aggregate" / "{study}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=500,
    params:
        stage="aggregate",
        task=lambda wildcards: plan.aggregate(wildcards.study),
    shell:
        STAGE
