#import "../parts.typ": *
#let (facts, ..) = study("rates")

== The errors themselves

The theorem gives an exponent. For a flat or plane target and uniform inputs, the errors have a law
with no constant left to fit. Call the distance from a bound to the target its _gap_. Let the noise
come within $t$ of its bound with probability $c t^eta$, and write
$B(m) = Gamma(eta + 1) Gamma(m + 1) \/ Gamma(eta + m + 1)$.

*At a point.* A sample at the offset $u$, whose noise is $t$ above the least, brings the upper gap
down to $t + h(u)$, where $h(u) = L norm(u)^alpha + nabla f dot u$. The slope must be below $L$, and if
$alpha < 1$ its term fades in the limit. The set $h <= s$ has the volume $W s^(d \/ alpha)$, so one sample brings the gap
under $delta$ with probability $c W B(d \/ alpha) delta^k$, where $k = eta + d \/ alpha$. Among $n$
samples the number that do is Poisson in the limit, and so at an interior point
$ P("gap" > delta) = exp(-n c W B(d \/ alpha) delta^k). $
This is a Weibull law, whose mean falls like $n^(-1 \/ k)$, with no logarithm. That is the rate of
Table 1's rows for the $L_2$ norm. The two gaps come from opposite tails of the noise, so they are
independent. The prediction's error is half their difference, and with equal tails its mean is
$1 - 2^(-1 \/ k)$ times the mean gap. On a plane with $alpha < 1$ the slope fades too slowly to
ignore, so there $W$ is taken at each depth $s$, and the means are integrated numerically.

*Over the whole cube,* for a flat target and $p = oo$. Let
$M_m = n c B(m \/ alpha) delta^eta (delta \/ L)^(m \/ alpha)$. One orthant of a cone of depth $delta$
holds $M_d$ samples on average, and meets $M_(d - 1)$ as it slides by one unit. On a face of
dimension $j$ a cone keeps $2^j$ orthants. A spot where the gap exceeds $delta$ can be counted by its
corner: there the cone is empty, and a sample stops it from sliding in each of $j$ directions. So
there are on average
$ N(delta) = sum_(j = 0)^d binom(d, j) 2^(d - j) (2^(j - 1) M_(d - 1))^j exp(-2^j M_d) $
such spots, and $P("sup gap" <= delta) approx exp(-N(delta))$. Below its peak, where the spots merge,
$N$ is held at that peak. This is a clumping heuristic, and not a proof. For $d = p = 2$ and
$alpha = eta = 1$ the sup gap is the cover time of a Johnson–Mehl tessellation, and the prediction is
instead the limit law of Penrose and Higgs (arXiv:2405.17687). No law is given for the sup error of
the prediction.

#if facts.laws == none [
  These results have no case of `flat` or `plane` that records the gaps, so the laws are not tested.
] else [
  #finding("rates", "Limit law")
  The mean gap at a point must be within #percent(margins.pointwise_law) of its law, and the other
  means within #percent(margins.law). At the largest size, the distribution function of the gap must
  be within #margins.law of the law's. Points are pooled over the middle half of each axis.

  #align(center, ruled-table(
    4,
    ([Mean], [Cases], [Measured / predicted], [Worst miss at one size]),
    facts.laws.worst_misses.pairs().map(((quantity, miss)) => {
      let ratios = rows(study: "rates", claim: "Limit law", quantity: quantity)
      (quantity, [#ratios.len()], span(ratios.map(row => row.measured)), percent(miss, digits: 2))
    }),
  ))

  #if facts.laws.within_95 != none [
    The sup gap is below the law's 95% quantile in #percent(facts.laws.within_95) of the
    measurements. `liplearn.samples_needed` solves the same law for $n$.
  ]

  #plot("rates_laws")
  #plot("rates_distributions")
]

#if rows(study: "rates", claim: "Error floor") != () [
  == Where a broken assumption stops the error

  #floors("rates")
]
