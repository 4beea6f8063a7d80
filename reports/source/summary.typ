#import "parts.typ": *

= Claims and verdicts

#ruled-table(
  (auto, 1fr) + (auto,) * 4,
  ([Claim], [Says], [Study], [Tests], [Controls], [Others]),
  all-claims
    .map(row => (row.study, row.claim))
    .dedup()
    .map(((name, claim)) => (
      claim,
      yaml("claims.yaml").at(claim, default: ""),
      raw(name),
      ..(("test",), ("control",), ("extension", "counterexample")).map(roles => [
        #counts(rows(study: name, claim: claim).filter(row => row.role in roles)).join(linebreak())
      ]),
    ).map(text.with(size: 7.5pt))),
)

A _test_ meets the assumptions of its claim. A _control_ breaks one on purpose, and must not come
out supported. Of the others, an _extension_ lies outside what is proved, and a _counterexample_
meets the printed assumptions and should contradict the printed claim. A simulation cannot prove a limit, so
each verdict describes the simulated range alone. @method gives the rules, and @appendix every
measurement.

The numbered claims are from "Lipschitz Interpolation: Non-parametric Convergence under Bounded Stochastic
Noise" by Huang, Roberts and Calliess (arXiv:2310.07039). Those of the study `universality` are
from "Nonparametric Online Learning Using Lipschitz Regularized Deep Neural Networks". The
condition on $eta$ is the first paper's too. The other claims are this project's own.

#plot("overview")
