"""The steps of one experiment's clock: their direction, and which of them are gaps."""

import numpy as np

from liplearn.arrays import Booleans, Floats
from liplearn.files.tables.dates import DAY, HOUR

WEEKENDS = ("1111100", "1111001", "1111110")
SUNDAY = 3  # in days since 1970, modulo 7
MONTHS_OF_CLOCK_CHANGES = (3, 4, 9, 10, 11)
FEWEST_CARRIES = 8


def runs_one_way(times: Floats) -> bool:
    steps = np.diff(times[~np.isnan(times)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def is_falling(times: Floats) -> bool:
    steps = np.diff(times)
    return bool((steps < 0).sum() > (steps > 0).sum())


def usual_step(steps: Floats) -> float:
    rises = steps[steps > 0]
    return float(np.quantile(rises, 0.5, method="lower")) if len(rises) else np.inf


def ticks(times: Floats) -> bool:
    """Whether values that do not run one way are even steps, shuffled or now and then reset."""
    times = times[~np.isnan(times)]
    steps = np.diff(times[::-1] if is_falling(times) else times)
    if 4 * (steps < 0).sum() > (steps > 0).sum():
        steps = np.diff(np.sort(times))
    return len(steps) > 0 and np.mean(np.abs(steps / usual_step(steps) - 1) < 0.25).item() > 0.75


def across_midnight(times: Floats) -> Floats:
    """Times of day that mostly rise are on the next day after each fall. Shuffled ones are not."""
    steps = np.diff(times)
    if 3 * (steps < 0).sum() > 2 + np.count_nonzero(steps):
        return times
    return np.asarray(times + DAY * np.r_[0, np.cumsum(steps < -HOUR)])


def without_daylight_saving(times: Floats) -> Floats:
    """Undoes a jump of one hour early on a Sunday in spring or autumn."""
    steps = np.diff(times)
    usual = usual_step(steps)
    slack = min(usual, HOUR) / 2
    at = np.flatnonzero((np.abs(np.abs(steps - usual) - HOUR) < slack) & (usual < DAY / 2))
    after = times[1:][at]
    month = after.astype("datetime64[s]").astype("datetime64[M]").astype(int) % 12 + 1
    is_change = (after // DAY % 7 == SUNDAY) & np.isin(month, MONTHS_OF_CLOCK_CHANGES)
    is_change &= (after % DAY >= HOUR) & (after % DAY <= 4 * HOUR + usual)
    shifts = np.zeros(len(times))
    shifts[1:][at] = is_change * HOUR * np.sign(usual - steps[at])
    return np.asarray(times + np.cumsum(shifts))


def find_gaps(times: Floats, has_days: bool) -> Booleans:
    """For each step, whether it is longer than the usual one by more than jitter explains.

    Half a step is always allowed, which covers the lengths of months and years.
    """
    steps = np.diff(times)
    usual = usual_step(steps)
    if np.isinf(usual):
        return np.zeros(len(steps), bool)
    if has_days and usual < 2 * DAY:
        steps = steps - DAY * _weekend_days(times)
    elif usual == 1 and np.ptp(times) > 14 and len(np.unique(times % 7)) == 5:
        # Working days by number, as a spreadsheet stores them.
        steps = np.where(steps == 3, 1, steps)
    jitter = usual - np.quantile(steps[steps > 0], 0.1)
    # Events that come at random have no usual step to speak of.
    allowed = 20 * usual if jitter > 0.6 * usual else usual + max(0.55 * usual, 4 * jitter)
    return np.asarray((steps > allowed) & ~_carries(steps, usual, has_days))


def _carries(steps: Floats, usual: float, has_days: bool) -> Booleans:
    """The double steps of a clock that is read a little less often than its last digit moves.

    They come almost evenly. Lost rows come at random, and a planned second's pause exactly evenly.
    """
    is_fine = np.isclose(usual, [0.01, 0.001], rtol=1e-3).any()
    is_double = np.isclose(steps, 2 * usual, rtol=1e-3) & (is_fine or (has_days and usual == 1))
    spacings = np.diff(np.flatnonzero(is_double))
    if len(spacings) < FEWEST_CARRIES or (np.ptp(spacings) == 0 and not is_fine):
        return np.zeros(len(steps), bool)
    low, high = np.quantile(spacings, [0.1, 0.9])
    return np.asarray(is_double & (high <= 1.25 * low + 1))


def _weekend_days(times: Floats) -> Floats:
    """The days of rest within each step, if the clock never shows such a day."""
    days = (times // DAY).astype("datetime64[D]")
    shown = np.unique(days)
    for week in WEEKENDS if np.ptp(times) > 14 * DAY else WEEKENDS[:1]:
        if np.is_busday(shown, week).all():
            return np.asarray(np.diff(times // DAY) - np.busday_count(days[:-1], days[1:], week))
    return np.zeros(len(times) - 1)
