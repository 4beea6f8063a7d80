import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from liplearn.benchmarks import Benchmarks, measurements


def test_without_its_files_the_suite_says_so(tmp_path):
    (row,) = measurements.measure(Benchmarks())
    assert "benchmarks.data" in row["note"]
    with pytest.raises(OSError, match=r"Folds5x2_pp\.xlsx: No such file"):
        list(measurements.measure(Benchmarks(data=tmp_path)))


def test_stand_ins_for_the_files_give_the_errors_built_into_them(tmp_path, monkeypatch):
    monkeypatch.setattr(measurements, "SILVERBOX_ROWS", slice(100, None))
    monkeypatch.setattr(measurements, "best_time", lambda work, repeats=1: (1.0, work()))
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({"x": rng.integers(0, 3, 300), "EP": rng.choice([-1, 1], 300)})
    noise.to_excel(tmp_path / "Folds5x2_pp.xlsx", index=False)
    noise.assign(TARGET=noise["x"])[["x", "TARGET"]].to_csv(
        tmp_path / "airfoil_self_noise.dat", index=False
    )
    u = rng.normal(size=(2, 500))
    y = lfilter([0, 1], [1, -0.5], u)
    pd.DataFrame({"V1": u[0], "V2": y[0]}).to_csv(tmp_path / "SNLS80mV.csv", index=False)
    # The test record has another gain, so only a run over it can show this error.
    tanks = {"uEst": u[0], "yEst": y[0], "uVal": u[1], "yVal": 2 * y[1]}
    pd.DataFrame(tanks).to_csv(tmp_path / "dataBenchmark.csv", index=False)

    rows = pd.DataFrame(measurements.measure(Benchmarks(data=tmp_path)))
    rmse = rows.set_index(["data", "model"])["rmse"]
    assert rmse["power plant", "interpolation"] == pytest.approx(1, abs=0.01)
    assert rmse["airfoil", "interpolation"] < 1e-6
    assert rmse["Silverbox", "linear"] < 1e-9
    assert rmse["cascaded tanks", "linear"] == pytest.approx(
        np.sqrt(np.mean(y[1, 12:] ** 2)), rel=0.01
    )
