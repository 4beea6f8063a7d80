"""Values far from the rest of their column: markers of a missing value, and slips."""

import re
from collections.abc import Sequence

import numpy as np

from liplearn.arrays import Booleans, Floats, Integers
from liplearn.estimators.outliers import far_off
from liplearn.files.tables.cells import list_rows
from liplearn.files.tables.columns import Column, is_same

MOST_SETTINGS = 20
NEIGHBOURS = 10
MOST_NOTES = 5
# More far-off values than this are a regime of their own.
MOST_SLIPS = 10


def find_wild_rows(
    columns: Sequence[Column],
    rows: Integers,
    real: Sequence[str],
    in_time_order: bool,
    notes: list[str],
) -> Integers:
    """Those of `rows` with a lone far-off value. Raises ValueError for one that repeats."""
    wild, markers = [np.empty(0, np.int64)], []
    for column in columns:
        values, numbers = column.values[rows], column.cells.index[rows]
        is_far = _is_far(values, in_time_order) & ~column.holds(real)[rows]
        levels, counts = np.unique(values[is_far], return_counts=True)
        if len(levels) > 1 and counts.max() == 1 and _go_together(is_far, rows, column, columns):
            continue
        for level in levels[counts > 1]:
            rest = values[~is_far]
            markers.append((column, level, np.sort(numbers[values == level]), rest))
        if is_far.any():
            places = [f"row {numbers[at]} ({_spelt(values[at])})" for at in np.flatnonzero(is_far)]
            more = f" and {len(places) - MOST_NOTES:,} more" if len(places) > MOST_NOTES else ""
            notes.append(
                f"Left out for a value far from the rest of {column.name!r}: "
                f"{', '.join(places[:MOST_NOTES])}{more}. To keep one, set the option real to it."
            )
            wild.append(rows[is_far])
    if markers:
        _refuse(markers, columns)
    return np.concatenate(wild)


def _go_together(is_far: Booleans, rows: Integers, own: Column, columns: Sequence[Column]) -> bool:
    """Whether the far-off rows are each other's neighbours in the other columns, unlike slips."""
    others = [column.values[rows] for column in columns if column is not own]
    for row in np.flatnonzero(is_far):
        apart = np.zeros(len(rows))
        for values in others:
            apart += np.abs(values - values[row]) / (np.abs(values - values.mean()).mean() or 1)
        apart[row] = np.inf
        if apart[is_far].min() >= apart[~is_far].min():
            return False
    return True


def _refuse(
    markers: Sequence[tuple[Column, float, Integers, Floats]], columns: Sequence[Column]
) -> None:
    places = [
        f"column {column.name!r} has {_spelt(level)} in {list_rows(numbers)}, far from its other "
        f"values ({rest.min():.6g} to {rest.max():.6g})"
        for column, level, numbers, rest in markers[:MOST_NOTES]
    ]
    choices = []
    for column, level, *_ in markers:
        marked = [other for other, its_level, *_ in markers if its_level == level]
        # A 0 that marks a failure in one column may be a measurement in the next.
        is_shared = any(c not in marked and (c.values == level).sum() > 1 for c in columns)
        choices.append(repr(f"{column.name}={_spelt(level)}") if is_shared else _spelt(level))
    raise ValueError(
        f"{'; '.join(places)}. That is likely a marker of a missing value. Set the option missing "
        f"to {' and '.join(dict.fromkeys(choices))} to leave those rows out, or the option real "
        "to keep them"
    )


@np.errstate(over="ignore")
def _is_far(values: Floats, in_time_order: bool) -> Booleans:
    levels, counts = np.unique(values, return_counts=True)
    is_far = far_off(levels)
    while (ends := _marker_at_an_end(levels[~is_far], counts[~is_far])) is not None:
        is_far[np.flatnonzero(~is_far)[ends]] = True
    rest, far = levels[~is_far], np.flatnonzero(is_far)
    if len(far) > MOST_SLIPS:
        is_far[far] = (counts[far] > len(far)) | [_is_customary(level) for level in levels[far]]
    if not is_far.any():
        return np.zeros(len(values), bool)

    changes = np.count_nonzero(np.diff(values))
    is_stepped = in_time_order and 5 * changes < len(values) and 2 * len(levels) > changes
    has_few_levels = len(rest) <= MOST_SETTINGS and np.median(counts) > 1
    found = np.isin(values, levels[is_far])
    for level, count in zip(levels[is_far], counts[is_far], strict=True):
        if _is_customary(level) or level < 0 <= rest[0]:
            continue
        is_level = values == level
        is_remote = max(rest[0] - level, level - rest[-1]) > 30 * np.ptp(rest)
        is_setting = count > 1 and (is_stepped or (has_few_levels and not is_remote))
        found[is_level] = not (is_setting or (in_time_order and _is_motion(values, level, rest)))
    return found


def _marker_at_an_end(levels: Floats, counts: Integers) -> slice | None:
    """One or two levels at either end, nearer than `far_off` asks, that have other signs of it."""
    for count in (1, 2) if len(levels) > 3 else (1,) if len(levels) == 3 else ():
        for ends, inward in (slice(count), levels), (slice(-count, None), levels[::-1]):
            outer, rest = inward[:count], inward[count:]
            gap, span = abs(rest[0] - outer[-1]), abs(rest[-1] - rest[0])
            is_customary, repeats = all(map(_is_customary, outer)), counts[ends].min() > 1
            is_negative = outer.max() < 0 <= rest.min()
            if len(rest) <= NEIGHBOURS:
                span = np.ptp([level for level in rest if not _is_customary(level)] or rest)
                is_marker = (is_customary or (is_negative and counts.max() > 2)) and gap > 10 * span
                # One row, far beyond the levels of a design, is a slip.
                is_marker |= counts[ends].sum() == 1 and np.median(counts) > 3 and gap > 10 * span
            else:
                # Zeros beside a skewed column, or a limit that is often reached, leave no such gap.
                edge = abs(rest[NEIGHBOURS] - rest[0])
                is_marker = (
                    (is_customary and gap > (0.5 if repeats else 1) * span)
                    or (is_negative and gap > max(0.05 * span, (2 if repeats else 10) * edge))
                    or (repeats and gap > 2 * span and edge < span / 2)
                )
            if is_marker:
                return ends
    return None


def _is_customary(value: float) -> bool:
    """Nines, the ends of a 16-bit or 32-bit range, and 1e20 or more as a round number."""
    pattern = r"-?(99+(\.9+)?|9\.99+e\+\d+|3276[78]|65535|214748364[78]|1e\+[2-9]\d+)"
    return re.fullmatch(pattern, _spelt(value)) is not None


def _is_motion(values: Floats, level: float, rest: Floats) -> bool:
    """A series may start at rest, and a transient leads up to its peak or away from it."""
    is_level = values == level
    if level == 0 and is_level[: max(is_level.sum(), 2)].all():
        return True
    beside = values[np.convolve(is_level, [1, 1, 1], "same").astype(bool) & ~is_level]
    return bool(np.mean(beside >= rest[-1] if level > rest[-1] else beside <= rest[0]) >= 0.5)


def _spelt(value: float) -> str:
    """Short, but near enough to be given back as an option."""
    spellings = (f"{value:.{digits}g}" for digits in ([10] if 1e7 <= abs(value) < 1e10 else [7, 9]))
    return next(text for text in spellings if is_same(np.array(value), float(text)))
