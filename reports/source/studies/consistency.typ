#import "../parts.typ": *
#let (cases, facts, ..) = study("consistency")
#let tests = cases.filter(case => case.role == "test")
#let used(key) = listed(tests.map(case => case.at(key)).dedup().map(raw))
#let BROKEN = (
  "control-half-L": [$L = L^* \/ 2$],
  "control-0.7L-d2": [$L = 0.7 L^*$ in two dimensions],
  "control-0.9L": [$L = 0.9 L^*$],
  "control-hole": [a hole in the design around the kink],
  "control-laplace": [unbounded Laplace noise],
)

= Consistency

== Statement

Lipschitz interpolation predicts $hat(f)_n = (frak(u)_n + frak(l)_n) \/ 2$, from the ceiling
$frak(u)_n (x) = min_i (y_i + L frak(d)(x, s_i))$ and the floor
$frak(l)_n (x) = max_i (y_i - L frak(d)(x, s_i))$. *Theorem 4:* if the noise is independent and
tightly bounded, the inputs become dense, and $L$ is at least the target's best constant $L^*$, then
$P(norm(hat(f)_n - f)_oo > epsilon) -> 0$ for every $epsilon > 0$, in any metric $frak(d)$.

== Set-up

The run has #counted(cases.len(), "case"), whose largest sample sizes are
#span(cases.map(case => case.max_n)).
#if tests != () [
  The tests use the designs #used("design") and the noise laws #used("noise").
]
Unless its name says otherwise, a built-in case has $d = 1$, uniform inputs, uniform noise in
$plus.minus 1 \/ 2$, and $L = 2 L^*$.
#if cases.any(case => case.periodic) [
  The distance on a circle stands for metrics that come from no norm.
]
The verdicts rest on the mean sup error, since the probabilities soon reach 0 and then have no
slope. By Markov's inequality, a mean that tends to 0 takes every such probability with it.
Tail sampling (@method) is used in #cases.filter(case => case.tail_sampling).len() of the cases.

#plot("consistency_line")
#plot("consistency_plane")

== Finding

#finding("consistency", "Theorem 4")
#if tests != () [
  At the largest size, the mean sup error of the tests is
  #span(tests.map(case => facts.last_error.at(case.name))).
]
#for row in rows(study: "consistency", claim: "Theorem 4", role: "control") [
  With #BROKEN.at(row.case, default: raw(row.case)), it ends at
  #num(facts.last_error.at(row.case), digits: 2), on a slope of #num(row.measured, digits: 2).
]


#floors("consistency")

#plot("consistency_probability")
#plot("consistency_errors")
