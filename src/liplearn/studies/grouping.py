"""Which cases of a study can be set against each other."""

import json
from collections.abc import Container, Iterable

import xarray as xr

from liplearn.problems.choice import number_if_any


def settings_of(results: xr.Dataset, apart_from: Container[str] = ()) -> dict[str, dict[str, str]]:
    """Each case's settings, with options as `noise.eta`. Leaving a choice out drops those too."""
    stored = json.loads(results.attrs["settings"])
    return {
        str(case): {
            name: _text(value)
            for key, setting in stored[case].items()
            if key not in apart_from
            for name, value in _flat(key, setting).items()
            if name not in apart_from
        }
        for case in results["case"].values
    }


def alike(results: xr.Dataset, apart_from: Container[str]) -> list[xr.Dataset]:
    """The groups of cases that agree on every other setting, so that a new one parts them too."""
    groups: dict[str, list[str]] = {}
    for case, settings in settings_of(results, apart_from).items():
        groups.setdefault(json.dumps(settings, sort_keys=True), []).append(case)
    return [results.sel(case=cases) for cases in groups.values()]


def distinctions(settings: Iterable[dict[str, str]]) -> list[str]:
    """For each, the settings on which they do not all agree, as `d = 2, target = sine`."""
    rows = list(settings)
    return [
        ", ".join(
            f"{key} = {value}"
            for key, value in row.items()
            if any(other.get(key) != value for other in rows)
        )
        for row in rows
    ]


def _flat(key: str, setting: object) -> dict[str, object]:
    if not isinstance(setting, dict):
        return {key: setting}
    return {key if option == "name" else f"{key}.{option}": setting[option] for option in setting}


def _text(value: object) -> str:
    """The same for 2, 2.0 and "2"."""
    number = number_if_any(value)
    return str(number).removesuffix(".0") if isinstance(number, float) else str(number)
