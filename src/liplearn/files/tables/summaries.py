"""Rows that are about the data: totals, means, other statistics and closing remarks."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from liplearn.arrays import Booleans, Floats
from liplearn.files.tables.columns import Column
from liplearn.files.tables.dates import read_dates

PLAIN_LABELS = (
    *("total", "sum", "mean", "average", "avg", "gesamt", "mittelwert", "moyenne", "σ"),
    *("promedio", "totaal", "gemiddelde", "итого", "среднее"),
    *("合計", "合计", "总计", "平均", "平均値", "平均值", "합계", "평균"),
)
LABELS = (*PLAIN_LABELS, "median", "min", "max", "std", "sd", "dev", "var", "count")
_ENDINGS = r"(?:s|e|es|me|a|imum|iance|iation|ev)?(?![^\W\d_])"
LABEL = re.compile(rf"(?<![^\W\d_])(?:sub|zwischen|st)?(?:{'|'.join(LABELS)}){_ENDINGS}")
PLAIN_LABEL = re.compile(rf"(?:grand |overall |sub-?)?(?:{'|'.join(PLAIN_LABELS)}){_ENDINGS}\W*")

FOOTER_ROWS = 10
LONGEST_GROUP = 4_096
MOST_COLUMNS = 12
# The chance that an honest row agrees so well, below which a row is taken for a summary.
COINCIDENCE = 1e-4


@np.errstate(all="ignore")
def labelled_summaries(columns: Sequence[Column]) -> Booleans:
    """A label needs support, since `max` and `Total` are also a setting and a company."""
    found = np.zeros(len(columns[0].cells), bool)
    labels = {column: rows for column in columns if (rows := _labelled(column)).any()}
    for column, is_labelled in labels.items():
        at = np.flatnonzero(is_labelled)
        if len(at) == len(found):
            continue
        is_footer = len(at) <= FOOTER_ROWS and at[0] == len(found) - len(at)
        is_plain = any(PLAIN_LABEL.fullmatch(cell.casefold()) for cell in column.text[at])
        others = column.rows(~is_labelled)
        if others.is_mostly_numbers or read_dates(others):
            # There, text in a row with other numbers may be a remark, such as "below min".
            is_supported = is_plain and (column is columns[0] or is_footer)
        else:
            is_supported = is_plain and is_footer
        if is_supported or _numbers_agree(_values(columns), is_labelled):
            found |= is_labelled
    # pandas describes a table with rows such as 25%, between labelled ones.
    footer = found[-FOOTER_ROWS:]
    for column in labels:
        quantiles = np.isin(column.text[-FOOTER_ROWS:], ["25%", "50%", "75%"])
        footer |= quantiles & (np.cumsum(footer) > 0) & footer[-1]
    # Further statistics follow under labels of every language.
    if footer.any() and not footer[-1]:
        values, first = _values(columns), np.flatnonzero(found)[-1] + 1
        data = values[:first][~found[:first]]
        found[first:] = all(_is_statistic(row, data) for row in values[first:])
    return found


@np.errstate(all="ignore")
def unlabelled_summaries(columns: Sequence[Column]) -> Booleans:
    """Sums and means of the rows above or below, of all of them or of a group."""
    values = _values(columns)
    found = np.zeros(len(values), bool)
    if values.size:
        found = _below_their_rows(values)
        rest = values[~found] if found.any() else values
        found[~found] = _below_their_rows(rest[::-1])[::-1]
    return found


def closing_remarks(columns: Sequence[Column]) -> Booleans:
    """Rows under the table with a single cell, which is no measurement."""
    found = np.zeros(len(columns[0].cells), bool)
    numeric = [column for column in columns if column.is_mostly_numbers and column.is_named]
    last = [column.rows(np.arange(len(found)) >= len(found) - FOOTER_ROWS) for column in columns]
    if len(columns) > 1 and numeric:
        is_remark = np.sum([~column.is_empty() for column in last], axis=0) == 1
        is_remark &= np.isnan([column.values[-FOOTER_ROWS:] for column in numeric]).all(axis=0)
        found[-FOOTER_ROWS:] = np.logical_and.accumulate(is_remark[::-1])[::-1]
    return found


def _labelled(column: Column) -> Booleans:
    if column.is_text:
        # One search of the whole column is far quicker than one of each cell.
        whole = (
            "".join(column.text).encode().translate(None, b"0123456789-/:. ").decode().casefold()
        )
        if any(label in whole for label in LABELS):
            codes, cells = pd.factorize(column.text)
            return np.asarray(np.array([bool(LABEL.search(c.casefold())) for c in cells])[codes])
    return np.zeros(len(column.cells), bool)


def _values(columns: Sequence[Column]) -> Floats:
    numeric = [column.values for column in columns if column.is_mostly_numbers][-MOST_COLUMNS:]
    return np.array(numeric).T if numeric else np.empty((len(columns[0].cells), 0))


def _numbers_agree(values: Floats, is_labelled: Booleans) -> bool:
    """Whether most labelled rows hold statistics of the group above or below, or of all rows."""
    data = values[~is_labelled]
    edges = np.cumsum(~is_labelled)[is_labelled]
    bounds = np.unique(np.r_[0, edges, len(data)])
    votes = []
    for row, edge in list(zip(values[is_labelled], edges, strict=True))[:FOOTER_ROWS]:
        at = int(np.searchsorted(bounds, edge))
        above, below = data[bounds[max(at - 1, 0)] : edge], data[edge : bounds[at:][:2][-1]]
        votes.append(any(_is_statistic(row, rows) for rows in (above, below, data)))
    return 2 * sum(votes) > len(votes)


def _is_statistic(row: Floats, rows: Floats) -> bool:
    if len(rows) < 2 or np.isnan(row).all():
        return False
    frame = pd.DataFrame(rows)
    total, count = frame.sum(), frame.count()
    kinds = [total, count, frame.mean(), frame.median(), frame.min(), frame.max()]
    kinds += [frame.std(), frame.std(ddof=0), frame.var(), frame.sem()]
    slack = np.tile(_resolution(row) / 2, (len(kinds), 1))
    slack[0] += np.sqrt(count) * _resolution(rows[:100]).min(axis=0) / 2
    agrees = np.abs(np.array(kinds) - row) <= slack * 1.001
    # Sums and means may stand side by side.
    agrees[0] |= agrees[2]
    return bool(3 * agrees.sum(axis=1).max() >= 2 * np.isfinite(row).sum())


def _below_their_rows(values: Floats) -> Booleans:
    count = len(values)
    found, start, has_sum = np.zeros(count, bool), 0, False
    while group := _first_summary(values[start:], COINCIDENCE / min(count, LONGEST_GROUP)):
        at, has_sum = start + group[0], has_sum or group[1]
        above, found[at] = _running(values[start:at], at - start - 1), True
        start = at + 1
        while start < count and _chances(values[[start]], *above)[0] < COINCIDENCE:
            found[start] = True
            start += 1
    # Means of groups come in numbers. One alone, inside the table, is a coincidence.
    if found.sum() == 1 and not has_sum:
        found[:] = False

    return found | _footer(
        np.where(found[:, None], np.nan, values) if found.any() else values, values
    )


def _footer(data: Floats, values: Floats) -> Booleans:
    """The last rows, if all are statistics of the data above, and one is its sum or mean."""
    first, found = max(len(data) - FOOTER_ROWS, 3), np.zeros(len(data), bool)
    if len(data) > first:
        for at, above in enumerate(zip(*_running(data[:-1], first - 1), strict=True), first):
            if _chances(values[at:], *above).min() < COINCIDENCE and all(
                _is_statistic(row, data[:at]) for row in values[at:]
            ):
                found[at:] = True
                break
    return found


def _first_summary(values: Floats, threshold: float) -> tuple[int, bool] | None:
    """The first row that sums up all those before it, and whether it lies outside their range."""
    for length in 64, 512, LONGEST_GROUP:
        rows = values[:length]
        if len(rows) < 4:
            break
        chances = _chances(rows[1:], *_running(rows[:-1]))
        if (chances < threshold).any():
            at = int((chances < threshold).argmax()) + 1
            return at, bool((np.abs(rows[at]) > np.fmax.reduce(np.abs(rows[:at]))).any())
        if length >= len(values):
            break
    return None


def _running(rows: Floats, first: int = 0) -> tuple[Floats, ...]:
    """Down to each row from `first` on: the count, sum, least, greatest and resolution."""
    head, tail = rows[:first], rows[first:]
    is_known = np.isfinite(head)
    return (
        np.count_nonzero(is_known, axis=0) + np.cumsum(np.isfinite(tail), axis=0, dtype=float),
        (head if is_known.all() else np.nan_to_num(head)).sum(axis=0) + np.nancumsum(tail, axis=0),
        np.fmin(np.fmin.reduce(head, initial=np.nan), np.fmin.accumulate(tail)),
        np.fmax(np.fmax.reduce(head, initial=np.nan), np.fmax.accumulate(tail)),
        np.broadcast_to(_resolution(rows[:100]).min(axis=0), tail.shape),
    )


def _chances(
    rows: Floats, count: Floats, total: Floats, low: Floats, high: Floats, finest: Floats
) -> Floats:
    """For each row, about the chance that honest values come as near to the sums or means."""
    mean, span, rounding = total / count, high - low, _resolution(rows) * 0.501
    # The cells may have been rounded after they were added up.
    slack = rounding + np.sqrt(count) * finest / 2
    is_sum, is_mean = np.abs(rows - total) <= slack, np.abs(rows - mean) <= rounding
    chance = np.minimum(8 * np.where(is_mean, rounding, slack) / span, 1)
    # Designs, ramps, steps and doublings meet their own sums and means by construction.
    is_regular = np.zeros(rows.shape, bool)
    is_regular |= np.abs(mean - (low + high) / 2) <= finest / 2 + 1e-4 * span
    for special in 0, low, high, 2 * high:
        is_regular |= np.abs(rows - special) <= np.where(is_mean, rounding, slack)
    chance[is_regular] = 1
    stands_out = is_sum & (np.abs(rows) > 2.5 * np.maximum(high, -low)) & (count > 3)
    stands_out &= np.abs(rows) > 4 * slack
    chance[stands_out] = np.minimum(chance, 0.009 * np.minimum(10 / count, 1))[stands_out]
    # A column that disagrees, such as a counter, is forgiven only if the others are telling.
    is_filled, agrees = np.isfinite(rows), is_sum | is_mean
    chance = np.where(agrees, chance, np.where(is_filled, 100, 0.1)).prod(axis=1)
    is_possible = (2 * agrees.sum(axis=1) > is_filled.sum(axis=1)) & (count.max(axis=-1) >= 3)
    return np.where(is_possible, chance, 1)


def _resolution(values: Floats) -> Floats:
    """The place of each value's last decimal, from 1 down to a billionth of the value."""
    resolution = np.abs(values) * 1e-9
    for decimals in range(9, -1, -1):
        is_round = np.abs(values - values.round(decimals)) <= 1e-13 * np.abs(values)
        resolution = np.where(is_round, 10.0**-decimals, resolution)
    return np.where(np.isfinite(values), resolution, 1)
