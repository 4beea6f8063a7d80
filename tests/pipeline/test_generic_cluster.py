"""The generic profile, with a scheduler that notes each request and runs the job at once."""

import re

from tiny import RESULTS, tiny
from workflows import run_with

SUBMIT = """
echo "$1 $2 $3" >> requests
sh "$4" >&2
echo 1
"""


def test_only_simulations_are_submitted_all_at_once_and_a_retry_asks_for_more(empty, is_clean):
    (empty / "submit").write_text(SUBMIT)
    (empty / "raise-once").touch()
    submit = "sh submit {params.case} {resources.mem_mb} {resources.runtime}"
    options = ["--profile", "generic", "--cluster-generic-submit-cmd", submit]
    options += ["--seconds-between-status-checks", 1, "--resources", "local_mb=100", "runtime=11"]
    done = run_with(empty, tiny(), RESULTS, "overview", *options)

    assert is_clean(empty, RESULTS)
    requests = [line.split() for line in (empty / "requests").read_text().splitlines()]
    assert sorted(name for name, *_ in requests) == ["d1-alpha1-eta1", "own", "own"]
    first, retry = ([int(n) for n in request] for name, *request in requests if name == "own")
    assert retry[0] == 2 * first[0] > 2 * 100  # the local budget caps no request
    assert (first[1], retry[1]) == (6, 11)  # doubled, and then capped
    # Neither limit holds a job back.
    assert re.findall(r"Execute (\d+) jobs", done.stdout)[0] == "2"
