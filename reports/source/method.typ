#import "parts.typ": *

= Method and limits <method>

*Slopes and intervals.* A slope is fitted by least squares to the logarithm of the mean error, over
the upper half of the range of $log n$. Intervals are 95% percentile bootstrap intervals that
resample whole replicates, because the samples of one replicate are nested. Measured data
have no replicates, so their intervals resample blocks of rows.

#ruled-table(
  (auto, auto, 1fr, 1fr),
  ([Rule], [Fitted against], [Supported if the interval lies], [Contradicted if it lies]),
  (
    [rate $r$], $log(log n \/ n)$, [above $r - #margins.rate$], [below $r - #margins.rate$],
    [vanishes], $log(1 \/ n)$, [above #margins.decay], [below #margins.decay],
    [equals $v$], [], [within #percent(margins.equality) of $v$], [wholly outside that margin],
    [at most $b$], [], [below $b$], [above $b$],
  ),
)

Anything else is inconclusive. A rate is _sharp_ if its interval lies within
$r plus.minus #margins.rate$. An error below #num(margins.rounding) has vanished. A run that
diverges, or bounds that cross, contradict convergence. The margins are the same for all cases.

*The sup norm.* A grid misses the peaks of the error by more as $n$ grows, which bends a slope. So
the domain is split into cells, each with a rigorous bound on the error, until the largest bound is
within 1% of the largest error found.

*Tail sampling.* If the upper bound is within $delta$ of the target everywhere, a new sample can
lower it only when its noise is within $delta$ of the least possible. The same holds for the lower
bound at the other end. For the next block of samples, the numbers that fall in these two tails are
drawn from their multinomial law, and then only those samples are drawn. The envelopes have exactly
the law of a plain simulation. $delta$ is measured again whenever $n$ has grown fourfold, and at
each recorded size. The method needs independent inputs, a fixed $L >= L^*$, and bounded noise with
no atom at its bound.

*Limits.* The theorems are about limits and suprema over classes of functions, and a run sees
finitely many sizes and a few functions. "Contradicted" therefore means that the simulated range
disagrees, and not that a theorem is false. The intervals are not adjusted for the number of
claims, and they measure the noise of the simulation, not the distance to the asymptote. Cases that
differ only in the learner or the target share their random numbers, so their verdicts are not
independent. Only the pendulum, which is Figure 4 of the interpolation paper, is a reproduction. All other experiments are this
project's own design.
