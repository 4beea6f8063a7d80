#import "parts.typ": *

= Where the papers needed a correction <corrections>

The studies test the readings on the right.

== Lipschitz interpolation

#ruled-table(
  (1fr, 1.7fr),
  ([As printed], [As read here]),
  (
    [Corollaries 9 and 18, with the supremum over $f$ inside the limit],
    [In this form they do not hold: the proof's $N_1$ depends on $f$, and the study `online` has a
      counterexample. The limit holds for each fixed $f$, which is all that Theorem 19 and Corollary
      21 use. The error's average over time tends to 0 uniformly in $f$.],
    [LACKI is "not necessarily asymptotically consistent" online, after Theorem 15],
    [With $lambda = 2 macron(e)$ its one-step error does tend to 0 for each fixed $f$, even if $L(n)$
      stays below $L^*$. The study `online` has the proof.],
    [Averaging methods can be expected to converge faster for $eta > 2$, after Theorem 7],
    [They also need noise of mean 0, which Assumptions 1 and 2 do not give.],
    [Boundary regression with $frak(u) + macron(e)_1 + macron(e)_2$],
    [With Remark 2's signs, $macron(e)_1 < 0 < macron(e)_2$, the offset is the width of the noise,
      $macron(e)_2 - macron(e)_1$. The printed sum is right if both stand for sizes.],
    [The exponent $alpha \/ (eta d + alpha)$, after Corollary 8],
    [A misprint for Theorem 7's $alpha \/ (d + eta alpha)$, which the sentence says that it equals.],
    [Assumption 7, for all $epsilon > 0$],
    [Its intervals are empty once $epsilon$ passes the width of the noise. For smaller $epsilon$ it
      is Assumption 1 for each component.],
    [The pendulum's law $u = -hat(f) - K_1 x_1 - K_2 x_2$],
    [It drives the state to 0, a full turn from the set-point $2 pi$. For equation (5), the gains must
      act on the error: $u = -hat(f) + K_1 zeta_1 + K_2 zeta_2$, with $zeta = xi - x$.],
    [$M zeta + Delta d$ in equation (5)],
    [The scalar $d$ enters the velocity alone, and with the other sign: $M zeta - Delta (0, d)$. No
      conclusion changes.],
  ),
)

These are not mistakes. The paper leaves them open, and a simulation must choose.

#ruled-table(
  (1fr, 1.7fr),
  ([Left open], [As read here]),
  (
    [Remark 2 allows noise in $[macron(e)_1, macron(e)_2]$, without formulas],
    [The bounds are $frak(u) - macron(e)_1$ and $frak(l) - macron(e)_2$, and the prediction is midway
      between them. LACKI takes $lambda = macron(e)_2 - macron(e)_1$.],
    [Assumption 2 bounds the tails from below, so any larger $eta$ meets it too],
    [The laws used here have an exact $eta$.],
    [Theorem 7 names $p in NN$, and Assumption 6 also $p = oo$],
    [The norms are equivalent, so the rate is the same.],
    [The pendulum has a fixed set-point],
    [For a moving reference the law gains a feedforward term.],
  ),
)

== Lipschitz networks

#ruled-table(
  (1fr, 1.7fr),
  ([As printed], [As read here]),
  (
    [$max$ in the definition of $cal(V)^*$],
    [It is a minimum.],
    [The sum in Theorem 2],
    [It needs the factor $1 \/ T$, which its proof has. It also scores $f_T$ on the data that trained
      it, while Definition 3 is about the prequential loss, for which the paper gives no proof.],
    [Theorem 2, with no condition on $L_T$],
    [The bound must tend to infinity, and slowly. The proof takes $O((log T)^(1 \/ m + 2))$, read
      here as $c (log T)^(1 \/ (m + 2))$, with Lemma 3's $m$ and a free $c$.],
    [Lemma 3, applied to whole blocks],
    [A block's dimension grows with $T$, and taking one window from each mends that.],
    [Definition 2],
    [The conditioning is on $sigma_l$, and exponential mixing means $beta_m <= c exp(-m^r)$.],
    [The conclusion, that algebraic mixing was proved],
    [It is asserted in a remark, and Theorem 2 covers exponential mixing. Here it is an extension.],
  ),
)

The paper assumes that a network attains the least empirical loss, and the study measures the gap.
Lemma 3 does not give its constants, so only its rate can be tested.
