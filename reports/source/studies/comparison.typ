#import "../parts.typ": *
#let (cases, facts, ..) = study("comparison")
#let shown = cases.filter(case => case.role != "control")
#let crossovers = rows(study: "comparison", claim: "Condition on η")

= Interpolation against local averaging

== Statement

Methods that average nearby samples reach Stone's rate, with the exponent $alpha \/ (d + 2 alpha)$,
whatever the noise does at its bounds. Interpolation reaches $alpha \/ (d + eta alpha)$. *Table 1*
sets these side by side, and the paper draws from it a *condition on $eta$*: interpolation converges
faster if $eta < 2$, and slower if $eta > 2$. Averaging also needs noise of mean 0, which the paper does
not assume. Table 1's rows for the $L_2$ norm have the same exponents, without the logarithm.

*A lower bound.* The paper expects one that matches Theorem 7. Take the target 0 and a cone of
height $delta$, and let $rho$ be the Hellinger affinity of one sample under the two. By Le Cam's
argument, any estimator's mean error at the tip is at least
$delta / 2 (1 - sqrt(1 - rho^(2 n)))$ on one of them. The cone covers a volume of the order
$delta^(d \/ alpha)$, and there it shifts the noise by about $delta$. Where the noise's density is
a power of the distance to its bound, that shift costs an affinity of $delta^eta$ if $eta < 2$, from
the edges, and $delta^2$ if $eta > 2$, from the bulk. So the bound falls with the exponent
$alpha \/ (d + min(eta, 2) alpha)$. Interpolation has the best possible exponent up to $eta = 2$, and
not beyond. At $eta = 2$ the bound gains a logarithm, and is $(n log n)^(-alpha \/ (d + 2 alpha))$.
The bound does not show that Theorem 7's own logarithm is needed.

A smoother that is `clipped` to the bounds errs by no more than the smoother, and no more than the
width of the bounds. So it should have the lower bound's exponent at every $eta$, without knowing it.

== Set-up

The estimators are #listed(shown.map(case => case.estimator).dedup().map(raw)), and on one
problem, at each $eta$, they see the same data. Cases that differ in any other setting, such as $d$
or the target, are different problems, and are never set against each other. The built-in cases learn a cone at $d = alpha = 1$, since a target without a
kink would let the smoothers beat Stone's rate. Each smoother has, for each $n$ and each norm, the
bandwidth with the least mean error, which no user could know. Errors are taken on a grid that is
refined as $n$ grows.
#if shown.any(case => case.estimator == "gaussian_process") [
  The Gaussian process has a Matérn 3/2 kernel of greatest marginal likelihood. Its cubic cost stops
  it at $n$ = #num(calc.max(..shown.filter(it => it.estimator == "gaussian_process").map(it => it.max_n))),
  which is too early to test a limit.
]
The crossover is where the difference of two estimators' slopes, interpolated in $log eta$, changes
sign.

#plot("comparison_errors")

== Finding

#finding("comparison", "Table 1")

#if rows(study: "comparison", claim: "Own estimator") != () [
  #finding("comparison", "Own estimator") Table 1 says nothing about an estimator of your own, so
  this only tells whether it keeps up with the rate of Theorem 7.
]

#finding("comparison", "Condition on η")
#for row in crossovers [
  Against #raw(row.case), the slopes cross at $eta$ = #measured(row).
]

#finding("comparison", "Lower bound")
This holds the clipped smoother's sup error to the lower bound's exponent.
#let followers = cases.filter(case => case.estimator == "clipped" and case.name in facts.tip)
#if followers != () [
  At the tip alone, which scatters more, its slope is
  #listed(followers.map(case => {
    let tip = facts.tip.at(case.name)
    [#num(tip.slope, digits: 2) against the bound's #num(tip.least_slope, digits: 2) at $eta$ = #num(case.eta)]
  })). At the largest size its error there is #span(followers.map(case => facts.tip.at(case.name).excess))
  times the bound.
]

#plot("comparison_lower_bound")

#let several = facts.problems.len() > 1
#let leaders = for problem in facts.problems {
  for contest in problem.contests {
    let best(norm) = {
      let error(name) = facts.last.at(name).at(norm)
      let finite = contest.rivals.filter(name => error(name) != none).sorted(key: error)
      if finite == () [–] else [
        #raw(facts.methods.at(finite.first())), #num(error(finite.first()), digits: 2)
      ]
    }
    ((..if several { (raw(problem.name),) }, num(contest.eta), num(contest.n), best("sup"), best("l2")),)
  }
}
#if leaders != none [
  A rate says nothing about constants. At the largest size, the least mean errors are these.

  #let header = (..if several { ([Problem],) }, $eta$, $n$, [Sup norm], [$L_2$ norm])
  #align(center, ruled-table(header.len(), header, leaders))
]

#plot("comparison_crossover")
