"""Each way to install, for real, from what git has committed:

./run pytest -n0 -m installation
"""

import os
import platform
import shutil
import sys
from urllib.parse import quote

import pytest
from tiny import RESULTS, new_folder
from workflows import CHECKOUT, call, jobs

from liplearn.studies import STUDIES

pytestmark = pytest.mark.installation

# A few jobs, for the routes that need not run the whole quick config.
ONE_CASE = ["--cores", 16, "--config", "studies=[rates]", "rates={include: [d1-rough], max_n: 1e3}"]
DIGEST = """
import hashlib, numpy as np, liplearn
X = np.random.default_rng(0).random((3000, 3))
for p in [1, 2, np.inf]:
    model = liplearn.LACKI(noise_bound=0.01, p=p).fit(X[:2000], X[:2000, 0] * X[:2000, 1])
    print(hashlib.sha256(model.predict(X[2000:]).tobytes()).hexdigest())
"""


@pytest.fixture
def clone(tmp_path):
    call(tmp_path, "git", "clone", CHECKOUT, "the cloné")
    return tmp_path / "the cloné"


@pytest.fixture(autouse=True)
def _without_this_environment(monkeypatch):
    folders = os.environ["PATH"].split(os.pathsep)
    monkeypatch.setenv("PATH", os.pathsep.join(f for f in folders if not f.startswith(sys.prefix)))
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)


def build(clone, *options):
    call(clone, sys.executable, "-m", "build", *options)
    return clone / "dist"


def install(source, clone):
    """Into a clean environment, whose `bin` it returns. The clone is then out of reach."""
    environment = clone.parent / "venv"
    call(None, sys.executable, "-m", "venv", environment)
    pip = [environment / "bin/pip", "install", "--constraint", clone / "requirements.txt"]
    call(None, *pip, "--no-compile", f"liplearn[neural] @ {source}")
    shutil.rmtree(clone)
    return environment / "bin"


def test_the_wheel_runs_the_workflow_in_an_empty_folder(clone, tmp_path):
    (wheel,) = build(clone).glob("*.whl")  # by way of the sdist
    bundled = ["Snakefile", "workflow", "config", "profiles", "reports"]
    committed = call(clone, "git", "ls-files", *bundled).stdout.split()
    programs, folder = install(wheel.as_uri(), clone), tmp_path / "empty"
    folder.mkdir()
    (package,) = programs.parent.glob("lib/*/site-packages/liplearn")
    assert [name for name in committed if not (package / "bundle" / name).is_file()] == []
    assert not any(b"GOMP_" in path.read_bytes() for path in package.glob("kernels/*.so"))

    command = [programs / "liplearn", "run", "--cores", 2, "--configfile", "quick"]
    assert jobs(call(folder, *command, "--dry-run"))["aggregate"] == len(STUDIES)
    command += ["--config", "studies=[lacki,measurements]"]  # kernels, and the bundled data file
    call(folder, *command)
    assert (folder / "runs/quick/reports/report.pdf").is_file()
    assert "Nothing to be done" in call(folder, *command).stdout


@pytest.mark.parametrize("route", ["sdist", "git"])
def test_the_sources_build_and_run(clone, tmp_path, route):
    if route == "sdist":
        source = next(build(clone, "--sdist").iterdir()).as_uri()
    else:
        source = f"git+file://localhost{quote(str(CHECKOUT))}"  # older pips demand a host
    programs, folder = install(source, clone), new_folder(tmp_path)
    call(folder, programs / "python", "-c", "from liplearn import LipschitzNetwork")
    call(folder, programs / "liplearn", "run", *ONE_CASE)
    assert (folder / "reports/report.pdf").is_file()


def test_the_conda_environment_runs_plain_snakemake(clone, tmp_path):
    conda = shutil.which("micromamba") or pytest.skip("needs micromamba")
    prefix = ["--prefix", tmp_path / "conda"]
    call(clone, conda, "create", "--yes", *prefix, "--file", "environment.yml")
    call(clone, conda, "run", *prefix, "snakemake", *ONE_CASE)
    assert (clone / "reports/report.pdf").is_file()


def test_the_script_sets_up_a_clone_and_rebuilds_an_edited_kernel(clone):
    command = ["./run", "snakemake", RESULTS, *ONE_CASE]
    call(clone, *command)
    with (clone / "src/liplearn/kernels/envelopes.pyx").open("a") as kernel:
        kernel.write("\nEDITED = True\n")
    assert jobs(call(clone, *command)) == {"simulate": 1, "aggregate": 1}
    call(clone, "./run", "python", "-c", "from liplearn.kernels.envelopes import EDITED")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX2 is an x86 extension")
@pytest.mark.skipif("OPENBLAS_CORETYPE" in os.environ, reason="it may force AVX2 on NumPy")
def test_the_same_binary_gives_the_same_bits_without_avx2():
    qemu = shutil.which("qemu-x86_64") or pytest.skip("needs Debian's qemu-user")
    command = [sys.executable, "-c", DIGEST]
    native = call(None, *command).stdout
    assert len(native.split()) == 3
    assert call(None, qemu, "-cpu", "Nehalem", *command).stdout == native
