# The default run. README.md in this folder lists every key.
seed: 0
output: .
