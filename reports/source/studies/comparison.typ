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

#for problem in facts.problems {
  let ours = cases.filter(case => (
    case.name in problem.cases and case.estimator == "interpolation" and case.role == "test"
  ))
  let slope(case) = {
    let method = facts.methods.at(case.name)
    [#num(facts.last.at(case.name).l2_slope) at $eta$ = #num(case.eta)]
    method.trim("interpolation", at: start)
  }
  if ours != () [
    In the $L_2$ norm and against $log(1 \/ n)$, interpolation has the slope
    #listed(ours.map(slope))#if problem.name != "" [, where #raw(problem.name)].
  ]
}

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
