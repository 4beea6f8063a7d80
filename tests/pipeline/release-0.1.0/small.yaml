# Release 0.1.0 made the results beside this file from it. Never write them anew.
consistency: {replicates: 4, max_n: 1000, include: [noise-uniform, control-hole]}
rates: {replicates: 4, max_n: 1000, include: [d1-alpha1-eta1, d1-rough]}
comparison:
  replicates: 4
  max_n: 1000
  include: ["interpolation-eta[14]", "nadaraya_watson-eta[14]"]
lacki: {replicates: 4, max_n: 1000, include: [sine]}
online: {replicates: 4, steps: 1000, include: [cliff]}
control: {replicates: 4, steps: 1000, include: [contraction-offset]}
universality:
  replicates: 4
  max_size: 1024
  steps: 20
  include: [sticky-mixing]
  cases:
    short: {process: step, loss: squared, forecasters: [paper, oracle, linear]}
