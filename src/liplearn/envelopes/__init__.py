"""The one core: a metric, and the envelopes that samples give in it. No scikit-learn."""
