# Its files are committed. As outputs, Snakemake would delete them before the job or after an error.
rule publish:
    input:
        findings=default_findings,
        overview=plan.drawings(OVERVIEW)[1],
    log:
        plan.logs / "publish.log",
    localrule: True
    threads: 1
    resources:
        **memory(200),
    params:
        stage=[*STAGE, "publish"],
    shell:
        "{params.stage:q} --findings {input.findings:q} --overview {input.overview:q} "
        "--reference reports/reference.csv --figure docs/figures/overview.png --readme README.md "
        "2> {log:q}"
