BATCH = "{study}/{fingerprint}/{first}-{stop}"


# A batch has its fingerprint in its path, so that batches of other settings are kept for later.
rule simulate:
    output:
        batch=plan.results / "batches" / f"{BATCH}.nc",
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
        stage=[*STAGE, "simulate"],
        case=lambda wildcards: plan.case_name(wildcards.study, wildcards.fingerprint),
        settings=simulated_settings,
        seed=plan.config.seed,
    message:
        "Simulating {wildcards.study} {params.case} into {output.batch}"
    shell:
        "{params.stage:q} --study {wildcards.study} --settings {params.settings:q} "
        "--seed {params.seed} --first {wildcards.first} --stop {wildcards.stop} "
        "--fingerprint {wildcards.fingerprint} --batch {output.batch:q} 2> {log:q}"
