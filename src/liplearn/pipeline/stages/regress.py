"""Judges a study's claims, from its results alone, and gathers what the report quotes."""

from json import loads
from pathlib import Path

from pydantic_core import to_json

from liplearn.analysis.margins import Margins
from liplearn.analysis.verdicts import Judge
from liplearn.files.atomic import replacing
from liplearn.files.results import read_results
from liplearn.studies import part


def run(inputs: list[Path], outputs: list[Path], study: str, margins: dict[str, float]) -> None:
    results, module = read_results(inputs[0]), part(study, "claims")
    rows = [claim.row() for claim in module.claims(results, Judge(Margins(**margins)))]
    findings = {
        "study": study,
        "claims": [{"study": study, **row} for row in rows],
        "facts": module.facts(results),
        "cases": results["case"].to_dataframe(name="name").to_dict("records"),
        "margins": margins,
        "seed": results.attrs["seed"],
        "smoke_test": bool(results.attrs["smoke_test"]),
        "versions": loads(results.attrs["versions"]),
    }
    with replacing(outputs[0]) as partial:
        partial.write_bytes(to_json(findings, inf_nan_mode="null", indent=1))
