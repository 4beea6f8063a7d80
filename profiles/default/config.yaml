# Snakemake applies this to every run of this workflow.
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy
