#import "../parts.typ": *
#let (cases, facts, ..) = study("universality")
#let forecasts = facts.forecasts
#let claims-on(claim, ..columns) = rows(study: "universality", claim: claim, ..columns)
#let names(items) = listed(items.map(it => raw(it.case)))
#let FORECASTERS = (
  paper: [Paper],
  oracle: [Oracle],
  power: [Power],
  oracle_power: [Oracle,\ power],
  fixed: [Fixed],
  oracle_fixed: [Oracle,\ fixed],
  unbounded: [No\ bound],
  spectral: [Spectral],
  neighbours: [Nearest],
  linear: [Linear],
)
#let thousandths(value) = str(calc.round(1000 * value, digits: 2))
#let on-schedule = forecasts.filter(it => "paper" in it.scores and it.window == none)
#let largest(rows) = num(calc.max(..rows.map(row => row.measured)))

= Lipschitz networks on mixing processes

== Statement

A forecaster sees a window of the last $d$ observations of a stationary process in $[0, 1]^n$, and
suffers a convex loss. No strategy has a long-run loss below $cal(V)^*$, that of the best forecast
from the true conditional law. *Theorem 2:* let the process be exponentially $beta$-mixing with a
memory of $d$, and let $f_T$ minimise the loss on the first $T$ steps among the $L_T$-Lipschitz
functions, with $L_T = c (log T)^(1 \/ (m + 2))$. Then its loss tends to $cal(V)^*$. Here
$m = n (d + 1)$ counts a window and its outcome. *Definition 3* calls a strategy universal if its
_prequential_ loss does so: the mean loss of the forecasts, each made before its outcome was seen.

The proof has three steps. *Lemma 2* bounds the minimiser's gap to the best function of the class by
twice the largest deviation of an empirical loss from its mean. That holds for every minimiser on
every sample, so it tests the code and gets no verdict. *Lemma 1* trades $mu$ separated blocks of
length $a$ for independent ones, at the price $2 mu beta(a)$. *Lemma 3* makes that deviation fall
like $L (log n \/ n)^(1 \/ (m + 2))$ on $n$ independent points in $m$ dimensions.

== Set-up

The built-in processes have a known $cal(V)^*$. All but one mostly draw the next value from a band
around a function $g$ of the past, and otherwise from all of $[0, 1]$, so they mix exponentially.
$g$ is smooth for `sine`, `two_lags` and `vector`, and jumps for `step`. For `sparse` it reads two of
eight numbers, and for `fading` the whole past. The last, `sticky`, lingers near 0 and mixes only
algebraically.

Each forecaster is refitted whenever $T$ doubles, and all see the same paths. The bound follows the
_paper_'s schedule or a _power_ schedule $T^a$, or is _fixed_, or is absent. Under each bound there
can be a network of sandwich layers and the _oracle_, which is the exact minimiser that the theorem
assumes. They get separate verdicts. The baselines are a _linear_ autoregression and the $sqrt(T)$
_nearest_ neighbours.

The _population_ excess is the exact conditional risk on held-out windows, minus that of the optimal
forecast on the same windows. The _prequential_ excess is the loss of the forecasts from the first fit
on, minus that of the optimal forecast on the same path. Both must tend to 0, and two cases need more
than a slope:

- If the class never comes to hold the optimal forecast, since the bound is fixed too low or the
  window is too short, the excess is at least that of the class's best function. Where that is
  measured to be positive, the limit is contradicted, however the curve still slopes.
- If the paper's schedule still excludes the optimal forecast at the last $T$, the excess falls too
  slowly to see. The verdict is then on what the proof shows: the excess over the best
  $L_T$-Lipschitz function tends to 0. That function is known only for windows of one number.

#plot("universality_excess")

== Finding: the limit

#finding("universality", "Theorem 2")
#let judged = claims-on("Theorem 2")
#let kinds = (
  ([networks], "network"),
  ([the oracle], "oracle"),
).map(((words, kind)) => (
  words,
  ("population", "prequential").map(score => judged.filter(row => (
    row.role == "test" and kind in row.quantity and score in row.quantity
  ))),
))
#for (words, (population, prequential)) in kinds {
  if population != () [
    The tests of #words give #tally(population) on the population loss#if prequential != () [, and
      #tally(prequential) on the prequential loss].
  ]
}
#let unjudged = on-schedule.filter(it => judged.all(row => (
  row.case != it.case or "paper" not in row.quantity
)))
#if unjudged != () [
  The paper's schedule gets no verdict in #names(unjudged), where its bound still excludes the
  optimal forecast at the last $T$.
]

#if forecasts != () [
  #let ran = FORECASTERS.keys().filter(name => forecasts.any(it => name in it.scores))
  The population excess at each forecaster's last $T$, in per cent of $cal(V)^*$:

  #ruled-table(
    (1fr,) + (auto,) * (1 + ran.len()),
    ([Case], $cal(V)^*$, ..ran.map(name => FORECASTERS.at(name))),
    forecasts.map(it => (
      raw(it.case),
      num(it.optimal_risk),
      ..ran.map(name => if name in it.scores {
        num(100 * it.scores.at(name).population / it.optimal_risk, digits: 2)
      } else [–]),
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
  The table follows the networks under the paper's schedule: the constant $L^*$ of the optimal
  forecast, the first and last bound, the steepest slope found in the last network, and its two
  excesses in thousandths. The prequential one includes the early fits.

  #ruled-table(
    (auto,) + (1fr,) * 5 + (auto,) * 2,
    ([Case], [Last $T$], $L^*$, [First $L$], [Last $L$], [Slope], [Population], [Prequential]),
    on-schedule.map(it => (
      raw(it.case),
      num(it.scores.paper.size),
      if it.best_lipschitz == none { $oo$ } else { num(it.best_lipschitz) },
      ..("first_lipschitz", "lipschitz", "measured_slope").map(key => num(it.scores.paper.at(key))),
      ..("population", "regret").map(key => thousandths(it.scores.paper.at(key))),
    )),
  )
]

