#import "parts.typ": *

#set document(title: "Numerical tests of Lipschitz learning", date: none)
#set page(paper: "a4", margin: (x: 2.1cm, y: 2.2cm), numbering: "1")
#set text(size: 10pt)
#set par(justify: true)
#set heading(numbering: "1.1")
#show heading.where(level: 2): set text(size: 10.5pt)
#show figure.caption: it => align(left, text(size: 9pt, it))
#show raw: set text(size: 1.05em)

#align(center, text(size: 17pt, weight: "bold")[Numerical tests of Lipschitz learning])

#if findings.any(it => it.smoke_test) {
  block(fill: rgb("#fdf0d5"), inset: 8pt, width: 100%)[
    *This run is a smoke test.* Its studies are miniatures that show that the workflow works. Their
    samples are too few and too small to test a limit, so do not rely on the verdicts.
  ]
}

#include "summary.typ"
#for it in findings {
  pagebreak(weak: true)
  include "studies/" + it.study + ".typ"
}
#pagebreak(weak: true)
#include "corrections.typ"
#include "method.typ"
#include "appendix.typ"
