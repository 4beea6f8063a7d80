import numpy as np
import pandas as pd
import pytest

COUNT = 120
STAMPS = pd.date_range("2024-01-30 18:00", periods=COUNT, freq="h")


def log(count=COUNT, **columns):
    u, y = np.random.default_rng(0).random((2, count)).round(4)
    return pd.DataFrame(columns | {"u": u, "y": y})


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


def starts(table):
    return (np.flatnonzero(np.diff(table.runs)) + 1).tolist()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", np.random.default_rng(0).permutation(5 * COUNT)[:COUNT]),
        ("sampleID", 1000 + 3 * np.arange(COUNT)),
        ("Sample no.", 50 + np.arange(COUNT)),
        ("Unnamed: 0", np.arange(COUNT) % 40),
        ("Messung", np.arange(COUNT) + 1),
        ("k", np.arange(COUNT)[::-1]),
        ("t", np.arange(COUNT) / 7),
        ("Time (s)", np.arange(COUNT) ** 1.1),
        ("elapsed_s", np.arange(COUNT)[::-1] / 2),
        ("year", 1990 + np.arange(COUNT) // 40),
        ("when", STAMPS),
        ("datenum", 739_000 + np.arange(COUNT) / 24),
    ],
)
def test_a_counter_or_clock_is_an_input_only_if_named_or_alone(read, name, values):
    frame = log(**{name: values})
    table = read(frame)
    assert table.features == ("u",)
    assert repr(name) in table.notes[0]
    assert read(frame, inputs=[name, "u"]).features == (name, "u")
    assert read(frame.drop(columns="u")).features == (name,)
    assert read(frame.drop(columns="u"), is_series=True).features == ()


@pytest.mark.parametrize("is_series", [False, True])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", np.arange(COUNT) / 10),
        ("T", np.arange(COUNT) / 10),
        ("temperature", 20 + np.arange(COUNT)),
        ("angle (°)", np.arange(COUNT)),
        ("t_out", np.arange(COUNT) / 10),
        ("mass (t)", np.arange(COUNT) / 10),
        ("cost per year", np.arange(COUNT) / 10),
        ("Reynolds number", 100 * np.arange(COUNT)),
        ("machine_id", np.arange(COUNT) % 3),
        ("time", 10 * (np.arange(COUNT) // 40)),
        ("t", (20 + np.sin(np.arange(COUNT) / 5)).round(1)),
        ("time", np.random.default_rng(1).random(COUNT)),
        ("NO", np.random.default_rng(1).permutation(900)[:COUNT]),
        ("ID (mm)", np.random.default_rng(1).permutation(900)[:COUNT]),
        ("dead time", np.random.default_rng(1).random(COUNT)),
    ],
)
def test_other_columns_stay_inputs_in_the_files_order(read, name, values, is_series):
    table = read(log(**{name: values}), is_series=is_series)
    assert (table.features, table.clock) == ((name, "u"), None)
    np.testing.assert_allclose(table.X[:, 0], values)


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M",
        "%d/%m/%Y %H:%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%m/%d/%y %H:%M",
        "%d-%b-%Y %H:%M:%S",
        "%A, %B %d, %Y %H:%M UTC",
        "%Y%m%d%H%M",
        "%a %b %d %H:%M:%S %Y",
        "%H:%M %d.%m.%Y",
        "%d/%m/%y %H:%M",
        "%y.%m.%d %H:%M",
        "%d/%m/%Y %Hh%M",
        "%d.%m.%Y %H.%M",
        "%Y-%m-%d_%H-%M-%S",
        "%Y%m%d_%H%M%S",
        "%d%b%Y:%H:%M:%S",
        "%Y年%m月%d日 %H:%M",
    ],
)
def test_dates_in_any_order_give_the_rows_from_old_to_new_in_seconds_since_1970(read, spelling):
    frame = log(date=STAMPS.strftime(spelling))
    for saved in frame, frame[::-1], shuffled(frame):
        table = read(saved, inputs=["date"], is_series=True)
        assert (table.clock, starts(table)) == ("date", [])
        assert table.X[:, 0].tolist() == [stamp.timestamp() for stamp in STAMPS]
        assert table.y.tolist() == frame.y.tolist() == saved.y.iloc[table.row_numbers - 2].tolist()


