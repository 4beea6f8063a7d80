"""Lemma 14 and Theorem 15: learning the constant along with the function."""

FIGURES = ["lacki_convergence", "lacki_coverage"]
