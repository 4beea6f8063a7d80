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
        local_mb=batch_megabytes,
        mem_mb=requested_megabytes,
        runtime=requested_minutes,
    params:
        stage="simulate",
        task=lambda wildcards: plan.simulate(**wildcards),
    shell:
        STAGE
