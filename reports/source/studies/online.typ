#import "../parts.typ": *
#let (cases, facts, ..) = study("online")
#let of(..columns) = rows(study: "online", ..columns)
#let rates(claim) = for row in of(claim: claim, role: "test") [
  The slope of #raw(row.case) is #measured(row), against #num(row.predicted).
]

= Online learning

== Statement

A system $y_n = f(x_n) + e_n$ is predicted one step ahead while it is being learned. Here $x_n$
holds past outputs, and the current and past inputs. Let $f$, the inputs and the noise be bounded,
and $L >= L^*$. *Corollary 9:* every moment of $f(x_(n+1)) - hat(f)_n (x_(n+1))$ tends to 0, whether
or not the inputs explore. The paper says the same of the worst-case bounds. *Corollary 11:* if
$x_n$ keeps visiting every part of its range (Definition 10), the mean error is at most of the order
$(log n \/ n)^(1 \/ (d + eta))$. *Corollaries 18 and 23* extend the two to several outputs.

== Set-up

In the system `saturating`, an output is its mean input plus the mean of $0.4 sin 2.5 y$ over the
past of the next output in a ring, clipped to $plus.minus 1 \/ 2$. In the $oo$-norm $L^* = 2$, which
is attained at the origin. An input in $[-1, 1]$ can saturate $f$ either way from any past, so a
uniform one meets Definition 10 if $x_n$ holds no past inputs. The error at $n$ is the mean over the
steps from $0.7 n$ to $n$, in the 1-norm over the outputs. Each case has one $f$, so the supremum
over the class is not tested.

#ruled-table(
  (auto, 1fr, 1fr, auto, auto, auto, auto, auto, auto),
  ([Case], [System], [Input], [Outputs], $d$, $L \/ L^*$, [Noise width], [Steps], [Trials]),
  cases.map(case => (
    ..(case.name, case.system, case.input).map(raw),
    ..("outputs", "d", "lipschitz_factor", "noise_width", "steps", "replicates").map(key => num(
      case.at(key),
    )),
  )),
)

#plot("online_errors")

== Finding

#finding("online", "Corollary 9")

#finding("online", "Corollary 18")

#finding("online", "Corollary 11") #rates("Corollary 11")

#finding("online", "Corollary 23") #rates("Corollary 23")

A slope may exceed its exponent: the logarithm in the rate pays for the worst point of the domain,
and these errors are taken at one point.

== Is LACKI consistent online?

The paper warns that it may not be, since a trajectory need never reveal $L^*$. The system `cliff`
is built to that end. It starts above a steep slope, falls, and never returns.

#if facts.lacki_constants == (:) [No case of this run uses LACKI.] else [
  #for (name, constant) in facts.lacki_constants [
    #let error = of(claim: "LACKI online", case: name, rule: "vanishes").first()
    In #raw(name) the mean constant ends at #num(constant) against $L^*$ =
    #num(cases.find(case => case.name == name).best_lipschitz), and that the error vanishes is
    #verdict(error.verdict), with the slope #num(error.measured).
  ]
]

A constant that stalls does no harm, as long as $lambda$ is the true width $2 macron(e)$ of the
noise. Let $a >= 0$ and $b >= 0$ be the distances from $f(x)$ to the upper and the lower bound that
$L^*$ gives on the same samples. Since $L(n) <= L^*$, LACKI's envelopes obey
$frak(u) <= f - macron(e) + a$ and $frak(l) >= f + macron(e) - b$. Definition 13 and the triangle
inequality give $frak(l) - frak(u) <= lambda$. Together,
$ -b <= hat(f)_n (x) - f(x) <= a. $
So LACKI's error is at most the width of those bounds, and vanishes whenever that width does: under
the assumptions of Corollary 9, no system makes it inconsistent. This argument is not in the paper.
#let checks = of(claim: "LACKI online", rule: "at most")
#if checks != () [
  That the error stays within the width was checked at every step of every trial: #tally(checks).
]
