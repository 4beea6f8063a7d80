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
    `rates`,
    [On a plane with $alpha < 1$, the law keeps the slope's term. One such plane with $d = 3$ joined
      the default run.],
    [Without the term, its error at a point was 6% below the law, and contradicted it.],
    `rates`,
    [The cases with the largest $n$ have 16 replicates, and no longer 48.],
    [They took most of the time, and their intervals were far narrower than the margins.],
    `comparison`,
    [The cases have 48 replicates, and the default run has one of the three smoothers.],
    [With 24, the crossover and one slope were often inconclusive. The other two smoothers agreed,
      and made way for the replicates. The Gaussian process settled nothing.],
    `online`,
    [`two-outputs-quarter-L` is a second control beside `two-outputs-half-L`.],
    [The slope alone passed $L^* \/ 2$.],
    `online`,
    [A floor is inconclusive while the error is still rising to it, and `half-lambda` was added.],
    [The floor of `0.9lambda` came out contradicted, while it was below its level and still rising.],
    `control`,
    [Definition 10 is also measured on a grid twice as fine.],
    [On 8 × 8 cells it passed a state with blurred edges.],
    [`online`, `control`],
    [Many cases run fewer steps or trials than in the first design.],
    [They made way for the near misses, the tent maps and `rotors`.],
    `safety`,
    [`slopes-100pc` was added, and an unguarded step withholds support.],
    [The other tests hardly ever lacked a feasible plan, so they did not try the fallback.],
    `safety`,
    [The row of the controller without bounds measures its largest angle.],
    [It passes the limit by little, which a count would hide. Other limits, references and planners
      were tried for it, and the first design was kept.],
    `universality`,
    [The schedule starts below $L^*$, and the class's best function joins the slope.],
    [Growth was never needed, and the slope alone supported a frozen $L = 0.72 L^*$.],
    `universality`,
    [A prequential row needs the support of its population row.],
    [It passed a network that had stalled.],
    `universality`,
    [The optimiser, the training steps, the sizes and the replicates were set in trial runs.],
    [The optimiser was tuned on `step` and a square wave, so its figures there are optimistic.],
    `measurements`,
    [The rule that chooses a dynamic model, and the search for the scales.],
    [Both were developed on public files, whose scores are therefore optimistic.],
  ),
)
