rule regress:
    input:
        results=plan.stored("{study}"),
        fingerprint=fingerprint_of(
            "regress",
            code=lambda wildcards: [f"liplearn.studies.{wildcards.study}.claims"],
            files=lambda wildcards: redrawn(wildcards.study),
        ),
    output:
        findings=plan.findings("{study}"),
    log:
        plan.logs / "regress" / "{study}.log",
    localrule: True
    threads: 1
    resources:
        **memory(400),
    params:
        stage=[*STAGE, "regress"],
        margins=plan.config.verdicts.model_dump_json(),
    shell:
        "{params.stage:q} --study {wildcards.study} --results {input.results:q} "
        "--margins {params.margins:q} --findings {output.findings:q} 2> {log:q}"


rule collect:
    input:
        findings=plan.findings(*plan.studies),
        fingerprint=fingerprint_of("collect"),
    output:
        claims=plan.results / "claims.csv",
    log:
        plan.logs / "collect.log",
    localrule: True
    threads: 1
    resources:
        **memory(200),
    params:
        stage=[*STAGE, "collect"],
        studies=plan.studies,
    shell:
        "{params.stage:q} --findings {input.findings:q} --claims {output.claims:q} 2> {log:q}"
