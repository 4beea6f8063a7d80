# The publication-scale run, for a cluster. See docs/clusters.md.
output: runs/large
job_seconds: 1200

rates:
  replicates: 400
  max_d: 5

measurements:
  replicates: 20
