#import "../parts.typ": *
#let (cases, facts, ..) = study("lacki")
#let last(case) = facts.last.at(case.name)
#let tests = cases.filter(case => case.allowance_factor == 1)

= Learning the constant

== Statement

LACKI interpolates with the least constant that the data allow,
$L(n) = max(0, max_(i, j) (abs(y_i - y_j) - lambda) \/ frak(d)(s_i, s_j))$. With
$lambda = 2 macron(e)$ and the other assumptions of Theorem 4, *Lemma 14* says that $L(n) -> L^*$,
and *Theorem 15* that the sup error tends to 0, both in probability. The paper leaves the rate open,
and suggests multiplying $L(n)$ by a safety factor $kappa$.

*LACKI has the rate of Theorem 7.* Two samples differ by at most $L^* frak(d) + lambda$, so
$L(n) <= L^*$. A smaller constant gives a lower ceiling and a higher floor, so the bounds built on
$kappa L(n)$ lie inside those built on $kappa L^*$. For $kappa >= 1$ they do not cross, since the data
agree with $L(n)$. So LACKI's prediction lies between the bounds that $kappa L^*$ gives on the same
data, at every point and on every sample path. By Corollary 8, both of those reach the target at
the rate of Theorem 7.

*How fast $L(n)$ nears $L^*$,* at $d = alpha = 1$. It takes two samples at opposite extremes of the
noise. Of $m$ samples, the most extreme is about $m^(-1 \/ eta)$ from the bound. If the target has a
straight steepest piece, any two of its samples will do, and $L^* - L(n)$ falls like $n^(-1 \/ eta)$.
If the slope has a smooth maximum, a pair at a distance $h$ around it loses $h^2$ to the curvature
and $(n h)^(-1 \/ eta) \/ h$ to the noise. The best $h$ gives $n^(-2 \/ (3 eta + 1))$. These two are
arguments of scale, and not proofs.

== Set-up

The run has #counted(cases.len(), "case"), whose largest sample sizes are
#span(cases.map(case => case.max_n)). Every sample is drawn and kept, because one that is
irrelevant at $L(n)$ can matter at a larger constant. The built-in targets `cone` and `ripple` have
kinks, and `sine` is smooth. A control has a $lambda$ that is too `narrow` or too `wide`. Where $L(n)$ exceeds $2 L^*$ the search for the sup error is cut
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
A run in which the prediction leaves the bounds of $L^*$ would contradict it.
#let approach = rows(study: "lacki", claim: "Rate of LACKI", rule: "equals")
#if approach != () [
  The slope of $L^* - L(n)$ is
  #listed(approach.map(row => [#num(row.measured, digits: 2) against #num(row.predicted, digits: 2) for #raw(row.case)])).
]

#floors("lacki")

#finding("lacki", "Bounds from LACKI")
These ask that bounds built on $kappa L(n)$ miss the target nowhere, at the largest size.
#for case in tests [
  For #raw(case.name) they miss #percent(last(case).missed, digits: 2) of the domain at $kappa$ =
  #num(last(case).least_kappa)#if last(case).safe_kappa == none [, and some of it at every $kappa$
    tried] else if last(case).missed > 0 [, and none from #num(last(case).safe_kappa)].
]

#plot("lacki_coverage")
