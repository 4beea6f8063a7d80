from pathlib import Path

from liplearn.pipeline.config import load_config
from liplearn.pipeline.config_files import read_config_file
from liplearn.pipeline.locations import config_file

OLDER = read_config_file(Path(__file__).with_name("release-0.1.0") / "quick.yaml")


def test_a_smoke_test_that_does_not_know_of_safety_runs_its_miniature():
    miniature, full = load_config(read_config_file(config_file("quick"))), load_config({})
    assert load_config(OLDER).safety == miniature.safety != full.safety
    assert load_config(OLDER | {"smoke_test": False}).safety == full.safety
    assert load_config(OLDER | {"safety": {}}).safety == full.safety
