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
$(log n \/ n)^(1 \/ (d + eta))$. *Corollaries 18 and 23* extend the two to several outputs, with
noise in the observations alone or, by a footnote, in the state too.

As printed, Corollaries 9 and 18 take the supremum over all bounded $L^*$-Lipschitz $f$ before the
limit. In that form they do not hold (@tents). Rows with their names test the limit _for one fixed_
$f$, which does hold (@covering). The printed form has rows of its own.

== Set-up

In the system `saturating`, an output is its mean input plus the mean of $0.4 sin 2.5 y$ over the
past of the next output in a ring, clipped to $plus.minus 1 \/ 2$. In the $oo$-norm $L^* = 2$, which
is attained at the origin. An input in $[-1, 1]$ can saturate $f$ either way from any past, so a
uniform one meets Definition 10 if $x_n$ holds no past inputs and the density of the noise is bounded
away from 0, which for `power` noise means $eta <= 1$. The error at $n$ is the mean over the
steps from $0.7 n$ to $n$, in the 1-norm over the outputs.

With $L < L^*$ the error can fall through a whole run, and stop only later. So every step also
checks that $f(x_n)$ lies between the bounds, as it must if $L >= L^*$, and one failure contradicts
the case. If none is seen, a case with $L < L^*$ is still at best inconclusive. No level is tested for
it: the floor of the sup error only bounds the error along a trajectory.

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

For one fixed $f$: #finding("online", "Corollary 9")

For one fixed $f$: #finding("online", "Corollary 18")

#finding("online", "Corollary 11") #rates("Corollary 11")

#finding("online", "Corollary 23") #rates("Corollary 23")

A slope may exceed its exponent: the logarithm in the rate pays for the worst point of the domain,
and these errors are taken at one point.

== A counterexample to the supremum over $f$ <tents>

For each $n$ let $delta = 1 \/ (4 (2^n - 1))$ and
$ f_n (y) = delta + 2 op("dist")(y, 1/2 ZZ). $
Every $f_n$ has $L^* = 2$ and lies in $[0, 1]$. Take one lag, a constant input, the start $y_0 = 0$,
$L = 2$, and noise of $plus.minus 1 \/ 2$ with a fair sign, which meets Assumptions 1 and 7. The noise
enters the state for Corollary 9, and only the observations for Corollary 18.

+ The noise is a whole period of $f_n$. So in both settings $z_k = y_k mod 1 \/ 2$ obeys
  $z_(k+1) = delta + 2 z_k$ up to step $n$, and $z_k = delta (2^k - 1)$. The first $n$ samples have
  $z_k < 1 \/ 8$, and the next query has $z_n = 1 \/ 4$, where $f_n = delta + 1 \/ 2$.
+ At that query, a sample at $z_k$ on the same tooth and with the noise $e_k$ offers the ceiling
  $delta + 1 \/ 2 + e_k$ and the floor $delta - 1 \/ 2 + 4 z_k + e_k$. A sample on another tooth is at
  least $1 \/ 4$ away, and offers a floor below $delta + 1 \/ 4$.
+ So the floor is at most $delta + 1 \/ 2$. Once one sample on that tooth has had $e_k = -1 \/ 2$, the
  ceiling is $delta$, and the prediction at most $delta + 1 \/ 4$. The error is then at least $1 \/ 4$,
  and the chance of this tends to 1.

More exactly, the error tends to $(1 - 2^(-J)) \/ 2$ if the last sample on that tooth with
$e_k = 1 \/ 2$ is $J$ steps old. Its mean tends to $40 \/ 99$ for Corollary 9, and to $1 \/ 3$ for
Corollary 18. To check by hand, take $n = 3$ with the noise outside the state. The samples lie at
$0$, $1 \/ 28$ and $3 \/ 28$, and the query at $7 \/ 28$. The noises $-, +, +$ give the ceiling
$1 \/ 28$ and the floor $13 \/ 28$, so the prediction is $7 \/ 28$ where $f_3 = 15 \/ 28$. A simulation
must keep the state exact, since each step doubles a rounding error. This one counts it in whole
multiples of $delta$.

