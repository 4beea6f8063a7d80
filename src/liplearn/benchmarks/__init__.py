"""Timings of the public interface beside the best alternatives."""
