# Submits each simulation to Slurm. See docs/clusters.md for the account and the partition.
executor: slurm
jobs: 200
local-cores: 2  # for the light rules, on the login node
retries: 2  # each with more memory and time
keep-going: true
latency-wait: 60  # a shared file system may be slow to show a new file
