rule measure:
    input:
        fingerprint=fingerprint_of(
            "measure", code=lambda wildcards: [f"liplearn.benchmarks.{wildcards.suite}"]
        ),
    output:
        table=plan.results / "benchmarks" / "{suite}.csv",
    log:
        plan.logs / "benchmarks" / "{suite}.log",
    localrule: True
    threads: lambda wildcards: workflow.cores  # so that nothing else runs beside a timing
    resources:
        **memory(2000),
    params:
        stage=[*STAGE, "benchmark"],
        settings=plan.config.benchmarks.model_dump_json(exclude={"suites"}),
    shell:
        "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 {params.stage:q} "
        "--suite {wildcards.suite} --settings {params.settings:q} --table {output.table:q} "
        "2> {log:q}"


rule benchmarks:
    input:
        [plan.results / "benchmarks" / f"{suite}.csv" for suite in plan.config.benchmarks.suites],
