from collections.abc import Iterator
from dataclasses import replace

import xarray as xr

from liplearn.analysis.evidence import unless_exceeded, withheld
from liplearn.analysis.regression import recorded
from liplearn.analysis.verdicts import Claim, Finding, Judge
from liplearn.studies.datasets import each_case, has, label
from liplearn.theory.online import tent_error

LACKI = "LACKI online"
FLOOR = "Error floor"
ONE_F = "for this f, and not the supremum as printed"


def claims(results: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    for name, case in each_case(results):
        if _allowance_factor(case) == 1:
            yield from _interpolation(name, case, judge)
    for name, case in each_case(results):
        if has(case, "lacki_error"):
            yield from _lacki(name, case, judge)


def facts(results: xr.Dataset) -> dict[str, object]:
    return {
        "lacki_constants": {
            name: float(case["lacki_constant"].mean())
            for name, case in each_case(results)
            if has(case, "lacki_constant")
        },
        "tents": {
            name: {
                "least_error": float(case["horizon_error"].mean("replicate").min()),
                "horizons": case["horizon"].values.tolist(),
            }
            for name, case in each_case(results)
            if has(case, "horizon_error")
        },
    }


def _interpolation(name: str, case: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    noisy_state = not has(case, "noisy_state") or bool(label(case, "noisy_state"))
    is_section_4 = label(case, "outputs") == 1 and noisy_state
    limit = "Corollary 9" if is_section_4 else "Corollary 18"
    # A counterexample meets every assumption, so it is a test of whatever does hold.
    role = label(case, "role").replace("counterexample", "test")

    def checked(finding: Finding) -> Finding:
        if has(case, "escape"):
            rounding = judge.margins.rounding
            finding = unless_exceeded(finding, case["escape"], rounding, "f leaves the bounds")
        else:
            finding = judge.unless_crossed(finding, case["crossing"])
        return (
            withheld(finding, "L is below L*") if label(case, "lipschitz_factor") < 1 else finding
        )

    curves = {
        f"moment {moment} of the error": (case["error_moment"].sel(moment=moment), moment)
        for moment in case["moment"].values
    }
    for quantity, curve in (curves | {"width of the bounds": (case["width"], 1)}).items():
        finding = checked(judge.vanishes(*curve))
        if finding.verdict == "supported":
            finding = replace(finding, note="; ".join(filter(None, [finding.note, ONE_F])))
        yield Claim(limit, name, role, quantity, finding)

    if label(case, "regular_sampling"):
        finding = checked(judge.rate(case["error_moment"].sel(moment=1), label(case, "exponent")))
        if _is_known_irregular(case):
            finding = withheld(finding, "the state does not meet Definition 10")
        yield Claim(
            "Corollary 11" if is_section_4 else "Corollary 23", name, role, "error", finding
        )

    if has(case, "horizon_error"):
        errors, quantity = recorded(case["horizon_error"]), "error at step n, for the tent map n"
        finding = checked(judge.vanishes(errors))
        yield Claim(f"{limit} as printed", name, label(case, "role"), quantity, finding)
        if label(case, "lipschitz_factor") == 1:
            finding = judge.stops_at(errors, tent_error(noisy_state))
            yield Claim(FLOOR, name, "test", quantity, finding)
        finding = checked(judge.vanishes(case["time_average"]))
        yield Claim(
            "Time average", name, role, "mean error so far, for the worst tent map", finding
        )


def _is_known_irregular(case: xr.Dataset) -> bool:
    """The noise is part of the state, whose density then falls to 0 at the edge of its range."""
    eta = 1 / label(case, "exponent") - label(case, "d")
    return bool(label(case, "system") == "saturating" and eta > 1 + 1e-9)


def _lacki(name: str, case: xr.Dataset, judge: Judge) -> Iterator[Claim]:
    factor, rounding = _allowance_factor(case), judge.margins.rounding
    finding = judge.vanishes(case["lacki_error"])
    if has(case, "lacki_escape"):
        what = "it leaves the bounds of L*"
        finding = unless_exceeded(finding, case["lacki_escape"], rounding, what)
    if factor == 1:
        yield Claim(LACKI, name, "extension", "error", finding)
        return
    finding = withheld(finding, "λ is not the width of the noise")
    yield Claim(LACKI, name, label(case, "role"), "error", finding)
    if factor < 1 and label(case, "regular_sampling"):  # so that the samples come ever closer
        finding = judge.stops_at(
            case["lacki_error"], label(case, "neighbour_error"), rises_late=True
        )
        yield Claim(FLOOR, name, "test", "LACKI's error", finding)


def _allowance_factor(case: xr.Dataset) -> float:
    return float(label(case, "allowance_factor")) if has(case, "allowance_factor") else 1
