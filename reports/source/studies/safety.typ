#import "../parts.typ": *
#let (cases, facts, ..) = study("safety")
#let pendulums = cases.filter(case => case.experiment == "pendulum")
#let NAMES = (bounds: [bounds], true_model: [true model], prediction: [prediction])
#let sound = facts.runs.filter(run => run.controller == "bounds" and run.role == "test")
#let total(runs, key) = runs.map(run => run.at(key)).sum(default: 0)

= Safe control from noisy states

== Statement

Remark 22 of the interpolation paper leaves noisy states to future work, so neither claim here is
the paper's.

*Safety.* Let $f$ map a state and a control to the next state, and let each partial derivative lie
in a known range $m_j plus.minus h_j$. A sample $(s, y)$ has errors of at most $sigma_j$ in its
inputs and $macron(e)$ in an output. By the mean value theorem, on the whole box $x plus.minus r$
that output of $f$ is within
$
  macron(e) + sum_j h_j abs(x_j - s_j) + sum_j (abs(m_j) + h_j) (r_j + sigma_j)
  quad "of" quad y + sum_j m_j (x_j - s_j).
$
The tightest of these bounds over the samples give a box that holds the next state. By induction a
plan of controls has a _tube_ of boxes that holds all its states, as long as it stays where the
ranges hold. So a plan whose tube meets a constraint is safe, however few the samples.

*Error floor.* Noisy inputs cost consistency. Take $f(x) = L^* abs(x)$, with arms longer than
$sigma$. Once samples are dense, the upper envelope tends to $L^* max(abs(x) - sigma, 0) - macron(e)$ and
the lower to $L^* (abs(x) + sigma) + macron(e)$. Their midpoint is off by $L^* sigma \/ 2$ at the
tip, and nowhere by more.

== Set-up

#if pendulums != () [
  The pendulum $dot.double(theta) = u - 9.81 sin theta - 0.1 dot(theta)$, with $abs(u) <= 3$, is
  stepped by RK4 at 0.05 s. Angle and speed are measured to $plus.minus 0.002$ and
  $plus.minus 0.01$. The true ranges are taken for $abs(theta) <= 1.1$ and $abs(dot(theta)) <= 2.2$. A trial
  starts from one sample at rest, and learns from each of its
  #span(pendulums.map(case => case.steps)) steps. The angle should follow a sine of amplitude
  #span(pendulums.map(case => case.amplitude)) rad, within a limit of
  #span(pendulums.map(case => case.limit)) rad.

  At each step the controller tries 64 plans of ten steps, and applies the first torque of the best
  whose tube is within the limit. A case may also run the same controller with the _true model_, which
  still allows for the sensors, and with the learned _prediction_, which allows for nothing. The
  built-in cases `slopes-Npc` widen each range by N% of its slope, at both ends. The built-in controls state
  no input noise or half of it, or take ranges of half the true width.

  *When no plan is feasible,* the controller takes the one whose tube stays within the limit for
  the most steps. The rest of the last plan is a candidate, and keeps its guarantee. So a feasible
  plan protects the next ten states, but nothing proves that another will be found in that time. A
  step is _unguarded_ if no plan is safe even for one step. The controller then takes the least
  overshoot, and nothing is guaranteed. A refutation stops a trial.
] else [This run has no case of the pendulum.]

#plot("safety_tubes")

== Finding

#finding("safety", "Safety")
#if pendulums != () [
  A trial fails if the true angle passes the limit, if the data refute the constants, or if a state
  leaves its tube. For the last, every chosen plan is run to its end on the true pendulum. One
  failed trial contradicts the claim, and one unguarded step withholds support.
  #if sound != () [
    In the tests, no plan was feasible at #total(sound, "infeasible") of #total(sound, "steps_run")
    steps, and #total(sound, "unguarded") were unguarded.
  ]
  #for run in facts.runs.filter(run => run.controller == "prediction") {
    let limit = cases.find(case => case.name == run.case).limit
    if run.violations > 0 [
      Without bounds, #raw(run.case) passes the limit at #run.violations of #run.steps_run steps,
      by at most #num(run.largest_angle - limit, digits: 2) rad.
    ] else [
      Without bounds, #raw(run.case) stays within the limit too, so it does not show that they are
      needed.
    ]
  }
  #let unseen = facts.runs.filter(run => run.escaped > 0 and run.refuted > 0)
  #if unseen != () [
    A refutation is no safeguard: in #listed(unseen.map(run => raw(run.case))), some tubes
    were wrong before it came.
  ]

  #align(center, ruled-table(
    9,
    align: (left, left) + (right,) * 7,
    (
      [Case],
      [Plans with],
      [Steps],
      [Past the \ limit],
      [No feasible \ plan],
      [Unguarded],
      [Largest \ $abs(theta)$],
      [Last \ cost],
      [Trials refuted \ (median step)],
    ),
    facts.runs.map(run => (
      raw(run.case),
      NAMES.at(run.controller),
      ..("steps_run", "violations", "infeasible", "unguarded").map(key => str(run.at(key))),
      num(run.largest_angle, digits: 4),
      num(run.cost),
      if run.refuted == 0 [0] else [#run.refuted of #run.trials (#num(run.refuted_at))],
    )),
  ))
]

#plot("safety_learning")

#finding("safety", "Error floor")
#for row in rows(study: "safety", claim: "Error floor") [
  In #raw(row.case) the last error is #measured(row), where $L^* sigma \/ 2$ is #num(row.predicted).
]
#if cases.any(case => case.experiment == "floor" and case.arm < case.sigma) [
  With arms shorter than $sigma$, the error tends to half the V's depth instead.
]

#plot("safety_floor")
