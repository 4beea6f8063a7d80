#import "parts.typ": *

= Claims and verdicts

#ruled-table(
  (auto,) * 5 + (1fr,),
  ([Claim], [Says], [Study], [Tests], [Controls], [Extensions]),
  all-claims
    .map(row => (row.study, row.claim))
    .dedup()
    .map(((name, claim)) => (
      claim,
      yaml("claims.yaml").at(claim, default: ""),
      raw(name),
      ..("test", "control", "extension").map(role => [
        #counts(rows(study: name, claim: claim, role: role)).join(linebreak())
      ]),
    )),
)

A _test_ meets the assumptions of its claim. A _control_ breaks one on purpose, and must not come
out supported. An _extension_ lies outside what is proved. A simulation cannot prove a limit, so
each verdict describes the simulated range alone. @method gives the rules, and @appendix every
measurement.

The claims are from "Lipschitz Interpolation: Non-parametric Convergence under Bounded Stochastic
Noise" by Huang, Roberts and Calliess (arXiv:2310.07039). Those of the study `universality` are
from "Nonparametric Online Learning Using Lipschitz Regularized Deep Neural Networks".

#plot("overview")
