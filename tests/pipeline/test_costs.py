import pytest
import yaml
from tiny import tiny

from liplearn.pipeline.batches import plan_batches
from liplearn.pipeline.costs import cost_table
from liplearn.studies.rates.settings import Case


def test_estimates_are_scaled_by_the_measured_jobs(finished, monkeypatch):
    monkeypatch.chdir(finished)
    monkeypatch.syspath_prepend(finished)
    settings, larger = finished / "settings.yaml", finished / "larger.yaml"
    larger.write_text(yaml.safe_dump(tiny({"replicates": 400}, output="larger")))
    logs = [path.read_text() for path in finished.glob("logs/simulate/**/*.log")]
    seconds = sum(float(log.removeprefix("CPU seconds:")) for log in logs)

    same, more = (cost_table(config, settings).iloc[0] for config in [settings, larger])
    assert same["core-hours"] == pytest.approx(seconds / 3600)
    growth = more["estimated core-hours"] / same["estimated core-hours"]
    assert growth > 1
    assert more["core-hours"] == pytest.approx(growth * same["core-hours"])


def test_batches_cover_each_replicate_once_around_those_that_are_kept(tmp_path):
    case = Case(replicates=100, max_n=10**9)
    for name in ["0-3.nc", "40-50.nc", "95-120.nc", ".partial-1234-3-9.nc"]:
        (tmp_path / name).touch()
    names = [path.stem for path in plan_batches(case, tmp_path, case.cost(25).seconds)]
    assert names == ["0-3", "3-28", "28-40", "40-50", "50-75", "75-95", "95-120"]
