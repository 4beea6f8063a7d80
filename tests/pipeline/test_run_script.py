"""`./run`, under dash where there is one. A stand-in for Python notes each step of the set-up."""

import os
import shutil
import sys

import pytest
from workflows import CHECKOUT, assert_stopped, call

PYTHON = f"""#!/bin/sh
case "$*" in
    -c*) exec "{sys.executable}" "$@" ;;
    *"-m venv"*) rm -rf "$5" && mkdir -p "$5/bin" && cp "$0" "$5/bin/python"; step=venv ;;
    *requirements.txt) step=packages ;;
    *--editable*) step=kernels ;;
esac
echo $step >> steps
[ "$step" != "${{FAIL:-}}" ]
"""


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "a clone é"
    shutil.copytree(CHECKOUT / "src/liplearn/kernels", root / "src/liplearn/kernels")
    for name in ["run", "requirements.txt", "pyproject.toml", "setup.py"]:
        shutil.copy(CHECKOUT / name, root)
    (tmp_path / "python").write_text(PYTHON)
    (tmp_path / "python").chmod(0o755)
    return root


def run(checkout, *command, **variables):
    """From another folder."""
    shell, folder = shutil.which("dash") or "sh", checkout.parent
    environment = os.environ | {"PYTHON": str(folder / "python"), **variables}
    return call(folder, shell, f"{checkout.name}/run", *command, check=False, env=environment)


def steps(checkout):
    return (checkout.parent / "steps").read_text().split()


def test_the_command_runs_in_the_environment_with_its_folder_words_and_status(checkout):
    done = run(checkout, "sh", "-c", 'command -v python; pwd -P; echo "$0"; exit 7', "two  words")
    python = checkout / ".venv/bin/python"
    assert done.stdout.splitlines()[-3:] == [str(python), str(checkout.parent), "two  words"]
    assert done.returncode == 7


@pytest.mark.parametrize(
    ("edited", "again"),
    [
        ("src/liplearn/kernels/index.py", []),
        ("src/liplearn/kernels/walk.pxd", ["kernels"]),
        ("src/liplearn/kernels/tree.pyx", ["kernels"]),
        ("requirements.txt", ["venv", "packages", "kernels"]),
    ],
)
def test_only_what_an_edit_touches_is_set_up_again(checkout, edited, again):
    run(checkout, "true")
    (checkout / edited).write_text("edited")
    run(checkout, "true")
    assert steps(checkout) == ["venv", "packages", "kernels", *again]


@pytest.mark.parametrize(
    ("variables", "remedy"),
    [
        ({"PYTHON": "false"}, "set PYTHON to its path"),
        ({"CC": "false"}, "set CC to its path"),
        ({"FAIL": "venv"}, "python3-venv"),
        ({"FAIL": "packages"}, "Check the network"),
        ({"FAIL": "kernels"}, "did not compile"),
    ],
)
def test_a_failed_set_up_names_the_remedy_and_is_tried_again(checkout, variables, remedy):
    assert_stopped(run(checkout, "touch", "ran", **variables), remedy)
    assert not (checkout.parent / "ran").exists()
    assert run(checkout, "true").returncode == 0
    assert steps(checkout)[-1] == "kernels"


def test_two_set_ups_do_not_run_at_once(checkout):
    (checkout / ".venv.lock").mkdir()
    assert_stopped(run(checkout, "true"), "another set-up is running", ".venv.lock")
    assert (checkout / ".venv.lock").exists()
