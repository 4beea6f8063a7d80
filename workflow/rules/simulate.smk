BATCH = "{study}/{name}/{version}/{first}-{stop}"


rule simulate:
    output:
        plan.results / "batches" / f"{BATCH}.nc",
    log:
        plan.logs / "simulate" / f"{BATCH}.log",
    benchmark:
        plan.logs / "simulate" / f"{BATCH}.tsv"
    threads: 1
    resources:
        mem_mb=batch_megabytes,
        runtime=batch_minutes,
    params:
        stage="simulate",
        task=lambda wildcards: plan.simulate(**wildcards),
    shell:
        STAGE
