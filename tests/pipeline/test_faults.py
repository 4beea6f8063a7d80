"""After a fault, a run resumes to a clean run's bytes or names the file and the remedy.

Every folder here has spaces, accents and a quote in its name.
"""

import os
import signal
import subprocess
import time

import pytest
from tiny import CLAIMS, RESULTS, tiny
from workflows import LIPLEARN, assert_stopped, jobs, own_batch, run_with

from liplearn.errors import ConfigError, FileError, exit_on_user_error
from liplearn.files.atomic import replacing
from liplearn.files.results import read_results
from liplearn.pipeline.stages import simulate
from liplearn.studies.rates.settings import Case


@pytest.fixture
def hanging_run(unfinished):
    (unfinished / "hang").touch()
    command = [*LIPLEARN, "run", RESULTS, "--cores", "1", "--configfile", "settings.yaml"]
    with subprocess.Popen(command, cwd=unfinished, start_new_session=True) as run:
        while not (unfinished / "hanging").exists():
            assert run.poll() is None
            time.sleep(0.05)
        yield run
        (unfinished / "hang").unlink(missing_ok=True)


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def test_a_killed_run_resumes_once_it_is_unlocked(unfinished, hanging_run, is_clean):
    os.killpg(hanging_run.pid, signal.SIGKILL)
    hanging_run.wait()
    (unfinished / "hang").unlink()
    assert not (unfinished / RESULTS).exists()

    assert_stopped(run_with(unfinished, tiny(), RESULTS, check=False), "--unlock")
    run_with(unfinished, tiny(), "--unlock")
    assert jobs(run_with(unfinished, tiny(), RESULTS)) == {"simulate": 1, "aggregate": 1}
    assert is_clean(unfinished, RESULTS)


def test_a_second_run_in_the_folder_is_refused_and_does_no_harm(unfinished, hanging_run, is_clean):
    second = run_with(unfinished, tiny(seed=1), check=False)
    assert_stopped(second, "no other Snakemake process", str(unfinished))
    (unfinished / "hang").unlink()
    assert hanging_run.wait() == 0
    assert is_clean(unfinished, RESULTS)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise", "OSError: the target broke"),
        ("fill-disk", "0-4.nc could not be written"),
    ],
)
def test_a_failed_job_leaves_no_file_and_the_run_resumes(unfinished, is_clean, fault, message):
    (unfinished / fault).touch()
    done = run_with(unfinished, tiny(), RESULTS, check=False)
    assert done.returncode != 0
    assert message in done.stdout
    assert ("Traceback" in done.stdout) == (fault == "raise")  # which is a bug
    assert len(list(unfinished.glob("results/batches/rates/*/*"))) == 1  # that of the other case
    assert not (unfinished / RESULTS).exists()

    (unfinished / fault).unlink()
    assert jobs(run_with(unfinished, tiny(), RESULTS)) == {"simulate": 1, "aggregate": 1}
    assert is_clean(unfinished, RESULTS)


@pytest.mark.parametrize("find", [own_batch, lambda folder: folder / RESULTS], ids=["batch", "all"])
def test_a_truncated_result_is_named_and_deleting_it_is_the_remedy(finished, is_clean, find):
    path = find(finished)
    truncate(path)
    done = run_with(finished, tiny(), CLAIMS, check=False)
    assert_stopped(done, f"{path.relative_to(finished)} is damaged", "delete it and run again")

    path.unlink()
    run_with(finished, tiny(), RESULTS, CLAIMS)
    assert is_clean(finished, RESULTS)
    assert is_clean(finished, CLAIMS)


def test_a_deleted_result_is_made_again(finished):
    (finished / RESULTS).unlink()
    assert "aggregate" in jobs(run_with(finished, tiny(), "--dry-run"))


def test_a_job_refuses_code_that_changed_after_it_was_planned(tmp_path):
    settings = Case(max_n=1000).simulated_settings()
    with pytest.raises(ConfigError, match="changed during the run"):
        simulate.run("rates", settings, 0, 0, 1, "of other code", tmp_path / "0-1.nc")
    assert not list(tmp_path.iterdir())


def test_a_flipped_bit_in_an_array_is_detected(clean_run, tmp_path):
    data = (clean_run / RESULTS).read_bytes()
    start = data.index(b"\x78\x01")  # of a compressed array
    damaged = tmp_path / "rates.nc"
    damaged.write_bytes(data[: start + 20] + bytes([data[start + 20] ^ 1]) + data[start + 21 :])
    with pytest.raises(OSError, match=r"rates\.nc is damaged"):
        read_results(damaged)


@pytest.mark.parametrize("bug", [FileNotFoundError(2, "No such file", "font"), RuntimeError()])
def test_a_bug_while_writing_is_not_blamed_on_the_disk(tmp_path, bug):
    with pytest.raises(type(bug)) as raised, exit_on_user_error(), replacing(tmp_path / "a.pdf"):
        raise bug
    assert raised.value is bug


def test_a_folder_that_cannot_be_written_to_is_named(tmp_path):
    path = tmp_path / "absent/a.csv"
    with pytest.raises(FileError, match=r"a\.csv could not be written"), replacing(path) as partial:
        partial.touch()


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    path = tmp_path / "batch.nc"
    with replacing(path) as first:
        first.write_text("first")
        with replacing(path) as second:
            second.write_text("second")
        assert path.read_text() == "second"
    assert [file.read_text() for file in tmp_path.iterdir()] == ["first"]
