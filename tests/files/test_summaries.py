from itertools import product

import numpy as np
import pandas as pd
import pytest

DATA = pd.DataFrame(np.random.default_rng(0).gamma(3, 2, (60, 3)), columns=[*"aby"]).round(3)
NAMED = DATA.assign(site=[f"site {at // 20}" for at in range(60)])[["site", *"aby"]]
GROUPS = [NAMED[at : at + 20] for at in (0, 20, 40)]


def summary(rows, kind, label):
    return rows[[*"aby"]].agg([kind]).round(3).assign(site=label)


LAYOUTS = {
    "total": lambda label: [NAMED, summary(NAMED, "sum", label("Total"))],
    "mean": lambda label: [NAMED, summary(NAMED, "mean", label("Mittelwert"))],
    "total on top": lambda label: [NAMED[:0], summary(NAMED, "sum", label("TOTAL:")), NAMED],
    "target alone": lambda label: [NAMED, summary(NAMED, "sum", label("Sum"))[["site", "y"]]],
    "footer": lambda label: [
        NAMED,
        *(summary(NAMED, kind, label(kind)) for kind in ("min", "sum", "mean", "std", "max")),
    ],
    "footer in other languages": lambda label: [
        NAMED,
        summary(NAMED, "mean", label("平均")),
        summary(NAMED, "std", label("Standardabweichung")),
        summary(NAMED, "sem", label("erreur type")),
    ],
    "subtotals": lambda label: [
        *(part for rows in GROUPS for part in (rows, summary(rows, "sum", label("North Total")))),
        summary(NAMED, "sum", label("Grand Total")),
    ],
    "means of groups": lambda label: [
        part for rows in GROUPS for part in (rows, summary(rows, "mean", label("Average")))
    ],
}


@pytest.mark.parametrize("label", [str, lambda _: ""], ids=["labelled", "unlabelled"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_rows_of_statistics_are_left_out_with_a_note(read, layout, label):
    table = read(pd.concat(LAYOUTS[layout](label)))
    np.testing.assert_array_equal(np.c_[table.X, table.y], DATA)
    assert "totals" in table.notes[0]


@pytest.mark.parametrize("first", [range(1, 61), pd.date_range("2024", periods=60)])
def test_a_label_may_stand_in_the_counter_or_the_clock(read, first):
    frame = pd.concat([NAMED.assign(site=first), summary(NAMED, "sum", "Total")])
    table = read(frame, is_series=True)
    np.testing.assert_array_equal(np.c_[table.X, table.y], DATA)


def test_the_total_of_a_long_table_is_found(read):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(9000, 2)), columns=[*"ay"]).round(5)
    assert len(read(pd.concat([data, data.agg(["sum", "mean"]).round(5)])).y) == 9000


DESIGN = np.array([*product([10.5, 20.5], [1.25, 2.75]), (15.5, 2.0)])
HONEST = {
    "centre point": {"a": DESIGN[:, 0], "b": DESIGN[:, 1], "y": DESIGN @ [1.2345, 6.789]},
    "ramp": {"a": [0, 0.125, 0.25, 0.375], "y": [0, 1.111, 2.222, 3.333]},
    "doubling": {"a": 2.0 ** np.arange(12), "y": 3.1 * 2.0 ** np.arange(12)},
    "step": {"a": [0] * 5 + [1.234] * 5, "y": [0] * 5 + [5.678] * 5},
    "settings": DATA.assign(pooling=["mean", "max", "sum"] * 20),
    "company": DATA.assign(name=["Total" if at == 30 else "Shell" for at in range(60)]),
    "remark": DATA.assign(remark=["total failure" if at == 59 else "" for at in range(60)]),
}


@pytest.mark.parametrize("kind", HONEST)
def test_honest_rows_are_kept(read, kind):
    frame = pd.DataFrame(HONEST[kind])
    np.testing.assert_allclose(read(frame).y, frame.y)


@pytest.mark.parametrize("label", ["Total", ""])
def test_a_file_to_predict_for_keeps_every_row(read, label):
    assert len(read(pd.concat([NAMED, summary(NAMED, "sum", label)]), to_predict=True).y) == 61