The printed proof waits for a step $N_1$ after which the state meets only cells that it visits
infinitely often. That step depends on $f$, and for $f_n$ the state first reaches $1 \/ 4$ at step $n$.
Corollary 11, Theorem 19 and Corollary 21 concern one $f$, and are not affected.

#if facts.tents == (:) [No case of this run simulates these maps.] else [
  #for claim in ("Corollary 9 as printed", "Corollary 18 as printed") {
    if of(claim: claim) != () [#finding("online", claim) ]
  }
  #for (name, tent) in facts.tents [
    In #raw(name) the mean error is at least #num(tent.least_error) at every $n$ from
    #span(tent.horizons).
    #for row in of(claim: "Error floor", case: name) [
      It ends at #measured(row), against the limit #num(row.predicted): #verdict(row.verdict).
    ]
  ]

  #plot("online_counterexample")
]

== What does hold <covering>

Take the metric of Assumption 6, a fixed start, inputs that do not anticipate the noise, and
Assumption 1 for each output. The states are bounded, so cover them with $m$ cells of diameter $r$.
Let $p$ be the smaller of the chances that the noise lies within $epsilon$ of its upper and of its
lower bound. Once a cell has seen both, both bounds lie within $epsilon + (L + L^*) r$ of $f$ in it.
Call a step _early_ if its cell has not. A cell waits for at most $2 \/ p$ visits on average, so
$ sum_n PP("step" n "is early") <= 2 m \/ p quad "for every" f. $
After the first step the error is bounded, and $epsilon$ and $r$ are arbitrary. The terms of the sum
tend to 0, so _for each fixed_ $f$ every moment of the error and of the width tends to 0. The bound on
the sum is the same for all $f$, so the _average over time_ of the mean error tends to 0 uniformly in
$f$. A late large error is possible, but not many.

#finding("online", "Time average")
#if facts.tents != (:) [
  Each trial takes the largest average over the simulated tent maps, which are not the whole class.
]

== LACKI is consistent online <lacki-online>

The paper warns that it may not be, since a trajectory need never reveal $L^*$. But a constant that
stalls does no harm, if $lambda$ is the true width $2 macron(e)$ of the noise. Let LACKI use
$kappa L(n)$ with $kappa >= 1$, and write $frak(u)$ and $frak(l)$ for its ceiling and floor.

+ Two samples differ by at most $L^*$ times their distance plus $2 macron(e)$, so $L(n) <= L^*$. Hence
  $frak(u)$ is at most the ceiling $frak(u)^*$ of $kappa L^*$, and $frak(l)$ at least its floor $frak(l)^*$.
+ Definition 13 and the triangle inequality give $frak(l) - frak(u) <= 2 macron(e)$.

So on every sample path, and at every point,
$ frak(l)^* - macron(e) <= frak(l) - macron(e) <= (frak(u) + frak(l)) / 2 <= frak(u) + macron(e) <= frak(u)^* + macron(e). $
The outer terms are the bounds of $kappa L^*$ on the same data. They enclose $f$ too, and close in on
it along any trajectory by @covering. So LACKI's error vanishes for each fixed $f$. This argument is
not in the paper, so its rows are extensions.

#if facts.lacki_constants == (:) [No case of this run uses LACKI.] else [
  #finding("online", "LACKI online")
  A row is contradicted if LACKI leaves the bounds of $L^*$ at any step.
  #for (name, constant) in facts.lacki_constants [
    #let case = cases.find(case => case.name == name)
    #let factor = case.at("allowance_factor", default: 1)
    In #raw(name)#if factor != 1 [, where $lambda$ is #num(factor) times the width,] the mean
    constant ends at #num(constant) against $L^*$ = #num(case.best_lipschitz).
    #for row in of(claim: "Error floor", case: name, quantity: "LACKI's error") [
      Its error ends at #measured(row), against #num(row.predicted):
      #verdict(row.verdict)#if row.note.starts-with("still") [, #row.note].
    ]
  ]
]

The system `cliff` is built to stall the constant: it starts above a steep slope, falls, and never
returns. A wrong $lambda$ is contradicted when the prediction leaves the bounds of $L^*$. If it is too
small, ever closer samples drive $L(n)$ up until the nearest one alone decides, so the mean error
tends to that of one noisy sample. If it is too large, half the surplus only bounds the limiting
error, and no level is tested.
