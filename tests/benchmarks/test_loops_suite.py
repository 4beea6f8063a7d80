import pytest

from liplearn.benchmarks import Benchmarks, loops


def test_the_suite_races_a_rescan_that_gives_the_same_states(monkeypatch):
    for name, steps in {"RACE": 200, "SHORT": 1000, "LONG": 2000}.items():
        monkeypatch.setattr(loops, name, steps)
    _, set_point, random = loops.measure(Benchmarks())
    assert set_point["samples_kept"] < random["samples_kept"] < 2000

    monkeypatch.setattr(loops, "numpy_rescan", lambda *arguments: 0)
    with pytest.raises(AssertionError):
        next(loops.measure(Benchmarks()))