@pytest.mark.parametrize("spelling", ["%H:%M", "%H.%M.%S", "%I:%M %p"])
def test_a_time_of_day_is_read_with_its_date_or_alone(read, spelling):
    frame = log(day=STAMPS.strftime("%d/%m/%Y"), at=STAMPS.strftime(spelling)).drop([50, 51])
    for saved in shuffled(frame), frame.drop(columns="day"), frame.drop(columns="day")[::-1]:
        table = read(saved, is_series=True)
        assert (table.y.tolist(), starts(table)) == (frame.y.tolist(), [50])


@pytest.mark.parametrize(
    ("spelling", "halves"), [("%p %I:%M", ("上午", "下午")), ("%I:%M %p", ("a. m.", "p. m."))]
)
def test_the_halves_of_a_day_may_have_local_names(read, spelling, halves):
    dates = STAMPS.strftime(f"%Y/%m/%d {spelling}")
    frame = log(date=dates.str.replace("AM", halves[0]).str.replace("PM", halves[1]))
    table = read(frame[::-1], inputs=["date"])
    assert table.X[:, 0].tolist() == [stamp.timestamp() for stamp in STAMPS]


@pytest.mark.parametrize("first", ["1960", "1995", "2001"])
@pytest.mark.parametrize("spelling", ["%b-%y", "%d.%m.%y"])
def test_years_of_two_digits_stay_in_one_stretch(read, first, spelling):
    months = pd.date_range(first, periods=COUNT, freq="MS")
    table = read(log(date=months.strftime(spelling)), inputs=["date"])
    assert table.X[:, 0].tolist() == [stamp.timestamp() for stamp in months]


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_a_spreadsheet_half_converted_are_put_right(read, spelling):
    days = pd.date_range("2024", periods=COUNT)
    cells = np.where(days.day <= 12, days.strftime("%Y-%d-%m"), days.strftime(spelling))
    table = read(log(date=cells), inputs=["date"])
    assert table.X[:, 0].tolist() == [stamp.timestamp() for stamp in days]


@pytest.mark.parametrize("spelling", ["%b %d", "%d-%b", "%m/%d %H:%M", "day %j"])
def test_lags_never_run_against_a_clock_that_is_not_read(read, spelling):
    frame = log(date=pd.date_range("2024", periods=COUNT).strftime(spelling))
    table = read(frame, is_series=True)
    assert (table.clock, table.y.tolist(), starts(table)) == (None, frame.y.tolist(), [])
    assert "Not used as a clock" in table.notes[-1]
    with pytest.raises(ValueError, match=r"row 2, column 'date'.*newest row"):
        read(frame[::-1], is_series=True)


def test_a_clock_that_was_unset_stays_before_the_present(read):
    frame = log(4, date=["01.01.70", "02.01.70", "13.05.24", "14.05.24"])
    assert read(frame).y.tolist() == frame.y.tolist()


def test_a_rounded_clock_has_no_gaps_but_lost_rows_are(read):
    slower = pd.date_range("2024", periods=COUNT, freq="1130ms").floor("s")
    assert starts(read(log(date=slower), is_series=True)) == []
    assert starts(read(log(time=(np.arange(COUNT) / 75).round(2)), is_series=True)) == []
    exact = log(date=pd.date_range("2024", periods=COUNT, freq="s"))
    for lost in range(5, 115, 10), [3, 8, 25, 29, 50, 58, 61, 90, 96, 110]:
        assert len(starts(read(exact.drop(lost), is_series=True))) == len(lost)


def local(start, step, zone):
    return pd.date_range(start, periods=COUNT, freq=step, tz=zone)


