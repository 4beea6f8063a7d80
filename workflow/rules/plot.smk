rule plot:
    input:
        results=lambda wildcards: plan.stored(study_of(wildcards)),
        findings=lambda wildcards: plan.findings(study_of(wildcards)),
        fingerprint=fingerprint_of(
            "plot",
            code=lambda wildcards: [drawing_function(wildcards)],
            files=lambda wildcards: plan.config.figures.files() + redrawn(study_of(wildcards)),
        ),
    output:
        drawings=drawings("{figure}", category=study_of),
        table=plan.table("{figure}"),
    log:
        plan.logs / "plot" / "{figure}.log",
    localrule: True
    threads: 1
    resources:
        **memory(500),
    params:
        stage=[*STAGE, "plot"],
        function=drawing_function,
        style=plan.config.figures.model_dump_json(),
        caption=lambda wildcards: caption(wildcards.figure),
    shell:
        "{params.stage:q} --function {params.function} --results {input.results:q} "
        "--findings {input.findings:q} --style {params.style:q} --drawings {output.drawings:q} "
        "--table {output.table:q} 2> {log:q}"


use rule plot as plot_overview with:
    input:
        results=[],
        findings=plan.findings(*plan.studies),
        fingerprint=fingerprint_of(
            "plot_overview", code=["liplearn.studies.overview"], files=plan.config.figures.files()
        ),
    output:
        drawings=drawings(OVERVIEW, category=OVERVIEW),
        table=plan.table(OVERVIEW),
    log:
        plan.logs / "plot" / f"{OVERVIEW}.log",
    localrule: True  # it is not inherited
    params:
        function="liplearn.studies.overview:overview",
        studies=plan.studies,
        caption=caption(OVERVIEW),
