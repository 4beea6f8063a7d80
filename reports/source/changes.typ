#import "parts.typ": *

== What was changed after its results were seen

A choice that is made after the results can flatter them, so each one is listed here, for the
built-in cases. No seed was chosen for its verdicts.

#ruled-table(
  (auto, 1fr, 1.5fr),
  ([Study], [Change], [Reason]),
  (
    [All],
    [Crossed bounds and predicted floors join the slopes, and the intervals are no longer a
      percentile bootstrap's.],
    [Slopes alone supported cases with $L < L^*$. The bootstrap covered 84% with six replicates.],
    `consistency`,
    [`control-laplace` has 192 replicates.],
    [It was inconclusive with 48.],
    `comparison`,
    [The cases have 48 replicates, and the default run has one of the three smoothers.],
    [With 24, the crossover and one slope were often inconclusive. The other two smoothers agreed,
      and made way for the replicates. The Gaussian process settled nothing.],
    `online`,
    [`two-outputs-quarter-L` is a second control beside `two-outputs-half-L`.],
    [The slope alone passed $L^* \/ 2$.],
    `online`,
    [A floor is inconclusive while the error is still rising to it, and `half-lambda` was added.],
    [The floor of `0.9lambda` came out contradicted, at 0.20 against 0.25, and still rising.],
    `control`,
    [Definition 10 is also measured on a grid twice as fine.],
    [On 8 × 8 cells it passed a state with blurred edges.],
    `measurements`,
    [The rule that chooses a dynamic model, and the search for the scales.],
    [Both were developed on public files, whose scores are therefore optimistic.],
  ),
)
