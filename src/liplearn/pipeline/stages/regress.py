"""Judges a study's claims, from its results alone, and gathers what the report quotes."""

from json import loads
from pathlib import Path

from pydantic_core import to_json

from liplearn.analysis.margins import Margins
from liplearn.analysis.verdicts import Judge
from liplearn.files.atomic import replacing
from liplearn.files.results import read_results
from liplearn.studies import part


def run(study: str, results: Path, margins: Margins, findings: Path) -> None:
    stored, module = read_results(results), part(study, "claims")
    rows = [claim.row() for claim in module.claims(stored, Judge(margins))]
    found = {
        "study": study,
        "claims": [{"study": study, **row} for row in rows],
        "facts": module.facts(stored),
        "cases": stored["case"].to_dataframe(name="name").to_dict("records"),
        "margins": margins,
        "seed": stored.attrs["seed"],
        "smoke_test": bool(stored.attrs["smoke_test"]),
        "versions": loads(stored.attrs["versions"]),
    }
    with replacing(findings) as partial:
        partial.write_bytes(to_json(found, inf_nan_mode="null", indent=1))
