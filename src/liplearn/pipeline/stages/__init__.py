"""One module a rule. Each has `run(inputs, outputs, **task)`."""
