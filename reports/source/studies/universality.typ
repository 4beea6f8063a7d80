#import "../parts.typ": *
#let (cases, facts, ..) = study("universality")
#let forecasts = facts.forecasts
#let claims-on(claim, ..columns) = rows(study: "universality", claim: claim, ..columns)
#let names(items) = listed(items.map(it => raw(it.case)))
#let FORECASTERS = (
  paper: [Paper],
  power: [Power],
  fixed: [Fixed],
  unbounded: [No bound],
  spectral: [Spectral],
  oracle: [Oracle],
  neighbours: [Neighbours],
  linear: [Linear],
)
#let share(it, excess) = percent(excess / it.optimal_risk, digits: 2)
#let thousandths(value) = str(calc.round(1000 * value, digits: 2))
#let on-schedule = forecasts.filter(it => "paper" in it.scores)
#let largest(rows) = num(calc.max(..rows.map(row => row.measured)))

= Lipschitz networks on mixing processes

== Statement

A forecaster sees a window of the last $d$ observations of a stationary process in $[0, 1]^n$, which
makes $m = n d$ numbers, and suffers a convex loss. No strategy has a long-run loss below
$cal(V)^*$, that of the best forecast from the true conditional law. *Theorem 2:* let the process be
exponentially $beta$-mixing, and let $f_T$ minimise the loss on the first $T$ steps among the
$L_T$-Lipschitz functions, with $L_T = c (log T)^(1 \/ (m + 2))$. Then its loss tends to $cal(V)^*$.

The proof has three steps. *Lemma 2* bounds the minimiser's gap to the best function of the class by
twice the largest deviation of an empirical loss from its mean. *Lemma 1* trades $mu$ separated
blocks of length $a$ for independent ones, at the price $2 mu beta(a)$. *Lemma 3* makes that
deviation fall like $L (log n \/ n)^(1 \/ (m + 2))$ on $n$ independent points.

== Set-up

The built-in processes have a known $cal(V)^*$. Four of them mostly draw the next value from a band
around a function $g$ of the window, and otherwise from all of $[0, 1]$, so they mix exponentially.
$g$ is smooth for `sine`, `two_lags` and `vector`, and jumps for `step`. The fifth, `sticky`, lingers
near 0 and mixes only algebraically.

Each forecaster is refitted whenever $T$ doubles, and all see the same paths. Networks of sandwich
layers follow the _paper_'s schedule, the _power_ schedule $T^(1 \/ (m + 2))$, a _fixed_ bound of at
most half the constant of the optimal forecast, or _no bound_. The _oracle_ is the exact minimiser
over all $L_T$-Lipschitz functions. The baselines are a _linear_ autoregression and the $sqrt(T)$
nearest _neighbours_. Verdicts use the population excess: the exact conditional risk on held-out
windows, minus that of the optimal forecast on the same windows.

#plot("universality_excess")

== Finding: the limit

#finding("universality", "Theorem 2")
#let unjudged = forecasts.filter(it => it.out_of_reach)
#if unjudged != () [
  The paper's schedule gets no verdict in #names(unjudged), where its bound still excludes the
  optimal forecast at the last $T$.
]

#if forecasts != () [
  #let ran = FORECASTERS.keys().filter(name => forecasts.any(it => name in it.scores))
  The population excess at the last $T$, as a share of $cal(V)^*$:

  #ruled-table(
    (1fr,) + (auto,) * (2 + ran.len()),
    ([Case], $T$, $cal(V)^*$, ..ran.map(name => FORECASTERS.at(name))),
    forecasts.map(it => (
      raw(it.case),
      num(it.size),
      num(it.optimal_risk, digits: 4),
      ..ran.map(name => if name in it.scores { share(it, it.scores.at(name).population) } else [–]),
    )),
  )
]

#let compared = forecasts.filter(it => it.unbounded_gain != none)
#if compared != () {
  let outcomes = (
    ([better], compared.filter(it => it.unbounded_gain.low > 0)),
    ([worse], compared.filter(it => it.unbounded_gain.high < 0)),
    ([indistinguishable], compared.filter(it => it.unbounded_gain.low * it.unbounded_gain.high <= 0)),
  ).filter(((_, found)) => found != ())
  [Against the paper's schedule, by paired 95% intervals at the last $T$, the unbounded network is
    #outcomes.map(((word, found)) => [#word in #names(found)]).join("; ").]
}

