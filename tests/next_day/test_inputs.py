import json

import pandas as pd
import pytest


def days(column):
    return column.dt.strftime("%Y-%m-%d").tolist()


@pytest.mark.parametrize(
    "codes", [("0", "2", "1"), ("0", "1", "2"), ("-1", "0", "1"), ("0", "2", "4"), ("Bearish", "NEUTRAL", "bullish")]
)
def test_labels_are_read_in_any_common_code(load, view, codes):
    texts = ("shares plunge on a loss", "meeting set for Monday", "shares soar on a win")
    load(
        "tweets",
        pd.DataFrame(
            [(f"{text} {n}", code) for n in range(20) for text, code in zip(texts, codes, strict=True)],
            columns=["text", "label"],
        ),
    )
    tweets = view("tweets")
    assert set(zip(tweets["text"].str[:10], tweets["label"], strict=True)) == {
        ("shares plu", "negative"),
        ("meeting se", "neutral"),
        ("shares soa", "positive"),
    }


def test_unknown_labels_are_not_guessed(load):
    for content in ("text,label\na,1\nb,7\n", "text,label\nc,ham\nd,spam\n"):
        [done] = load("tweets", content).loads
        assert (done.rows_loaded, done.unread_cells) == (2, {"label is not negative, neutral or positive": 2})


def test_another_models_scores_are_not_labels(load, view):
    load("tweets", "text,sentiment\na,0.37\nb,-1\n")
    assert view("tweets")["label"].isna().tolist() == [True, True]


def test_tweets_count_once_and_from_their_day(load, view):
    rows = "created_at,ticker,text\nSun Aug 10 08:02:55 +0000 2014,$acme,R&amp;D is up\n"
    load("tweets", rows)
    load("tweets", rows + "2014-08-11T23:30:00-04:00,ACME,later\n,,undated\n")
    assert view("tweets", "2014-08-11").fillna({"ticker": ""})[["ticker", "text"]].to_numpy().tolist() == [
        ["ACME", "R&D is up"],
        ["", "undated"],
    ]
    assert view("tweets")["created_at"][0] == pd.Timestamp("2014-08-10 08:02:55")


def test_macro_values_wait_for_their_release(load, view):
    [done] = load("macro", "observation_date,UMCSENT,PERMIT\n2024-01-01,79.0,1489\n2024-02-01,.,\n").loads
    assert (done.rows_loaded, done.rows_rejected) == (2, 0)
    assert view("macro", "2024-02-24").empty
    assert view("macro", "2024-02-25")[["series", "value"]].to_numpy().tolist() == [["PERMIT", 1489]]
    assert days(view("macro")["release_date"]) == ["2024-02-25", "2024-03-06"]


@pytest.mark.parametrize(
    ("name", "heading", "series"),
    [
        ("pmi", "PMI", "ISM_MAN_PMI"),
        ("ISM services", "Index", "ISM_NONMAN_NMI"),
        ("china_pmi", "PMI", "CHINA_PMI"),
        ("services_prices", "Index", "SERVICES_PRICES"),
        ("sales_in_millions", "Level", "SALES_IN_MILLIONS"),
    ],
)
def test_only_isms_files_become_its_series_and_remarks_are_no_series(load, name, heading, series):
    [done] = load("macro", f"Date,{heading},Remarks\n2024-01-01,49.1,revised in Q2\n", f"{name}.csv").loads
    assert (done.series, done.rows_rejected) == ((series,), 0)


def test_prices_are_not_taken_for_economic_series(load):
    assert "holds prices" in load("macro", "Date,Open,High,Low,Close\n2024-01-02,2,3,1,2\n").notices[0].message


def test_stated_releases_replace_the_assumed_one_and_are_all_kept(load, view):
    load("macro", "DATE,GDP\n2014-01-01,99\n")
    vintages = [("2014-04-30", "1"), ("2014-05-29", "2")]
    observations = [{"date": "2014-01-01", "realtime_start": day, "value": value} for day, value in vintages]
    load("macro", json.dumps({"observations": observations}), "GDP.json")
    assert view("macro", "2014-05-28")["value"].tolist() == [1]
    assert view("macro")["value"].tolist() == [1, 2]


def test_a_snapshots_date_is_not_taken_for_the_release_of_all_history(load, view):
    load("macro", "observation_date,PERMIT_20240301\n2020-01-01,1\n2024-01-01,2\n")
    assert days(view("macro")["release_date"]) == ["2020-02-25", "2024-03-01"]


def test_earnings_wait_for_their_report_and_one_shared_quarter_shows_no_split(load, view):
    header = "fiscalDateEnding,reportedDate,reportedEPS\n"
    load("earnings", header + "2019-12-31,2020-01-28,4\n2020-03-31,2020-04-30,2\n", "ACME_earnings.csv")
    load("earnings", header + "2020-03-28,2020-05-01,0.5\n2020-06-30,2020-06-30,0.6\n", "ACME_later.csv")
    assert view("earnings", "2020-04-29")["eps"].tolist() == [4]
    assert view("earnings")["eps"].tolist() == [4, 0.5, 0.6]
    assert days(view("earnings")["known_from_date"])[-1] == "2020-09-28"


def test_annual_earnings_and_nameless_files_are_refused(load):
    annual = "period_end,eps\n2019-12-31,4\n2020-12-31,5\n2021-12-31,6\n"
    assert "longer than quarters" in load("earnings", annual, "ACME.csv").notices[0].message
    assert "--ticker" in load("earnings", annual, "quarterly figures.csv").notices[0].message


def test_real_macro_files(load, view, real_data):
    for path in (real_data / "macro").iterdir():
        load("macro", path)
    macro = view("macro")
    counts = {"GDP": 306, "GDPC1": 306, "ISM_MAN_PMI": 507, "ISM_NONMAN_NMI": 171, "PERMIT": 762, "UMCSENT": 660}
    assert macro["series"].value_counts().to_dict() == counts
    assert (macro["release_date"] - macro["date"]).dt.days.min() > 31


def test_real_labelled_tweets(load, view, real_data):
    path = real_data / "sentiment" / "finance-tweets-valid.parquet"
    assert load("tweets", path).loads[0].rows_rejected == 0
    expected = pd.read_parquet(path)["label"].map({0: "negative", 1: "positive", 2: "neutral"}).value_counts()
    assert view("tweets")["label"].value_counts().to_dict() == pytest.approx(expected.to_dict(), abs=2)


def test_the_secs_filings_agree_with_alpha_vantage_across_two_splits(load, view, real_data):
    load("earnings", real_data / "replies" / "sec" / "companyfacts_AAPL.json")
    filed = view("earnings").query("'2011' < period_end_date < '2023-05'")
    announced = pd.read_csv(real_data / "earnings" / "AAPL_earnings.csv").query("fiscalDateEnding > '2011'")[::-1]
    assert filed["eps"].to_numpy() == pytest.approx(announced["reportedEPS"].to_numpy(), abs=0.011)
    assert (filed["reported_date"].to_numpy() >= pd.to_datetime(announced["reportedDate"]).to_numpy()).all()
    for path in (real_data / "earnings").iterdir():
        assert load("earnings", path).loads[0].rows_rejected == 0
    assert view("earnings")["ticker"].value_counts().to_dict() == {
        "AAPL": 120,
        "MSFT": 109,
        "AMZN": 104,
        "NVDA": 96,
        "GOOG": 37,
    }
