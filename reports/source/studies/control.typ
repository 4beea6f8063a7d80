#import "../parts.typ": *
#let (cases, facts, ..) = study("control")
#let of(..columns) = rows(study: "control", ..columns)
#let LEARNERS = (
  interpolation: [Interpolation],
  lacki: [LACKI],
  true_dynamics: [True dynamics],
  no_learning: [No learning],
)
#let size(value) = if value == none [diverged] else { num(value, digits: 2) }
#let runs(case, learner) = learner in facts.at(case.name).last_error
#let last(case, learner) = if runs(case, learner) {
  size(facts.at(case.name).last_error.at(learner))
} else []

= Closed-loop control

== Statement

A controller cancels the unknown drift $f$ of a plant with the interpolator $hat(f)_n$, which
learns from noisy values of $f$ along the way. Suppose that the control is bounded, and that the
tracking error $zeta_n = xi_n - x_n$ obeys
$ zeta_(n+1) = phi.alt(zeta_n) + d_n, $
where $d_n$ is the prediction error, up to a constant matrix. *Theorem 19:* if $phi.alt$ is a
contraction with the fixed point $zeta_*$, then $EE norm(zeta_n - zeta_*)_1 -> 0$. *Corollary 21*
says the same for a matrix $M$ with a spectral radius below 1. *Theorem 24:* if the state also
meets Definition 10, the contraction's error is at most of the order
$(log n \/ n)^(1 \/ (d + eta))$.

== Set-up

The pendulum $dot.double(q) = -sin q - dot(q) + u$ and wing rock, with the coefficients of Grande,
Chowdhary and How, run in Euler steps under the corrected law of @corrections. Their drifts are
bounded, as the theorems ask, only on the region that a run stays in. The plant
`contraction` is $x' = f(x) + u$ in the plane, with $f_1 = cos x_1 + sin x_2$ and
$f_2 = cos x_2 + sin x_1$. Its law leaves $phi.alt(zeta) = c + lambda_phi.alt (tanh zeta_2, tanh zeta_1)$.
Under a uniform reference its state fills a square, but the tracking error blurs the edges, which
breaks Definition 10. In `rotors` the same two states are angles, and the learner's input is their
value in $[-pi, pi)^2$. A uniform reference on that square is independent of the tracking error, so
the input is exactly uniform, under any model. The metric is Euclidean, and the error at $n$ is the mean over the steps
from $0.7 n$ to $n$. The factor below is $lambda_phi.alt$, or the spectral radius of $M$.

#ruled-table(
  (auto, 1fr, auto, auto, auto, auto, auto, auto),
  ([Case], [Reference], [Factor], $norm(zeta_*)_1$, $L$, [Noise width], [Steps], [Trials]),
  cases.map(case => (
    ..(case.name, case.reference).map(raw),
    ..("contraction", "fixed_point", "lipschitz", "noise_width", "steps", "replicates").map(
      key => num(case.at(key)),
    ),
  )),
)

#let paper = cases.find(case => case.is_figure_4)
#if paper != none [
  == The paper's Figure 4

  #let trials = facts.at(paper.name).trials
  The case #raw(paper.name) has the parameters of Section 6.1: $Delta = 0.1$, $K_1 = K_2 = 1$,
  $L = 11$, uniform noise in $[-2, 2]$, the start $(-2, -1)$ and the set-point $(2 pi, 0)$. The
  paper has 30 trials, and gives no horizon or metric. Over #paper.replicates trials, the mean of
  $norm(zeta)_1$ at step #trials.step is #measured(trials), and the largest is #num(trials.largest).

  #plot("control_pendulum")

  *This example needs no learning.* Its set-point is a rest point of the free pendulum, where $f$ is
  0, so the estimate $hat(f) = 0$ is already exact there.
  #if runs(paper, "no_learning") [
    Without learning the error ends at #last(paper, "no_learning"), and with interpolation at
    #last(paper, "interpolation").
  ]
  *The law as printed misses the set-point,* because it steers to 0.
  #for case in cases.filter(case => case.plant == "pendulum_as_printed") [
    Under it, the error of #raw(case.name) ends at #last(case, "interpolation").
  ]
]

== Finding

#finding("control", "Theorem 19")

#finding("control", "Corollary 21")

#finding("control", "Theorem 24")
#for row in of(claim: "Theorem 24", role: "test") [
  The slope of #raw(row.case) is #measured(row), against #num(row.predicted).
]

#finding("control", "Definition 10")
Its measure takes the smallest box that holds a trial's later inputs, and the finest grid on which a
cell expects 100 visits. No cell may be missed. On a grid half as fine, none may be missed from any
orthant of the box ten steps earlier. This needs a random reference and some $3 times 10^4$ steps, and
cannot see a blur that is much thinner than a cell.
#for case in cases.filter(case => "least_density" in facts.at(case.name)) [
  In #raw(case.name) the least density is #num(facts.at(case.name).least_density, digits: 2) of the
  uniform one.
]

Interpolation is the test, and LACKI an extension. No learning is a control wherever the drift is
not 0 along the reference. The mean of $norm(zeta - zeta_*)_1$ in the last window was:

#ruled-table(
  (1fr, auto, auto, auto, auto, auto, auto),
  ([Case], ..LEARNERS.values(), [LACKI's $L(n)$], [Plant's $L$]),
  cases.map(case => (
    raw(case.name),
    ..LEARNERS.keys().map(learner => last(case, learner)),
    if runs(case, "lacki") { num(facts.at(case.name).lacki_constant) } else [],
    num(case.plant_lipschitz),
  )),
)

A falling error does not suffice. A row is contradicted if, at any step, the error leaves its
recursion, or $f$ leaves the bounds that $L$ gives. It is at best inconclusive if $L$ is below the
plant's constant, the factor is not below 1, the control passes its stated limit, or the state leaves
the region on which the drift is Lipschitz.
#for case in cases.filter(case => case.region != none) [
  For #raw(case.name) that region is $norm(x)_oo <= #num(case.region)$.
]
With $L < L^*$ the floor of the sup error only bounds the error in a loop, so no level is tested.

== LACKI in the loop

Let $lambda$ be the width of the noise. Then $L(n) <= L^*$, so LACKI's ceiling is at most that of
$L^*$ on the same data, and its floor at least. The data agree with $L(n)$, so its own bounds do not
cross. Its prediction therefore lies between the bounds of $L^*$. Those close in on $f$ along any
bounded trajectory that does not anticipate the noise, including the one that LACKI steers: each of
finitely many small cells needs only to see the noise near both of its bounds. So
$EE norm(d_n) -> 0$, which is all that Theorem 19 and Corollary 21 ask of the learner, whether or not
$L(n)$ reaches $L^*$. Theorem 24 follows where LACKI's own trajectory meets Definition 10.

A row of LACKI's is contradicted if it leaves those bounds at any step.

#plot("control_trajectories")
#plot("control_portraits")
#plot("control_tracking")
#plot("control_prediction")
