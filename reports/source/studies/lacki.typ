#import "../parts.typ": *
#let (cases, facts, ..) = study("lacki")
#let last(case) = facts.last.at(case.name)
#let tests = cases.filter(case => case.role != "control")

= Learning the constant

== Statement

LACKI interpolates with the least constant that the data allow,
$L(n) = max(0, max_(i, j) (abs(y_i - y_j) - lambda) \/ frak(d)(s_i, s_j))$. With
$lambda = 2 macron(e)$ and the other assumptions of Theorem 4, *Lemma 14* says that $L(n) -> L^*$,
and *Theorem 15* that the sup error tends to 0, both in probability. The paper leaves the rate open,
and suggests multiplying $L(n)$ by a safety factor $kappa$.

== Set-up

The run has #counted(cases.len(), "case"), whose largest sample sizes are
#span(cases.map(case => case.max_n)). Every sample is drawn and kept, because one that is
irrelevant at $L(n)$ can matter at a larger constant. The built-in targets `cone` and `ripple` have
kinks, and `sine` is smooth. The controls set $lambda = macron(e)$ (`narrow`) and
$lambda = 4 macron(e)$ (`wide`). Where $L(n)$ exceeds $2 L^*$ the search for the sup error is cut
short, so the error there is a lower limit.

#plot("lacki_convergence")

== Finding

#finding("lacki", "Lemma 14")

#finding("lacki", "Theorem 15")
#if tests != () [
  At the largest size and with the right $lambda$, LACKI's error is
  #span(tests.map(case => last(case).error_ratio)) times that of interpolation with $L^*$ known.
]

#align(center, ruled-table(
  6,
  ([Case], [Role], $n$, $L^*$, [mean $L(n)$], [mean sup error]),
  cases.map(case => (
    raw(case.name),
    case.role,
    num(case.max_n),
    num(case.best_lipschitz, digits: 4),
    num(last(case).constant, digits: 4),
    num(last(case).error, digits: 2),
  )),
))

#finding("lacki", "Rate of LACKI")
These compare its slope with the exponent of Theorem 7.

#finding("lacki", "Bounds from LACKI")
These ask that bounds built on $kappa L(n)$ miss the target nowhere, at the largest size.
#for case in tests [
  For #raw(case.name) they miss #percent(last(case).missed, digits: 2) of the domain at $kappa$ =
  #num(last(case).least_kappa)#if last(case).safe_kappa == none [, and some of it at every $kappa$
    tried] else if last(case).missed > 0 [, and none from #num(last(case).safe_kappa)].
]

#plot("lacki_coverage")
