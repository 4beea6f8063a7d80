"""Timings of the public interface beside the best alternatives.

A suite is a module with `measure(settings)`, which yields the rows of its table.
"""

from typing import Literal, get_args

from pydantic import DirectoryPath

from liplearn.schema import Strict

Suite = Literal["estimators", "guarantees", "safety", "loops", "networks", "measurements"]


class Benchmarks(Strict):
    suites: list[Suite] = list(get_args(Suite))
    """What the target `benchmarks` times. Each writes `results/benchmarks/SUITE.csv`."""
    data: DirectoryPath | None = None
    """The folder that holds the public measurement files."""
