"""The groups and the order that a file gets when the user names none."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diagkit import InputError, Linear, evaluate, read_table

ROWS = 96
STEP = np.arange(ROWS)
DAYS = pd.date_range("2021-11-20", periods=ROWS)
RNG = np.random.default_rng(1)
X, NOISE = RNG.normal(size=(2, ROWS)).round(3)
MIXED = RNG.permutation(ROWS)


def read(columns, rows=STEP, **how):
    frame = pd.DataFrame({**columns, "x": X, "y": columns.get("y", NOISE)}).iloc[rows]
    return read_table(frame.to_csv(index=False).encode(), "y", **how)


@pytest.mark.parametrize("rows", [STEP, MIXED])
@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("PatientID", STEP // 4 + 500),
        ("subject", STEP // 24),
        ("Customer No.", STEP // 2 * 37),
        ("who", [f"P{at // 12:03}" for at in STEP]),
        ("speaker", np.resize(["Ann", "Bo", "Cy", "Di"], ROWS)),
        ("id", [f"{at // 3}{'b' * (at > 92)}" for at in range(ROWS)]),
    ],
)
def test_a_repeating_id_makes_the_groups(name, ids, rows):
    data = read({name: ids}, rows)
    assert pd.factorize(data.groups)[0].tolist() == pd.factorize(np.array(ids)[rows])[0].tolist()
    assert data.names == ["x"] and "--no-groups" in " ".join(data.notes)
    assert read({name: ids}, rows, groups=False).groups is None


def test_rows_without_an_id_are_each_their_own_group():
    data = read({"user_id": np.where(STEP < 4, np.nan, STEP // 4)})
    assert (len(data), len(set(data.groups))) == (ROWS, 4 + 23)


@pytest.mark.parametrize(
    "columns",
    [
        {"region": np.repeat(["north", "south", "east", "west"], 24)},
        {"product_type_id": STEP % 5},
        {"subject": np.resize(["art", "maths", "music"], ROWS)},
        {"purpose": [f"A4{at % 8}" for at in STEP]},
        {"Family": STEP % 4 + 1},
        {"customer": np.resize(["new", "returning", "trade"], ROWS)},
        {"engine": 1000 + STEP % 20 * 100},
        {"patient_age": 30 + STEP // 3},
        {"id": STEP},
        {"joined": DAYS[MIXED]},
        {"date_of_birth": DAYS, "y": STEP + NOISE},
        {"year": 70 + STEP // 8},
        {"month": STEP % 12 + 1},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_independent_rows_stay_as_they_are(columns):
    data = read(columns)
    assert data.groups is None and not data.ordered
    assert data.X["x"].tolist() == X.tolist()


@pytest.mark.parametrize("rows", [STEP, STEP[::-1]])
@pytest.mark.parametrize(
    "columns",
    [
        {"when": DAYS},
        {"when": DAYS.where(STEP != 40)},
        {"when": DAYS.strftime("%y-%m-%d")},
        {"date": DAYS.strftime("%d%m%Y")},
        {"date": DAYS[STEP // 8], "hour": STEP % 8},
        {"year": 1920 + STEP},
        {"year": 2015 + STEP // 12, "month": STEP % 12 + 1},
        {"Month": pd.date_range("1995", periods=ROWS, freq="MS").strftime("%b-%y")},
        {"period": STEP + 1},
        {"timestamp": 1_700_000_000 + 60 * STEP},
    ],
)
def test_rows_that_run_in_time_are_ordered(columns, rows):
    data = read(columns, rows)
    assert data.ordered and "--no-order" in " ".join(data.notes)
    assert (
        np.abs(pd.Index(X + NOISE / 1e6).get_indexer(data.X["x"] + data.y / 1e6) - STEP).max() <= 1
    )
    assert not read(columns, rows, order=False).ordered


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("month", STEP % 12 + 1),
        ("time", [f"{(21 + at // 10) % 24}:{at % 10 * 6:02}" for at in STEP]),
        ("week", [f"{at % 52 + 1}.{2020 + at // 52}" for at in STEP]),
    ],
)
def test_times_that_would_sort_wrongly_are_refused(name, times):
    with pytest.raises(InputError, match="cannot order.*YYYY-MM-DD"):
        read({name: times}, order=name)


def test_a_shuffled_file_is_ordered_if_its_target_follows_the_date():
    walk = NOISE.cumsum().round(2)
    assert read({"day": DAYS, "y": walk}, MIXED).y.tolist() == walk.tolist()


@pytest.mark.parametrize("time", [{"date": DAYS[STEP % 12]}, {"year": 2001 + STEP % 12}])
def test_a_panel_asks_for_later_rows_of_shops_but_for_new_patients(time):
    panel = {**time, "y": (5 * X[STEP // 12] + NOISE).round(2)}
    shops, patients = (read({name: STEP // 12, **panel}) for name in ("shop_id", "patient_id"))
    assert shops.ordered and shops.groups is None
    assert patients.groups is not None and not patients.ordered
    assert all("cannot both" in " ".join(each.notes) for each in (shops, patients))
    assert not read({"shop_id": STEP // 12, **panel}, groups="shop_id").ordered
    assert read({"patient_id": STEP // 12, **panel}, order=next(iter(time))).groups is None


def test_ids_that_come_and_go_are_both_grouped_and_ordered():
    data = read({"patient": STEP // 3, "seen": DAYS})
    assert data.ordered and len(set(data.groups)) == 32


def test_an_order_that_leaves_one_class_to_learn_from_is_not_used():
    data = read({"day": DAYS, "y": np.where(STEP < 70, "before", "after")})
    assert not data.ordered and "could not be held out by 'day'" in " ".join(data.notes)


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 9999), st.integers(10, ROWS), st.integers(1, 30), st.integers(1, 30))
def test_a_role_that_was_found_leaves_rows_to_score(seed, rows, ids, days):
    rng = np.random.default_rng(seed)
    columns = {
        "user": rng.integers(ids, size=ROWS),
        "day": DAYS[np.sort(rng.integers(days, size=ROWS))],
    }
    data = read(columns, STEP[:rows])
    assert len(data) == rows and np.isfinite(evaluate(Linear(lam=1), data).cv.value)


@settings(max_examples=80, deadline=None)
@given(
    st.dates(pd.Timestamp("1945").date(), pd.Timestamp("2012").date()),
    st.sampled_from(["D", "B", "W", "MS", "ME", "40D"]),
    st.sampled_from(
        [
            "%d/%m/%y",
            "%m/%d/%y",
            "%y-%m-%d",
            "%d%m%Y",
            "%Y%m%d",
            "%d-%b-%y",
            "%B %d, %Y",
            "%m/%d/%Y",
        ]
    ),
    st.sampled_from([STEP, STEP[::-1], MIXED]),
)
def test_a_given_order_is_the_true_one_or_is_refused(start, step, form, rows):
    dates = pd.date_range(start, periods=ROWS, freq=step).strftime(form)
    try:
        assert read({"d": dates, "y": STEP}, rows, order="d").y.tolist() == STEP.tolist()
    except InputError as refusal:
        assert "YYYY-MM-DD" in str(refusal) and rows is MIXED


@pytest.mark.parametrize("form", ["%m.%Y", "%Y.%m", "%m/%Y", "%Y-%b", "%b %Y", "%m%Y", "%Y%m"])
def test_months_sort_the_rows_in_any_spelling(form):
    months = pd.date_range("1997-03", periods=ROWS, freq="MS").strftime(form)
    assert read({"m": months, "y": STEP}, MIXED, order="m").y.tolist() == STEP.tolist()


@settings(max_examples=80, deadline=None)
@given(st.integers(0, 9999), st.sampled_from(["%d/%m/%y", "%m/%d/%Y", "%y-%m-%d"]), st.booleans())
def test_scattered_dates_are_never_scrambled(seed, form, shuffled):
    days = np.sort(np.random.default_rng(seed).choice(3000, ROWS, replace=False))
    dates = (pd.Timestamp("2009") + pd.to_timedelta(days, "D")).strftime(form)
    rows = MIXED[:15] if shuffled else np.sort(MIXED[:15])
    try:
        assert read({"d": dates, "y": STEP}, rows, order="d").y.tolist() == sorted(rows)
    except InputError:
        assert shuffled


@pytest.mark.parametrize(
    ("columns", "ordered"),
    [
        ({"ts": 1_640_995_200 + 86_400 * STEP}, True),
        ({"logged": 1_640_995_200_000 + 977 * STEP**2}, True),
        ({"when": [f"{day.year}年{day.month:02}月{day.day:02}日" for day in DAYS]}, True),
        ({"when": DAYS.strftime("%d/%b/%Y:%H:%M:%S +0100")}, True),
        ({"season": [f"{1990 + at // 4}-{(91 + at // 4) % 100:02}" for at in STEP]}, True),
        ({"winter": [f"{2001 + at // 8}/{2 + at // 8:02}" for at in STEP]}, True),
        ({"order_id": 1_640_995_200 + STEP}, False),
        ({"period": np.sort(X + 5).round(2)}, False),
        ({"period": np.sort(X * 1000 + 5000).round()}, False),
    ],
)
def test_time_is_told_by_its_values(columns, ordered):
    assert read(columns).ordered == ordered


@pytest.mark.parametrize(
    "name", ["USUBJID", "RID", "eid", "hhid", "household", "account", "Patienten-Nr", "contact"]
)
def test_ids_go_by_many_names(name):
    ids = [f"u{at // 4}@example.org" for at in STEP] if name == "contact" else STEP // 4 + 101
    assert read({name: ids}).groups.tolist() == list(ids)


@pytest.mark.parametrize(
    "name", ["acid", "lipid", "humid", "paid", "grid", "bid", "uric_acid", "household size"]
)
def test_a_measure_is_no_id(name):
    data = read({name: STEP // 4 + 101, "household": STEP % 7 + 1})
    assert data.groups is None and data.names == [name, "household", "x"]
