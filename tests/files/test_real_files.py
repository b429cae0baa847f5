"""Public files as their owners saved them, checked against each other."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from techtrend.core.errors import InputError


@pytest.mark.parametrize(
    ("kind", "name", "rows", "first", "last"),
    [
        ("prices", "prices/shapes/alphavantage_IBM.json", 7, "2020-12-31", "2021-01-11"),
        ("prices", "prices/shapes/alphavantage_MSFT.csv", 100, "2018-03-15", "2018-08-06"),
        ("prices", "prices/shapes/yf-multiheader_KS11.csv", 118, "2025-09-08", "2026-03-06"),
        ("prices", "prices/shapes/yf-history_NVDA.csv", 6340, "1999-01-22", "2024-04-03"),
        ("prices", "prices/bad-adjustments/4063-T-1d-bad-stock-split.csv", 22, "2023-03-15", "2023-04-14"),
        ("prices", "replies/yahoo/chart-WSU.DE-2023-08-04-to-2023-08-09.json", 3, "2023-08-04", "2023-08-08"),
        ("news", "replies/feeds/DaringFireball.atom", 48, "2017-06-02", "2017-06-27"),
        ("news", "replies/feeds/encoding.rss", 40, "2018-01-03", "2018-01-03"),
        ("news", "replies/feeds/macworld.rss", 30, "2017-11-24", "2017-11-28"),
        ("news", "replies/hn-algolia/hn.json", 50, "2026-08-15", "2026-08-18"),
        ("patents", "replies/lens/sample-response.json", 1, "2012-07-04", "2012-07-04"),
        ("patents", "patents/shapes/Espacenet_search_result_20250510_1442.csv", 683, "2005-06-24", "2025-05-07"),
        ("patents", "patents/shapes/drones_tac_1606_families.csv", 1606, "1902-07-02", "2016-12-30"),
        ("patents", "patents/shapes/lens_autonomous_search.csv", 863, "1985-08-23", "2017-03-02"),
        ("patents", "patents/shapes/lens-8-ai-and-nanotech.csv", 394, "2016-09-07", "2021-07-08"),
        ("patents", "patents/shapes/metal-air-batteries_families_in_rest.xlsx", 751, "2015-05-20", "2022-02-10"),
        ("patents", "patents/shapes/derwent-dii.ciw", 126, "2016-12-29", "2017-05-04"),
        ("patents", "patents/shapes/orbit.csv", 18, "2016-09-07", "2019-01-15"),
        ("patents", "patents/shapes/patsnap-zh.xlsx", 150, "2013-05-15", "2023-06-29"),
    ],
)
def test_every_row_loads(read, real_data, kind, name, rows, first, last):
    [batch] = read(kind, real_data / name)
    days = batch.rows[{"prices": "date", "news": "published_at", "patents": "publication_date"}[kind]]
    assert (len(days), f"{days.min():%F}", f"{days.max():%F}", len(batch.rejected)) == (rows, first, last, 0)


@pytest.mark.parametrize(
    ("kind", "name", "cause"),
    [
        ("patents", "patents/shapes/scholarly-not-patents.csv", "scholarly"),
        ("patents", "patents/shapes/Quantum-Computing.csv", "no column for publication_date"),
        ("patents", "patents/shapes/derwent-innovation.csv", "Derwent without the title"),
        ("patents", "patents/shapes/patentscope.csv", "Patentscope without the publication date"),
        ("prices", "replies/yahoo/v8_AAPL_splits.json", "only daily prices"),
        ("prices", "replies/yahoo/v8_CAPIO.ST_no-data.json", "without prices"),
        ("prices", "replies/yahoo/v7-download-error-400-BEKE.json", "400 Bad Request"),
    ],
)
def test_what_cannot_be_used_is_refused(read, real_data, kind, name, cause):
    with pytest.raises(InputError, match=cause):
        read(kind, real_data / name)


def test_five_vendors_of_one_share_make_one_history(read, merged, real_data):
    batches = read("prices", real_data / "prices/tech/AAPL.csv", *sorted(real_data.glob("prices/shapes/*_AAPL*")))
    returns = merged("prices", *batches).set_index("date")["adj_close"].pct_change()
    for batch in batches:
        own = batch.rows.set_index("date")["close"].pct_change().dropna()["2003":]
        # The vendors differ by a day's dividend, and by the rounding of prices below a dollar.
        assert (own - returns[own.index]).abs().max() < 0.025, batch.origin
    assert returns.index.is_unique


def test_two_downloads_of_samsung_meet_without_a_jump(read, merged, real_data):
    old, new = read("prices", *sorted(real_data.glob("prices/samsung/*/*.csv")))
    recent = replace(new, rows=new.rows[new.rows["date"] >= "2022-05-16"])
    view = merged("prices", old, recent).merge(new.rows, on="date", suffixes=("", "_true")).query("date > '2021'")
    np.testing.assert_allclose(view["adj_close"], view["adj_close_true"], rtol=1e-3)


def test_patentsview_tables_equal_their_joined_copy(read, merged, real_data):
    [tables] = read("patents", *sorted(real_data.glob("patents/patentsview/*")))
    [joined] = read("patents", real_data / "patents/nvidia.parquet")
    ours, theirs = (batch.rows.sort_values("patent_id", ignore_index=True) for batch in (tables, joined))
    columns = ["title", "abstract", "publication_date", "cpc", "document_type"]
    pd.testing.assert_frame_equal(ours[columns], theirs[columns])
    assert len(merged("patents", tables, joined)) == 5169


def test_google_details_find_their_rows(read, real_data):
    details, search = (
        real_data / f"patents/google/{name}20251001-102842.csv" for name in ("patent_details_", "gp-search-")
    )
    [batch] = read("patents", details, search)
    assert (
        batch.rows["abstract"].count() == pd.read_csv(details).dropna(subset="abstract")["publication_number"].nunique()
    )
