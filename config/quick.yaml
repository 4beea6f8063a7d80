# Every study in miniature: a check that the workflow runs, not a test of the theorems.
output: runs/quick
smoke_test: true

rates:
  replicates: 8
  max_n: 1e6
  include: [d1-alpha1-eta1, d1-alpha1-eta4, d1-alpha0.5-eta1, d2-alpha1-eta1, d1-rough, d1-half-L]

online:
  replicates: 8
  steps: 1e4
  include: [random, cliff, two-outputs, two-outputs-quarter-L]

control:
  replicates: 8
  steps: 2000
  include: [pendulum, pendulum-horizontal, contraction-random, pendulum-unstable]

measurements:
  replicates: 4
