rule regress:
    input:
        plan.results / "{study}.nc",
        run_start,
    output:
        findings("{study}"),
    log:
        plan.logs / "regress" / "{study}.log",
    localrule: True
    threads: 1
    resources:
        **memory(400),
    params:
        stage="regress",
        task=lambda wildcards: plan.regress(wildcards.study),
    shell:
        STAGE


rule collect:
    input:
        findings(*plan.studies),
    output:
        plan.results / "claims.csv",
    log:
        plan.logs / "collect.log",
    localrule: True
    threads: 1
    resources:
        **memory(200),
    params:
        stage="collect",
        task=lambda wildcards: plan.collect(),
    shell:
        STAGE
