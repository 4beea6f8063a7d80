def of_the_default_run(wildcards):
    if not plan.is_default():
        raise WorkflowError("publish takes the default run. Leave out --configfile and --config.")
    return [plan.reports / "figures" / f"{OVERVIEW}.png", *findings(*plan.studies)]


# Its files are committed. As outputs, Snakemake would delete them before the job or after an error.
rule publish:
    input:
        of_the_default_run,
    log:
        plan.logs / "publish.log",
    localrule: True
    threads: 1
    resources:
        **memory(200),
    params:
        stage="publish",
        task=lambda wildcards: "{}",
        files=["reports/reference.csv", "docs/figures/overview.png", "README.md"],
    shell:
        STAGE.replace("{output:q}", "{params.files:q}")
