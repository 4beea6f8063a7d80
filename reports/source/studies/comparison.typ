#import "../parts.typ": *
#let (cases, facts, ..) = study("comparison")
#let shown = cases.filter(case => case.role != "control")
#let crossovers = rows(study: "comparison", claim: "Condition on η")

= Interpolation against local averaging

== Statement

Methods that average nearby samples reach Stone's rate, with the exponent $alpha \/ (d + 2 alpha)$,
whatever the noise does at its bounds. Interpolation reaches $alpha \/ (d + eta alpha)$. *Table 1*
sets these side by side, and the paper draws from it a *condition on $eta$*: interpolation converges
faster if $eta < 2$, and slower if $eta > 2$.

== Set-up

The estimators are #listed(shown.map(case => case.estimator).dedup().map(raw)), and at each $eta$
they see the same data. The built-in cases learn a cone at $d = alpha = 1$, since a target without a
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

#finding("comparison", "Condition on η")
#for row in crossovers [
  Against #raw(row.case), the slopes cross at $eta$ = #measured(row).
]

#let ours = cases.filter(case => case.estimator == "interpolation" and case.role == "test")
#if ours != () [
  In the $L_2$ norm and against $log(1 \/ n)$, interpolation has the slope
  #listed(ours.map(case => [#num(facts.last.at(case.name).l2_slope) at $eta$ = #num(case.eta)])).
]

#let leaders = {
  let tests = cases.filter(case => case.role == "test")
  for eta in tests.map(case => case.eta).dedup().sorted() {
    let rivals = tests.filter(case => case.eta == eta)
    let n = calc.max(..rivals.map(case => case.max_n))
    rivals = rivals.filter(case => case.max_n == n)
    let best(norm) = {
      let winner = rivals.sorted(key: case => facts.last.at(case.name).at(norm)).first()
      [#raw(winner.estimator), #num(facts.last.at(winner.name).at(norm), digits: 2)]
    }
    if rivals.len() > 1 { ((num(eta), num(n), best("sup"), best("l2")),) }
  }
}
#if leaders != none [
  A rate says nothing about constants. At the largest size, the least mean errors are these.

  #align(center, ruled-table(4, ($eta$, $n$, [Sup norm], [$L_2$ norm]), leaders))
]

#plot("comparison_crossover")