#if on-schedule != () [
  Under the paper's schedule, the bound, the steepest slope found in the network, and the three
  losses minus $cal(V)^*$ end as follows, the losses in thousandths. The last two columns are the optimal forecast's own losses
  on the same paths. The prequential loss runs from the first fit, so it includes the early ones.

  #ruled-table(
    (auto,) * 3 + (1fr,) * 5,
    (
      [Case], $L_T$, [Slope], [In-sample], [Population], [Prequential],
      [Optimum, in-sample], [Optimum, prequential],
    ),
    on-schedule.map(it => (
      raw(it.case),
      ..("lipschitz", "measured_slope").map(key => num(it.scores.paper.at(key))),
      ..("in_sample", "population", "prequential").map(key => thousandths(it.scores.paper.at(key))),
      ..("in_sample", "prequential").map(key => thousandths(it.scores.optimum.at(key))),
    )),
  )
]

#plot("universality_losses")

== Finding: the cost of a bound

On `step` an $L$-Lipschitz forecast must ramp across each jump, so under squared loss its excess is
at least $#num(facts.floor_constant, digits: 5) \/ L$. No fixed bound is universal.

#finding("universality", "Error floor")
#for it in facts.floors [
  In #raw(it.case), the excess times $L$ is
  #claims-on("Error floor", case: it.case, role: "test").map(row => (
    [#measured(row) for the #row.quantity.split(", ").last()]
  )).join(", and ").
  The floor falls to #percent(facts.close) of $cal(V)^*$ at $L$ = #num(it.lipschitz). The paper's
  schedule gets there when $T$ has about #num(it.paper_digits, digits: 2) digits, and the power
  schedule at $T$ = #num(it.power_size, digits: 2). A stall in the simulated range is therefore
  slowness, and no evidence against the theorem.
]

#plot("universality_floor")

#let split = forecasts.filter(it => it.parts != (:))
#if split != () [
  The oracle splits the excess of the paper's schedule. _Approximation_ is the excess of the best
  $L_T$-Lipschitz forecast, _estimation_ is what the oracle adds to it, and _optimisation_ is what
  the network adds to the oracle. The last is negative where the network, by not attaining the
  minimum that the theorem assumes, fits less of the noise.

  #ruled-table(
    (auto, auto, 1fr, 1fr, 1fr),
    ([Case], $T$, [Approximation], [Estimation], [Optimisation]),
    split.map(it => (
      raw(it.case),
      num(it.parts.estimation.size),
      ..it.parts.values().map(part => num(part.mean, digits: 2)),
    )),
  )
]

== Finding: the lemmas

#finding("universality", "Lemma 2")
#if claims-on("Lemma 2", role: "test") != () [
  The supremum is taken over two functions only, the fit and the best of the class, and the gap is
  the larger of the in-sample and the population one. Both make the lemma harder to meet. Over all
  replicates and sizes, the oracle's gap is at most #largest(claims-on("Lemma 2", role: "test"))
  times the bound. The control is the linear fit, which is no minimiser.
]

#finding("universality", "Lemma 3")
#if claims-on("Lemma 3") != () [
  The largest deviation over the $L$-Lipschitz functions is $L$ times the Wasserstein distance from
  the sample to its law. That between two samples has the same rate, and is computed exactly. The
  slopes on independent windows are
  #span(claims-on("Lemma 3", quantity: "Wasserstein distance, independent windows").map(row => (
    row.measured
  ))), against predicted exponents of #span(claims-on("Lemma 3").map(row => row.predicted)). The
  control applies the lemma to whole blocks, as the printed proof does, although their dimension
  grows with $T$.
]

#plot("universality_discrepancy")

#finding("universality", "Lemma 1")
#if claims-on("Lemma 1", role: "test") != () [
  Both sides are computed exactly for the visits to $[0, 1 \/ 4)$ with $mu$ = #facts.blocks, on a
  finite chain: the quarters of `step`, or `sticky` on a grid. At worst, a side reaches
  #largest(claims-on("Lemma 1", role: "test")) times its bound.
  #if claims-on("Lemma 1", role: "control") != () [
    The control gives an algebraically mixing process the coefficients of `step`. Its total
    variation reaches #largest(claims-on("Lemma 1", role: "control")) times that bound.
  ]
]

#plot("universality_blocking")
