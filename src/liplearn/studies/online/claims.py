from collections.abc import Iterator

import xarray as xr

from liplearn.analysis.regression import maximum
from liplearn.analysis.verdicts import Claim, Judge
from liplearn.studies.datasets import each_case, has, label

LACKI = "LACKI online"


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        role, is_scalar = label(case, "role"), label(case, "outputs") == 1
        limit = "Corollary 9" if is_scalar else "Corollary 18"
        for moment in case["moment"].values:
            finding = judge.vanishes(case["error_moment"].sel(moment=moment), moment)
            yield Claim(limit, name, role, f"moment {moment} of the error", finding)

        finding = judge.vanishes(case["width"])
        if case["crossing"].max() > judge.margins.rounding:
            finding = finding.contradicted("the bounds cross, or a run diverged")
        yield Claim(limit, name, role, "width of the bounds", finding)

        if label(case, "regular_sampling"):
            finding = judge.rate(case["error_moment"].sel(moment=1), label(case, "exponent"))
            yield Claim(
                "Corollary 11" if is_scalar else "Corollary 23", name, role, "error", finding
            )

    for name, case in each_case(results):
        if has(case, "lacki_error"):
            yield Claim(LACKI, name, "extension", "error", judge.vanishes(case["lacki_error"]))
            finding = judge.at_most(maximum(case["lacki_excess"]), judge.margins.rounding)
            yield Claim(LACKI, name, "extension", "error beyond the width", finding)


def facts(results: xr.Dataset) -> dict[str, object]:
    return {
        "lacki_constants": {
            name: float(case["lacki_constant"].mean())
            for name, case in each_case(results)
            if has(case, "lacki_constant")
        }
    }
