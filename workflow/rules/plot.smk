rule plot:
    input:
        lambda wildcards: plan.results / f"{plan.study_of[wildcards.figure]}.nc",
        lambda wildcards: findings(plan.study_of[wildcards.figure]),
    output:
        figure_outputs("{figure}", category=lambda wildcards: plan.study_of[wildcards.figure]),
    log:
        plan.logs / "plot" / "{figure}.log",
    localrule: True
    threads: 1
    resources:
        **memory(500),
    params:
        stage="plot",
        task=lambda wildcards: plan.plot(wildcards.figure),
        caption=lambda wildcards: caption(wildcards.figure),
    shell:
        STAGE


use rule plot as plot_overview with:
    input:
        findings(*plan.studies),
    output:
        figure_outputs(OVERVIEW, category=OVERVIEW),
    log:
        plan.logs / "plot" / f"{OVERVIEW}.log",
    params:
        stage="plot",
        task=lambda wildcards: plan.plot(OVERVIEW),
        caption=caption(OVERVIEW),


# `use rule` does not pass `localrule` on.
localrules:
    plot_overview,
