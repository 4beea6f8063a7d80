rule measure:
    output:
        plan.results / "benchmarks" / "{suite}.csv",
    log:
        plan.logs / "benchmarks" / "{suite}.log",
    localrule: True
    threads: lambda wildcards: workflow.cores  # so that nothing else runs beside a timing
    resources:
        **memory(2000),
    params:
        stage="benchmark",
        task=lambda wildcards: plan.benchmark(wildcards.suite),
    shell:
        "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 " + STAGE


rule benchmarks:
    input:
        [plan.results / "benchmarks" / f"{suite}.csv" for suite in plan.config.benchmarks.suites],
