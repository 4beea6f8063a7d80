"""The user's own tables and time series, beside a linear model and nearest neighbours."""

FIGURES = ["measurements_errors", "measurements_predictions"]
