#import "parts.typ": *

= Where the papers needed a correction <corrections>

The studies test the readings on the right.

== Lipschitz interpolation

#ruled-table(
  (1fr, 1.7fr),
  ([As printed], [As read here]),
  (
    [The envelopes $frak(u)$ and $frak(l)$ of Definition 1],
    [Under noise they tend to $f - macron(e)$ and $f + macron(e)$, so they enclose nothing. The
      bounds are those of Remark 2.],
    [Asymmetric noise in $[e_1, e_2]$],
    [The bounds are $frak(u) - e_1$ and $frak(l) - e_2$, and the prediction is midway between them.
      Definition 1 by itself has the bias $(e_1 + e_2) \/ 2$. LACKI takes $lambda = e_2 - e_1$.],
    [Boundary regression with $frak(u) + macron(e)_1 + macron(e)_2$],
    [The offset is the width of the noise, $e_2 - e_1$.],
    [The exponent $alpha \/ (eta d + alpha)$, after Corollary 8],
    [It is $alpha \/ (d + eta alpha)$, as in Theorem 7.],
    [Assumption 2],
    [It bounds the tail from below only, so any larger $eta$ meets it too. The laws used here have
      an exact $eta$.],
    [$p in NN$ in Theorem 7],
    [$p = oo$ is covered as well, by Assumption 6.],
    [The intervals in Assumption 7],
    [They do not make the bounds tight. Assumption 1 is applied to each component.],
    [The pendulum's law $u = -hat(f) - K_1 x_1 - K_2 x_2$],
    [It drives the state to 0 and not to the set-point. The gains must act on the error
      $zeta = xi - x$, and a moving reference needs a feedforward term.],
    [$M zeta + Delta d$ in equation (5)],
    [The disturbance enters the velocity alone, and with the other sign: $M zeta - Delta (0, d)$.],
    [The pendulum as an instance of Theorem 19],
    [$M$ is stable but expands the 1-norm and the 2-norm, so only Corollary 21 applies.],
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
    [It needs the factor $1 \/ T$. It also scores $f_T$ on the data that trained it, while
      Definition 3 is about the prequential loss, for which there is no proof.],
    [The schedule $O((log T)^(1 \/ m + 2))$],
    [$L_T = c (log T)^(1 \/ (m + 2))$ for $m$ inputs, with $c$ free.],
    [Lemma 3, applied to whole blocks],
    [A block's dimension grows with $T$, and taking one window from each mends that. The lemma's
      constants are not given, so only its rate can be tested.],
    [Definition 2],
    [The conditioning is on $sigma_l$, and exponential mixing means $beta_m <= c exp(-m^r)$.],
    [Algebraic mixing, and networks that attain the minimum],
    [The first is claimed without proof and the second is assumed. Both are measured here.],
  ),
)
