"""One folder a study: its settings, simulation, claims and figures."""
