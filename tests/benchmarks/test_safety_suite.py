import pytest

from liplearn.benchmarks import Benchmarks, safety


def test_the_tube_is_narrow_and_is_that_of_the_scan(monkeypatch):
    for name, value in {"PLANS": 9, "LOGS": 2, "MARGINS": [0, 0.1]}.items():
        monkeypatch.setattr(safety, name, value)
    true, loose, euclidean = (row["median_width"] for row in safety.measure(Benchmarks()))
    assert true <= 0.07 < loose < 1 < euclidean

    monkeypatch.setattr(safety, "numpy_scan", lambda *arguments: 0)
    with pytest.raises(AssertionError):
        next(safety.measure(Benchmarks()))
