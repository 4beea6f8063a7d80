# The publication-scale run, for a cluster. See docs/clusters.md.
output: runs/large
job_seconds: 1200

consistency:
  replicates: 400

comparison:
  replicates: 200

lacki:
  replicates: 200

rates:
  replicates: 400
  max_d: 5

online:
  replicates: 100
  steps: 1e6

control:
  replicates: 100
  steps: 1e6

safety:
  replicates: 100
  steps: 5120
  max_n: 3e6

measurements:
  replicates: 20

universality:
  replicates: 24
  max_size: 1048576
  cases:
    step-parts-wide: {process: step, loss: squared, experiment: parts, width: 128, max_size: 262144}
    sparse-wide: {process: sparse, forecasters: [paper], width: 128}
    step-wide: {process: step, loss: squared, forecasters: [paper, power], width: 128}
