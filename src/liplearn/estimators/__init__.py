"""The scikit-learn interface over the kernels."""
