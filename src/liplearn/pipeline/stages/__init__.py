"""One module a rule. Each has `run`, which takes the rule's inputs, parameters and outputs."""
