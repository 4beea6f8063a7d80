"""The scikit-learn interface over the envelopes."""
