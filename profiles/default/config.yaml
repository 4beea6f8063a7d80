# Snakemake applies this to every run of this workflow.
rerun-triggers: mtime  # parameters and code count through the fingerprints: see common.smk
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy

# The memory that jobs on this machine may use together. A larger job runs alone. It is not called
# mem_mb, since a limit on that would also cap what a job asks of a cluster.
resources:
  local_mb: 7000
