#import "../parts.typ": *
#let (cases, facts, ..) = study("rates")
#let values(key) = listed(cases.map(case => case.at(key)).dedup().sorted().map(num))
#let slopes = rows(study: "rates", claim: "Theorem 7", role: "test", quantity: "sup error")

= The rate of convergence

== Statement

Let the noise be bounded by $macron(e)$, and come within $t$ of either bound with a probability of
at least $gamma t^eta$. Let the inputs be drawn independently, with a density bounded away from 0,
and the distance be $norm(x - s)_p^alpha$. *Theorem 7:* if $L >= L^*$, the mean sup error of
Lipschitz interpolation is at most of the order
$ a_n = ((log n) / n)^(alpha \/ (d + eta alpha)), $
uniformly over the $L^*$-Lipschitz functions. *Corollary 8* says the same of the worst-case bounds.
Boundary regression needs no test of its own. For noise in $[e_1, e_2]$, its estimate of the upper
boundary $f + e_2$ is the upper bound plus $e_2$, so the two have the same error. The lower
boundary is alike.

== Set-up

The run has #counted(cases.len(), "case") on the unit cube, with $d$ = #values("d")\; $alpha$ =
#values("alpha")\; and $eta$ = #values("eta"). Unless its name says otherwise, a built-in case learns
the cone $norm(x - c)_oo^alpha$ with $L^* = 1$ and $L = 2$ from uniform inputs. The target `flat` is
0, and `plane` is $x_1$. The noise has
$P(e > macron(e) - t) = (t \/ macron(e))^eta \/ 2$ with $macron(e) = 1 \/ 2$.

#if facts.plain_cases.len() == cases.len() [No case uses tail sampling.] else [
  All cases
  #if facts.plain_cases != () [but #listed(facts.plain_cases.map(raw))]
  use tail sampling (@method). The largest, #raw(facts.largest.case), reaches
  $n$ = #num(facts.largest.n) by drawing #num(facts.largest.drawn, digits: 2) samples a replicate.
]

#plot("rates_curves")

== Finding

#finding("rates", "Theorem 7")
#if slopes != () {
  let far = slopes.filter(row => calc.abs(row.measured - row.predicted) > margins.rate)
  [Of the #slopes.len() slopes of single tests, #(slopes.len() - far.len()) lie within
    #margins.rate of the predicted exponent, and
    #slopes.filter(row => row.note == "sharp").len() are sharp.]
  for row in far [
    The slope of #raw(row.case) is #num(row.measured) against #num(row.predicted)#if (
      row.measured > row.predicted
    ) [, which the theorem allows].
  ]
  [ Fitted without the logarithm, the slopes differ from the predicted exponents by
    #span(facts.offsets_without_logarithm).]
}
#if facts.classes != () [
  The theorem is uniform over a class, so where several targets share one, their largest mean error
  at each size gets a slope too.

  #align(center, ruled-table(
    5,
    ([Class], [Targets], [Worst at the end], [Predicted], [Slope]),
    facts.classes.map(class => {
      let row = rows(study: "rates", case: class.case).first()
      let targets = class.targets.map(raw).join(", ")
      let name = raw(class.case.trim("class-of-", at: start))
      (name, targets, raw(class.worst), num(row.predicted), num(row.measured))
    }),
  ))
]

#finding("rates", "Corollary 8")

#if cases.any(case => case.design == "helix") [
  On a helix in three dimensions the inputs have no density, so the theorem is silent. The error on
  the curve is held to the rate of $d = 1$:
  #listed(cases.filter(case => case.design == "helix").map(case => {
    let row = rows(study: "rates", case: case.name).first()
    [its slope is #measured(row) against #num(row.predicted)]
  })).
]

#plot("rates_scaled")
#plot("rates_exponents")
#plot("rates_logarithm")

#include "laws.typ"
