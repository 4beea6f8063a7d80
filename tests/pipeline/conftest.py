import fcntl
import shutil

import pytest
from tiny import RESULTS, new_folder, tiny
from workflows import own_batch, run_with


@pytest.fixture(scope="session")
def clean_run(tmp_path_factory, worker_id):
    """A whole run of the tiny config, made once for all of pytest's workers. Never write to it."""
    base = tmp_path_factory.getbasetemp()
    shared = (base if worker_id == "master" else base.parent) / "clean-run"
    with shared.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not shared.exists():
            folder = new_folder(tmp_path_factory.mktemp("clean"))
            run_with(folder, tiny(), cores=16)
            shared.symlink_to(folder)
    return shared.resolve()


@pytest.fixture
def finished(clean_run, tmp_path):
    return shutil.copytree(clean_run, tmp_path / clean_run.name)


@pytest.fixture
def unfinished(finished):
    """A run with one batch still to simulate."""
    own_batch(finished).unlink()
    (finished / RESULTS).unlink()
    return finished


@pytest.fixture
def empty(tmp_path):
    return new_folder(tmp_path)


@pytest.fixture
def is_clean(clean_run):
    """Whether a file of a run has the very bytes of the clean run's."""
    return lambda folder, name: (folder / name).read_bytes() == (clean_run / name).read_bytes()
