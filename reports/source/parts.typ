// What the sections share. Every number in the report comes from `findings.json`.

#let findings = json("findings.json")
#let margins = findings.first().margins
#let study(name) = findings.find(it => it.study == name)
#let all-claims = findings.map(it => it.claims).sum()

// The rows of claims.csv that have these column values.
#let rows(..columns) = all-claims.filter(row => (
  columns.named().pairs().all(((key, value)) => row.at(key) == value)
))

// A number to some significant digits, with a power of ten if it is very large or very small.
#let num(value, digits: 3) = {
  if value == none { return [–] }
  if value == 0 { return [0] }
  let exponent = calc.floor(calc.log(calc.abs(value)) + 1e-9)
  if -4 < exponent and exponent < 5 {
    return str(calc.round(float(value), digits: calc.max(digits - 1 - exponent, 0)))
  }
  let mantissa = calc.round(value / calc.pow(10.0, exponent), digits: digits - 1)
  if mantissa == 1 { $10^#exponent$ } else { box($#str(mantissa) times 10^#exponent$) }
}
#let percent(share, digits: 3) = [#num(100 * share, digits: digits)%]
#let span(values) = {
  let (low, high) = (num(calc.min(..values)), num(calc.max(..values)))
  if low == high { low } else [#low to #high]
}
#let listed(items) = items.join(", ", last: " and ")
#let counted(count, noun) = [#count #noun#if count != 1 [s]]
#let interval(row) = if row.ci_low == row.ci_high [–] else [#num(row.ci_low) to #num(row.ci_high)]
#let measured(row) = [#num(row.measured) (95% interval #interval(row))]

#let ROLES = (
  test: [Tests],
  control: [Controls],
  extension: [Extensions],
  counterexample: [Counterexamples],
)
#let VERDICTS = (supported: rgb("#02734f"), inconclusive: luma(90), contradicted: rgb("#b34700"))
#let verdict(name) = text(fill: VERDICTS.at(name), name)

// "3 supported", "1 inconclusive"
#let counts(rows) = (
  VERDICTS
    .keys()
    .map(name => (name, rows.filter(row => row.verdict == name).len()))
    .filter(((name, count)) => count > 0)
    .map(((name, count)) => [#count #verdict(name)])
)
#let tally(rows) = listed(counts(rows))

// The verdicts on one claim, by role. It names the tests that failed and the controls that did not.
#let finding(name, claim) = {
  let of(role) = rows(study: name, claim: claim, role: role)
  let named(rows) = listed(rows.map(row => row.case).dedup().map(raw))
  if rows(study: name, claim: claim) == () { return [No case of this run measures #claim.] }
  [*#claim.*]
  for (role, title) in ROLES {
    if of(role) != () [ #title: #tally(of(role)).]
  }
  let tests(verdict) = of("test").filter(row => row.verdict == verdict)
  if tests("contradicted") != () [
    Contradicted, although the assumptions hold: #named(tests("contradicted")).
  ]
  if tests("inconclusive") != () [ The run cannot decide #named(tests("inconclusive")).]
  let blind = of("control").filter(row => row.verdict == "supported")
  if blind != () [ The verdict rule failed to detect the broken assumption in #named(blind).]
}

#let ruled-table(columns, align: left, header, cells) = {
  set text(size: 8.5pt)
  set par(justify: false)
  show: block.with(breakable: cells.flatten().len() > 100)
  table(
    columns: columns,
    align: align,
    stroke: none,
    inset: (x: 4pt, y: 2.6pt),
    table.header(table.hline(), ..header.map(strong), table.hline(stroke: 0.4pt)),
    ..cells.flatten(),
    table.hline(),
  )
}

// A figure at the size it was drawn at, or the text's width if that is less.
#let plot(name) = figure(image(name + ".pdf"), caption: read("captions/" + name + ".rst").trim())

// The levels at which a study's errors stop, beside the formulas of @floors.
#let floors(name) = if rows(study: name, claim: "Error floor") != () {
  [#finding(name, "Error floor") The formulas are in @floors.]
  align(center, ruled-table(
    5,
    ([Case], [Error], [Predicted floor], [At the largest size], [Verdict]),
    rows(study: name, claim: "Error floor").map(row => (
      raw(row.case),
      row.quantity,
      num(row.predicted),
      num(row.measured),
      verdict(row.verdict),
    )),
  ))
}