#plot("universality_losses")

== Finding: the cost of a bound

On `step` an $L$-Lipschitz forecast must ramp across each jump $J$ of the conditional mean. Under
squared loss a ramp of slope $L$ costs $J^3 \/ (12 L)$, so the excess is at least
$#num(facts.floor_constant, digits: 5) \/ L$, and no fixed bound is universal. The prequential excess
has the mean of that over time as its floor. Under a fixed bound on any process, the floor is the
excess of the best function of the class, which is computed from the true risk.

#finding("universality", "Error floor")
#for it in facts.floors [
  #let constants(start) = claims-on("Error floor", case: it.case).filter(row => (
    row.quantity.starts-with(start) and row.role != "control"
  )).map(row => row.measured)
  In #raw(it.case), the population excess times $L$ is #span(constants("excess × L"))#if (
    constants("prequential") != ()
  ) [, and the prequential excess over the mean of $1 \/ L$ is #span(constants("prequential"))].
  The paper's bound grows by #percent(it.growth, digits: 2) over the run. The floor falls to
  #percent(facts.close) of $cal(V)^*$ at $L$ = #num(it.lipschitz), which that schedule reaches when
  $T$ has about #num(it.paper_digits, digits: 2) digits. A stall in the simulated range is therefore
  slowness, and no evidence against the theorem.
]
#for row in claims-on("Error floor").filter(row => row.quantity.ends-with("fixed L")) [
  In #raw(row.case) the #row.quantity.split(", ").at(1) ends at #num(row.measured) times its
  floor.
]

#plot("universality_floor")

== Finding: how fast the bound may grow

A larger bound lowers the floor, and lets the minimiser follow the noise. With one input the second
cost is of the order $(L \/ T)^(2 \/ 3)$, so on `step` the two balance at $L prop T^(2 \/ 5)$. At $L = T$ the
minimiser can move by the size of the noise between neighbouring samples, and stays that far off.
#if facts.best_exponents == () [This run has too few power schedules to compare.] else [
  Of the schedules $L = T^a$ that ran, the oracle did best under these:

  #ruled-table(
    (auto,) + (1fr,) * facts.best_exponents.len(),
    ($T$, ..facts.best_exponents.map(it => $2^#int(calc.round(calc.log(it.size, base: 2)))$)),
    (
      [Best $a$],
      ..facts.best_exponents.map(it => num(it.exponent, digits: 2)),
      [Excess, in thousandths],
      ..facts.best_exponents.map(it => thousandths(it.excess)),
    ),
  )
]
#for it in forecasts.filter(it => "power" in it.scores and "oracle_power" in it.scores) [
  #let (power, oracle_power, ..) = it.scores
  In #raw(it.case) the network ends with an excess of #num(power.population, digits: 2), and the oracle
  with #num(oracle_power.population, digits: 2). The network's steepest slope is
  #num(power.measured_slope), under a bound of #num(power.lipschitz).
]

#plot("universality_schedules")

== Finding: the parts of the excess

A network's excess is the sum of four parts. The _floor_ is the excess of the best $L$-Lipschitz
function. The _finite sample_ is what the oracle adds to it, on the network's data. The
_architecture_ is what a network of this size adds to the floor after #num(facts.ideal_steps) steps on
the true conditional mean. If the network itself did better, it stands in. That is an upper estimate, since a better such network may exist.
_Training_ is the rest. It is negative where the network, by missing the minimum that the theorem
assumes, fits less of the noise than the oracle.
#if facts.parts == () [No case of this run measures the parts.]
#for it in facts.parts [
  In #raw(it.case), at $T$ = #num(it.size) and a width of #num(it.width), they are these, in millionths:

  #ruled-table(
    (1fr,) * 5,
    ($L$, [Floor], [Finite sample], [Architecture], [Training]),
    it.rows.map(row => (
      num(row.lipschitz),
      ..("floor", "sample", "architecture", "training").map(part => num(1e6 * row.at(part))),
    )),
  )
]

#plot("universality_parts")

== Finding: a process that is not Markov

The theorem assumes that the window holds all that matters of the past. On `fading` none does, so
every window is a control, short of the 32 observations that the simulation itself reads. The least excess that a window allows comes from Bayes's rule for the part
of $g$ that it misses.
#let short = forecasts.filter(it => it.window != none and "paper" in it.scores)
#if short == () [No case of this run has a window that is too short.]
#for it in short [
  With a window of #num(it.window), #raw(it.case) ends at #num(it.scores.paper.population, digits: 2)#if (
    it.window_floor != none
  ) [, and the least is #num(it.window_floor, digits: 2)].
]

#plot("universality_window")

== Finding: the lemmas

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
