#import "../parts.typ": *
#let (cases, facts, ..) = study("measurements")
#show table: block.with(breakable: false)
#let column(name) = if name.contains(regex("^\\d+$")) [column #name] else { raw(name) }
#let error(value) = if value == none [diverged] else { num(value) }

= Measured data

== Statement

Nobody knows the Lipschitz constant or the noise bound of most real data, so nothing here tests a
theorem. Each file is fitted as `liplearn fit` would fit it, and these claims are extensions.
*Accuracy:* interpolation has a held-out error no larger than a linear model's. *Calibration:* a
table's conformal interval misses the stated share of new rows. It is calibrated, and not
guaranteed. *Given constants:* no held-out row violates the bounds of Remark 2, where the config
gives a constant and a noise bound. Data can refute these, and never confirm them.

== Set-up

The interpolator scales each input by cross-validation on the rows that it is fitted to, which also
decides whether it corrects a linear trend. The baselines are least squares, and the mean of five
nearest neighbours on standardised inputs. Rows with equal inputs are held out together, but a
table with a clock is split in order of time. So is a series. Its models and their lags are chosen by a free run within the
earlier rows, and scored by a free run over the later ones. They have no bounds, since measured
lags are noisy. The 95% intervals leave out each tenth of the held-out rows, so they are too narrow for
a series whose memory is longer than that.

#for case in cases {
  let it = facts.at(case.name)
  let is-dynamic = it.interval == none
  let is-random = it.at("split", default: "random") == "random"
  let sources = if is-dynamic { ([its own past],) } else { () } + it.features.map(column)
  heading(level: 2, raw(case.name))

  [The file #raw(case.file) has #counted(it.rows, "row")#if case.credit != "" [: #case.credit].
    The models predict #column(it.target) from #listed(sources), and are scored on
    #counted(it.rows_held_out, "held-out row")#if case.replicates > 1 and is-random [
      in each of #case.replicates random splits].
    #it.notes.join(" ")]

  let models = it.models.pairs()
  if is-dynamic {
    ruled-table(
      5,
      ([RMSE], [Lags], [Validation run], [Held-out run], [One step ahead]),
      models.map(((name, score)) => (
        name,
        str(score.lags),
        ..(score.validation_rmse, score.rmse, score.one_step_rmse).map(error),
      )),
    )
    [Validation chose the model "#it.model".]
  } else {
    ruled-table(2, ([Model], [RMSE]), models.map(((name, score)) => (name, error(score.rmse))))
    let (nominal, coverage, width, ..) = it.interval
    if nominal == none [The errors drift with time, so no coverage is promised.] else if (
      width == none
    ) [The distinct inputs are too few to calibrate a #percent(nominal) interval.] else [
      The #percent(nominal) interval is #sym.plus.minus#num(width / 2), and covers
      #percent(coverage) of the held-out rows.
    ]
    if it.at("seen_rmse", default: none) != none [
      These errors are at new inputs. At a replicated setting, the RMSE is #num(it.seen_rmse).
    ]
    if it.at("remote_rmse", default: none) != none [
      The rows lie on levels or in clusters. Away from them, the RMSE is about #num(it.remote_rmse).
    ]
  }

  let accuracy = rows(study: "measurements", case: case.name, claim: "Accuracy").first()
  if accuracy.ci_high != none [
    The error of "#accuracy.note" over that of the linear model is #measured(accuracy).
  ]
  if it.bounds != none [
    With $L$ = #num(case.lipschitz) and $macron(e)$ = #num(case.noise_bound), the bounds have a mean
    width of #num(it.bounds.width), and #counted(it.bounds.violations, "held-out violation") in
    #counted(it.bounds.splits, "split").
  ]
  if it.refutation != none [ #it.refutation]
}

== Finding

#for claim in rows(study: "measurements").map(row => row.claim).dedup() [
  #finding("measurements", claim)

]

#plot("measurements_errors")
#plot("measurements_predictions")
