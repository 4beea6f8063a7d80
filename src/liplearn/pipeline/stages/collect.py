"""The claims of all studies, in one table."""

from pathlib import Path

from liplearn.data.atomic import replacing
from liplearn.pipeline.findings import read_claims


def run(inputs: list[Path], outputs: list[Path]) -> None:
    with replacing(outputs[0]) as partial:
        read_claims(inputs).to_csv(partial, index=False, float_format="%.6g")
