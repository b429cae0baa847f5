"""Seeded properties of the readers, the as-of cut and repeated loading."""

import csv
import io
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from techtrend.core.errors import InputError
from techtrend.core.home import Home
from techtrend.sources.files.kinds.news import news_batch
from techtrend.sources.files.kinds.patents import patent_batch
from techtrend.sources.files.kinds.prices import price_batch
from techtrend.storage.inputs import read_input
from techtrend.storage.loads import store_batch
from techtrend.storage.warehouse import Warehouse


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


@st.composite
def ways_of_saving(draw):
    separator, quoting = draw(st.sampled_from(",;\t|")), draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    line_end, title = draw(st.sampled_from(["\n", "\r\n", "\r"])), draw(st.booleans())
    case = draw(st.sampled_from([str.lower, str.upper, str.title]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))

    def save(headings, rows):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
        writer.writerows([*[["An export"], []] * title, map(case, headings), *rows])
        return text.getvalue().encode(encoding)

    return save


DAYS = st.dates(date(1990, 1, 1), date(2024, 12, 31))
SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%b %d, %Y", "%d-%b-%y", "%Y%m%d", "%Y/%m/%d"]
WORDS = st.text("abcXYZ019éüñß中я’\"',;|\\=%#", min_size=1, max_size=8)


@seeded(60)
@given(
    closes=st.dictionaries(DAYS, st.integers(1, 10**9), min_size=1, max_size=6),
    save=ways_of_saving(),
    spelling=st.sampled_from(SPELLINGS),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), (" ", ","), ("'", ".")]),
)
def test_prices_are_read_right_or_refused_with_the_option(parse, closes, save, spelling, marks):
    localise = str.maketrans(dict(zip(",.", marks, strict=True)))
    rows = [(f"{day:{spelling}}", f"{cents / 100:,.2f}".translate(localise)) for day, cents in closes.items()]
    content = save(["Date", "Close"], rows)
    try:
        batch = parse("prices", content)
    except InputError as error:
        assert "--day-first" in str(error)
        assert all(day.day <= 12 for day in closes)
        batch = parse("prices", content, day_first=spelling.startswith("%d"))
    found = dict(zip(batch.rows["date"].dt.date, batch.rows["close"], strict=True))
    assert found == {day: cents / 100 for day, cents in closes.items()}


@seeded(60)
@given(
    titles=st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=5),
    save=ways_of_saving(),
)
def test_titles_come_back_as_they_were_saved(parse, titles, save):
    batch = parse("news", save(["title", "published_at"], [(title, "2024-01-12") for title in titles]))
    assert list(batch.rows["title"]) == titles


@pytest.mark.parametrize(
    ("kind", "headings"),
    [
        ("news", "published_at,title,url"),
        ("prices", "date,close,volume"),
        ("patents", "patent_id,title,publication_date,cpc,applicants"),
    ],
)
@seeded(30)
@given(data=st.data())
def test_every_row_is_loaded_or_rejected_whatever_its_cells(parse, kind, headings, data):
    odd = ["", "2024-01-12", "31/12/1999 25:61", "1e999", "-0", "1.5", "99999", "['", "[]", "9999-12-31", "1 Jan 5 x"]
    cells = st.sampled_from(odd) | st.text("0123456789-/.,:+ eTZ", max_size=14) | st.text(max_size=6)
    width = len(headings.split(","))
    rows = data.draw(
        st.lists(st.lists(cells, min_size=width, max_size=width).filter(any), max_size=8, unique_by=lambda row: row[0])
    )
    text = io.StringIO()
    csv.writer(text).writerows([headings.split(","), *rows])
    with suppress(InputError):
        batch = parse(kind, text.getvalue())
        assert len(batch.rows) + len(batch.rejected) == len(rows)


START = date(2024, 1, 1)


def random_loads(kind, seed):
    """Three overlapping loads, drawn from few values so that copies abound. Each row has a column `day`."""
    random = np.random.default_rng(seed)
    for _ in range(3):
        days = pd.Timestamp(START) + pd.to_timedelta(np.sort(random.choice(20, 12, replace=False)), unit="D")
        names = random.choice(list("abcde"), (3, 12))
        close = random.uniform(10, 11, 12) * random.choice([1, 4])
        columns = {
            "news": {"published_at": days, "title": names[0], "url": "a.org/" + names[1], "summary": names[2]},
            "prices": {"date": days, "ticker": "ACME", "close": close, "adj_close": close * random.uniform(0.9, 1)},
            "patents": {
                "publication_date": days,
                "patent_id": "US765432" + random.choice(["1", "1B2", "2", "2B1", "3"], 12),
                "title": names[0],
                "abstract": names[1],
                "applicants": names[2],
            },
        }
        yield pd.DataFrame(columns[kind]).assign(day=days)


BATCHES = {"news": news_batch, "prices": price_batch, "patents": patent_batch}


@pytest.mark.parametrize("kind", BATCHES)
@seeded(4)
@given(seed=st.integers(1, 2**32), elapsed=st.integers(9, 18))
def test_a_replay_equals_a_home_that_never_had_the_later_rows(tmp_path_factory, kind, seed, elapsed):
    cut = START + timedelta(elapsed)
    whole, early = (Warehouse(Home(tmp_path_factory.mktemp("home"))) for _ in range(2))
    for rows in random_loads(kind, seed):
        store_batch(whole, BATCHES[kind](rows, "test", "table"))
        store_batch(early, BATCHES[kind](rows[rows["day"].dt.date <= cut], "test", "table"))
    replay = read_input(whole, kind, cut)
    assert len(replay)
    pd.testing.assert_frame_equal(replay, read_input(early, kind, date.max))


@pytest.mark.parametrize("kind", BATCHES)
@seeded(3)
@given(seed=st.integers(1, 2**32), repeats=st.permutations(range(3)))
def test_loading_again_in_any_order_changes_nothing(tmp_path_factory, kind, seed, repeats):
    warehouse, loads = Warehouse(Home(tmp_path_factory.mktemp("home"))), list(random_loads(kind, seed))
    for rows in loads:
        store_batch(warehouse, BATCHES[kind](rows, "test", "table"))
    before = read_input(warehouse, kind, date.max)
    for place in repeats:
        again = store_batch(warehouse, BATCHES[kind](loads[place][::-1], "a copy", "table"))
        assert (again.repeated, again.load_id) == (True, place + 1)
    pd.testing.assert_frame_equal(read_input(warehouse, kind, date.max), before)