EVEN_CLOCKS = {
    "working days": pd.bdate_range("2024-01-01", periods=COUNT),
    "ends of months": pd.date_range("2019-01-31", periods=COUNT, freq="ME"),
    "months, day first": pd.date_range("2019", periods=COUNT, freq="MS").strftime("%d/%m/%Y"),
    "months by name": pd.date_range("2019", periods=COUNT, freq="MS").strftime("%b-%y"),
    "quarters": pd.period_range("1990", periods=COUNT, freq="Q").astype(str),
    "years": pd.date_range("1900", periods=COUNT, freq="YS"),
    "days as numbers": pd.date_range("2023-12-01", periods=COUNT).strftime("%Y%m%d"),
    "working days by number": np.flatnonzero(np.arange(200) % 7 < 5)[:COUNT] + 45_292,
    "jitter": np.arange(COUNT) + np.random.default_rng(0).uniform(-0.15, 0.15, COUNT),
    "spring": local("2024-03-30 20:00", "10min", "Europe/Berlin").tz_localize(None),
    "autumn": local("2024-11-02 20:00", "10min", "America/New_York").tz_localize(None),
    "autumn by the hour": local("2024-10-25", "h", "Europe/London").tz_localize(None),
    "offsets": local("2024-10-26 20:00", "10min", "Europe/Berlin"),
    "coarse": STAMPS[np.arange(COUNT) // 4],
}


@pytest.mark.parametrize("kind", EVEN_CLOCKS)
def test_a_series_restarts_at_a_gap_and_nowhere_else(read, kind):
    frame = log(time=EVEN_CLOCKS[kind])
    for saved, gaps in (frame, []), (frame.drop(range(92, 96)), [92]):
        for rows in saved, saved[::-1]:
            table = read(rows, is_series=True)
            assert (table.y.tolist(), starts(table)) == (saved.y.tolist(), gaps)
    assert "after a gap in 'time': row" in " ".join(table.notes)
    assert starts(read(saved)) == []


def test_each_experiment_has_its_own_clock_however_the_file_is_sorted(read):
    frame = log(rig=np.repeat(["r2", "r10", "r11"], 40), time=np.tile(np.arange(40) / 2, 3))
    for saved in frame[::-1], frame.sort_values("time"), shuffled(frame):
        table = read(saved, experiment="rig", is_series=True)
        assert (table.y.tolist(), starts(table)) == (frame.y.tolist(), [40, 80])
    unnamed = read(frame, is_series=True)
    assert (unnamed.y.tolist(), starts(unnamed)) == (frame.y.tolist(), [40, 80])


def test_series_that_share_their_times_need_an_experiment(read):
    frame = log(rig=np.tile([*"abc"], 40), when=STAMPS[:40].repeat(3))
    with pytest.raises(ValueError, match="Name 'rig' as the experiment"):
        read(frame, is_series=True)
    with pytest.raises(ValueError, match=r"have the same 'when'.*as the experiment"):
        read(shuffled(frame).drop(columns="rig"), is_series=True)


def test_a_series_restarts_at_a_repeated_time_or_header(read):
    frame = log(when=STAMPS)
    assert starts(read(frame.iloc[[*range(30), *range(29, COUNT)]], is_series=True)) == [30]
    assert starts(read(2 * log().to_csv(index=False), "y", is_series=True)) == [COUNT]


def test_a_counter_orders_a_series_without_a_clock(read):
    frame = log(id=np.arange(COUNT)).drop([30])
    table = read(frame[::-1], is_series=True)
    assert (table.y.tolist(), starts(table), table.clock) == (frame.y.tolist(), [30], None)


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_a_blank_row_restarts_a_series_unless_every_row_has_one(read, line_end):
    lines = log().to_csv(index=False).splitlines()
    text = line_end.join([*lines[:31], "", *lines[31:]])
    assert starts(read(text, "y", is_series=True)) == [30]
    assert starts(read(text, "y")) == []


def test_dates_with_two_readings_are_refused_only_where_it_matters(read):
    rising = log(4, day=["01/02/2024", "02/02/2024", "03/02/2024", "04/02/2024"])
    assert read(rising[::-1], is_series=True).y.tolist() == rising.y.tolist()
    with pytest.raises(ValueError, match=r"row 2, column 'day'.*year-month-day"):
        read(rising, inputs=["day"])
    mixed = log(4, day=["01/02/2024", "07/01/2024", "03/09/2024", "04/02/2024"])
    with pytest.raises(ValueError, match="year-month-day"):
        read(mixed)
    assert read(mixed, to_predict=True).y.tolist() == mixed.y.tolist()


def test_a_row_without_a_date_keeps_its_place_if_the_others_are_in_order(read):
    frame = log(when=STAMPS.where(np.arange(COUNT) != 7))
    assert read(frame[::-1]).y.tolist() == frame.y.tolist()
    with pytest.raises(ValueError, match="column 'when': the cell is empty"):
        read(shuffled(frame))
    assert read(shuffled(frame), missing="").y.tolist() == frame.y.drop(7).tolist()
