#import "parts.typ": *

= Method and limits <method>

== Rules

*Slopes and intervals.* A slope is fitted by least squares to the logarithm of the mean error, over
the upper half of the range of $log n$. Intervals are Student's, at 95%, on the jackknife's standard error. It leaves out whole replicates,
because the samples of one replicate are nested. Measured data have no replicates, so blocks of rows
are left out. On synthetic curves with a known slope, these intervals cover 92% to 98% with as few as
four replicates.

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

Anything else is inconclusive, which says nothing against a claim. A rate is _sharp_ if its interval
lies within $r plus.minus #margins.rate$, and a rate in the $L_2$ norm is fitted against
$log(1 \/ n)$. An error below #num(margins.rounding) has vanished. A predicted floor has the margin
#percent(margins.floor), and is inconclusive while the error is still nearing it. A limit law has its
own margins, for the mean ratio over the upper half of $log n$, and one size that clearly misses
contradicts it. A guarantee has no interval: in `safety`, one failed trial contradicts it. No rule reads
a case's role.

*A slope is not enough.* Before it reaches a low floor, an error falls as if it had none. So
convergence is also contradicted by a run that diverges, by bounds that cross or lose the target, by
an $L(n)$ above $L^*$, and by a tracking error that leaves its recursion. Where a formula predicts a
floor and the run is too short to show it, the verdict is at best inconclusive.

== Floors <floors>

With bounded noise and dense inputs, the bounds tend to the envelopes of the target's exact values.
Let $D$ be the largest excess $abs(f(a) - f(b)) - L frak(d)(a, b)$ of any pair. No bound is off by
more than $D$. At the higher point of that pair, the upper bound is $D$ too low and the lower bound
is exact.

#ruled-table(
  (1fr, 2.4fr),
  ([Broken], [The sup error tends to]),
  (
    $L < L^*$, [$D \/ 2$ for the prediction, and $D$ for each bound.],
    [A noise bound $macron(e)' != macron(e)$],
    [$abs(macron(e)' - macron(e))$ for each bound. The prediction is as before, so only the bounds
      are judged.],
    [A hole in the design], [The error of the exact envelopes, from the points outside the hole.],
    [LACKI with $lambda > 2 macron(e)$],
    [Half the lesser of $lambda - 2 macron(e)$ and the range of $f$, since $L(n)$ stops where $D$ is
      that surplus, or at 0.],
    [LACKI with $lambda < 2 macron(e)$],
    [$macron(e)$, since $L(n)$ diverges and the prediction becomes the nearest sample.],
  ),
)

== Simulation

*The sup norm.* A grid misses the peaks of the error by more as $n$ grows, which bends a slope. So
the domain is split into cells, each with a rigorous bound on the error, until the largest bound is
within 1% of the largest error found.

*Tail sampling.* If the upper bound is nowhere more than $delta$ above the target, a new sample can
lower it only when its noise is within $delta$ of the least possible. The same holds for the lower
bound at the other end. For the next block of samples, the numbers that fall in these two tails are
drawn from their multinomial law, and then only those samples are drawn. The envelopes have exactly
the law of a plain simulation. $delta$ is measured again whenever $n$ has grown fourfold, and at
each recorded size. The method needs independent inputs, a fixed $L$, and bounded noise with
no atom at its bound.

#include "changes.typ"

== Limits

The theorems are about limits and suprema over classes of functions, and a run sees
finitely many sizes and a few functions. "Contradicted" therefore means that the simulated range
disagrees, and not that a theorem is false. The intervals are not adjusted for the number of
claims, and they measure the noise of the simulation, not the distance to the asymptote. Cases that
differ only in the learner or the target share their random numbers, so their verdicts are not
independent. Only the pendulum, which is Figure 4 of the interpolation paper, is a reproduction. All other experiments are this
project's own design.
