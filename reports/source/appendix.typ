#import "parts.typ": *

#set page(flipped: true, margin: 1.8cm)

= Settings and measurements <appendix>

Each `results/STUDY.nc` holds the full settings of its cases, and `results/claims.csv` the rows
below. Under `rate` and `vanishes` the measurement is a slope. A maximum has no interval.

#for it in findings [
  #heading(level: 2, raw(it.study))

  Seed #it.seed. #counted(it.cases.len(), "case"). Replicates of a case:
  #span(it.cases.map(case => case.replicates)). Made with #listed(it.versions).

  #if it.claims != () {
    show raw: set text(size: 0.9em)
    ruled-table(
      (auto, auto, auto, 1fr, auto, auto, auto, auto),
      ([Claim], [Case], [Role], [Quantity], [Predicted], [Measured], [95% interval], [Verdict]),
      it.claims.map(row => (
        row.claim,
        raw(row.case),
        row.role,
        row.quantity + if row.note != "" { text(fill: luma(90))[ (#row.note)] },
        if row.rule == "vanishes" [vanishes] else [#row.rule #num(row.predicted)],
        num(row.measured),
        interval(row),
        verdict(row.verdict),
      )),
    )
  }
]
