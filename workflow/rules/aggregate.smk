rule aggregate:
    input:
        batches=lambda wildcards: plan.batches(wildcards.study),
        fingerprint=fingerprint_of(
            "aggregate",
            code=lambda wildcards: [f"liplearn.studies.{wildcards.study}.settings:Case"],
        ),
    output:
        results=plan.stored("{study}"),
        checksum=plan.checksum("{study}"),
    log:
        plan.logs / "aggregate" / "{study}.log",
    localrule: True
    threads: 1
    resources:
        **memory(500),
    params:
        stage=[*STAGE, "aggregate"],
        cases=settings_by_case,
        fingerprints=lambda wildcards: list(plan.fingerprints(wildcards.study).values()),
        seed=plan.config.seed,
        smoke_test=int(plan.config.smoke_test),
    shell:
        "{params.stage:q} --study {wildcards.study} --batches {input.batches:q} "
        "--cases {params.cases:q} --fingerprints {params.fingerprints} --seed {params.seed} "
        "--smoke-test {params.smoke_test} --results {output.results:q} "
        "--checksum {output.checksum:q} 2> {log:q}"
