"""A real one-node Slurm on loopback. As root, with Debian's slurm-wlm and munge installed:

./run pytest -n0 -m slurm
"""

import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml
from tiny import new_folder, tiny
from workflows import call, jobs, liplearn

from liplearn.studies import STUDIES

pytestmark = pytest.mark.slurm

# The job-step plugin drops SLURM_CONF, so no other place will do.
SLURM_CONF = Path("/etc/slurm/slurm.conf")
SETTINGS = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}
SlurmdSpoolDir={state}/spool
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={state}/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=unused Nodes=ALL Default=YES State=INACTIVE
PartitionName=short Nodes=ALL MaxTime={max_minutes} State=UP
EnforcePartLimits=ALL
"""
MAX_MINUTES = 10
ON_SLURM = [
    *["--profile", "slurm", "--default-resources", "slurm_partition=short"],
    *["--resources", f"runtime={MAX_MINUTES}"],
    *["--slurm-status-command", "squeue"],  # it has no accounting database
    *["--slurm-init-seconds-before-status-checks", 2, "--seconds-between-status-checks", 2],
]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "Slurm does not respond."
        time.sleep(0.2)


def ask(*command):
    return call(None, *command, check=False).stdout.strip()


@pytest.fixture(scope="module")
def job_record():
    """Starts the daemons, and yields the file that lists their finished jobs."""
    if SLURM_CONF.exists():
        pytest.fail(f"{SLURM_CONF} exists. This test never replaces the settings of a cluster.")
    with ExitStack() as cleanup:

        def start(*command):
            """Out of reach of Ctrl-C, so that jobs can still be cancelled."""
            daemon = cleanup.enter_context(subprocess.Popen(command, start_new_session=True))
            cleanup.callback(daemon.terminate)

        state = Path(cleanup.enter_context(TemporaryDirectory()))
        state.chmod(0o755)  # munge demands it
        host = socket.gethostname().partition(".")[0]
        with SLURM_CONF.open("x") as file:
            cleanup.callback(SLURM_CONF.unlink)
            file.write(SETTINGS.format(host=host, state=state, max_minutes=MAX_MINUTES))

        call(state, "mungekey", "--create", "--keyfile", state / "munge.key")
        files = [f"--{name}-file={state}/munge.{name}" for name in ["key", "pid", "seed"]]
        start("munged", "--foreground", f"--socket={state}/munge.socket", *files)
        wait_until((state / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: ask("sinfo", "--noheader", "--partition=short", "--format=%T") == "idle")

        cleanup.callback(wait_until, lambda: not ask("squeue", "--noheader"))
        cleanup.callback(ask, "scancel", "--partition=short")
        yield state / "jobs.txt"


def test_the_quick_config_gives_the_same_bytes_as_a_local_run(job_record, tmp_path):
    """With a user's own target, whose first job fails and is tried again."""
    folder = new_folder(tmp_path)
    (folder / "own.yaml").write_text(yaml.safe_dump({"rates": {"cases": tiny()["rates"]["cases"]}}))
    quick = ["--configfile", "quick", "own.yaml"]
    liplearn(folder, "run", "collect", *quick, "--cores", 16, "--config", "output=local")
    (folder / "raise-once").touch()
    done = liplearn(folder, "run", *quick, *ON_SLURM)

    for name in ["claims.csv", *(f"{study}.nc" for study in STUDIES)]:
        local, on_slurm = (folder / run / "results" / name for run in ["local", "runs/quick"])
        assert on_slurm.read_bytes() == local.read_bytes(), name
    assert (folder / "runs/quick/reports/report.pdf").is_file()

    record = job_record.read_text().splitlines()
    submitted = [dict(word.split("=", 1) for word in job.split() if "=" in word) for job in record]
    states = sorted(job["JobState"] for job in submitted)
    assert states == ["COMPLETED"] * jobs(done)["simulate"] + ["FAILED"]  # and no light rule
    assert max(int(job["TimeLimit"]) for job in submitted) == MAX_MINUTES
