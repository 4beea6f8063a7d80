# The default run. README.md in this folder lists every key.
seed: 0
output: .

# Your own files join the sunspot series, or replace it with `include: []`. See docs/own-data.md.
# measurements:
#   cases:
#     my-table: {file: plant.xlsx, target: power}
#     my-series: {file: rig.csv, target: level, inputs: [pump], lags: [2, 4]}
