"""Seeds, sampling, the sup-norm bracket and closed loops."""
