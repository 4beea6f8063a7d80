# Every study in miniature: a check that the workflow runs, not a test of the theorems.
output: runs/quick
smoke_test: true

consistency:
  replicates: 8
  max_n: 1e4
  include: [design-grids-d1, noise-uniform, metric-p2, control-hole]

comparison:
  replicates: 8
  max_n: 1e5
  include: ["interpolation-eta[14]", "nadaraya_watson-eta[14]", "clipped-eta[14]", half-L]

lacki:
  replicates: 8
  max_n: 3e4
  include: [sine, wide]

rates:
  replicates: 8
  max_n: 1e6
  include:
    [d1-alpha1-eta1, d1-alpha1-eta4, d1-alpha0.5-eta1, d2-alpha1-eta1, d1-rough, d1-half-L,
     flat-d1-alpha1-eta1]

online:
  replicates: 8
  steps: 1e4
  include: [random, cliff, two-outputs, two-outputs-quarter-L, tent]

control:
  replicates: 8
  steps: 2000
  include: [pendulum, pendulum-horizontal, rotors, pendulum-unstable]

safety:
  replicates: 4
  steps: 400
  include: [pendulum, narrow-slopes, floor, floor-short-arms]

measurements:
  replicates: 4

universality:
  replicates: 4
  max_size: 2048
  include: [sine-pinball, step-squared, step-power0.5, fading-window1, sticky-mixing]
