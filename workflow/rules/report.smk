rule report:
    input:
        findings=plan.findings(*plan.studies),
        figures=[plan.drawings(figure)[0] for figure in plan.figures()],
        fingerprint=fingerprint_of("report", files=sorted(REPORT_SOURCE.rglob("*.*"))),
    output:
        report=plan.reports / "report.pdf",
    log:
        plan.logs / "report.log",
    localrule: True
    threads: 1
    resources:
        **memory(400),
    params:
        stage=[*STAGE, "report"],
        studies=plan.studies,
    shell:
        "{params.stage:q} --findings {input.findings:q} --figures {input.figures:q} "
        "--report {output.report:q} 2> {log:q}"
