"""The same table, saved in many ways. All data here is made up."""

import bz2
import gzip
import json
import lzma
import zipfile
from datetime import date, datetime

import pandas as pd
import pytest
from openpyxl import Workbook

from techtrend.core.errors import InputError

PRICES = "Date,Close,Volume\n2024-01-12,1234.5,1000000\n2024-01-15,12.25,2500\n"
EXPECTED = [("ACME", date(2024, 1, 12), 1234.5, 1_000_000), ("ACME", date(2024, 1, 15), 12.25, 2500)]


def days(batch):
    return [(row.ticker, row.date.date(), row.close, row.volume) for row in batch.rows.itertuples()]


def rejections(batch):
    return list(zip(batch.rejected["line"], batch.rejected["reason"], strict=True))


@pytest.mark.parametrize(
    "content",
    [
        PRICES.replace(",", "\t"),
        PRICES.replace(",", "|"),
        PRICES.replace(",", ", "),
        PRICES.replace("\n", "\r"),
        PRICES.replace("\n", ",\r\n"),
        PRICES.upper(),
        "\ufeff" + PRICES,
        "sep=;\n" + PRICES.replace(",", ";"),
        "Acme, daily; exported by hand\n\n" + PRICES.replace("\n", "\n,,\n  \n"),
        PRICES + PRICES,
        "Volume,Note,Close,Date\n2500,x,12.25,2024-01-15\n1e6,y,1234.5,2024-01-12",
        "Date;Close;Volume\n12.01.2024;1.234,5;1.000.000\n15.01.2024;12,25;2.500\n",
        "Date;Close;Volume\n12/01/24;1\u00a0234,5;1 000 000\n15/01/24;12,25;2500\n",
        'Date,Close/Last,Volume\n1/12/2024,"$1,234.50 ","1,000,000"\n1/15/2024,$12.25,"2,500"\n',
        'Date,Price,Vol.,Change %\n"Jan 12, 2024",1234.5,1M,1%\n15-Jan-24,12.25,2.5K,2%\n',
        "Date,Close,Volume\n45303,1234.5,1000000\n20240115,12.25,2500\n",
        "Date,Close,Volume\n2024-01-12 00:00:00+09:00,1234.5,1000000\n2024/1/15,12.25,2500\n",
        "Price,Close,Volume\nTicker,ACME,ACME\nDate,,\n" + PRICES.partition("\n")[2],
        ",Close,Volume\n" + PRICES.partition("\n")[2],
    ],
)
def test_another_way_of_saving_gives_the_same_rows(parse, content):
    batch = parse("prices", content)
    assert days(batch) == EXPECTED
    assert batch.rejected.empty


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(parse, encoding):
    title = "Zoë’s café raises €5 million – twice"
    assert parse("news", f"published_at,title\n2024-01-12,{title}\n", encoding=encoding).rows["title"].item() == title


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("XZ", lzma.compress)])
def test_compressed_files_keep_their_name(parse, suffix, pack):
    assert days(parse("prices", pack(PRICES.encode()), f"ACME.csv.{suffix}")) == EXPECTED


def test_each_data_file_of_an_archive_is_a_batch(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in ("a/ACME.csv", "BOLT.csv", "__MACOSX/._ACME.csv", "README.txt"):
            archive.writestr(name, PRICES)
    assert [batch.rows["ticker"][0] for batch in read("prices", tmp_path / "all.zip")] == ["BOLT", "ACME"]


def test_workbook_with_a_cover_sheet_and_a_title(read, tmp_path):
    book = Workbook()
    book.active.append(["Notes on this file"])
    sheet = book.create_sheet("data")
    for row in (
        ["Acme"],
        [],
        ["Date", "Close", "Volume"],
        [datetime(2024, 1, 12), 1234.5, 1e6],
        [45306, "12.25", 2500],
    ):
        sheet.append(row)
    book.save(tmp_path / "ACME.xlsx")
    [batch] = read("prices", tmp_path / "ACME.xlsx")
    assert days(batch) == EXPECTED


def test_parquet_keeps_the_day_of_the_exchange(read, tmp_path):
    index = pd.DatetimeIndex(["2024-01-12", "2024-01-15"], tz="Asia/Seoul", name="Date")
    pd.DataFrame({"Close": [1234.5, 12.25], "Volume": [1_000_000, 2500]}, index).to_parquet(tmp_path / "ACME.parquet")
    assert days(*read("prices", tmp_path / "ACME.parquet")) == EXPECTED


def test_json_lines_lose_only_their_broken_line(parse):
    lines = [json.dumps({"Date": str(day), "close": close, "volume": volume}) for _, day, close, volume in EXPECTED]
    batch = parse("prices", "\n".join([lines[0], '{"date": "2024-', lines[1]]), "ACME.jsonl")
    assert days(batch) == EXPECTED
    assert rejections(batch) == [(2, "not a JSON object")]


@pytest.mark.parametrize(
    ("spelling", "utc"),
    [
        ("2024-01-12T23:30:00-05:00", "2024-01-13 04:30"),
        ("Fri, 12 Jan 2024 23:30:00 EST", "2024-01-13 04:30"),
        ("Sat Jan 13 2024 05:30:00 GMT+0100", "2024-01-13 04:30"),
        ("1/13/2024 4:30 PM", "2024-01-13 16:30"),
        ("1705120200", "2024-01-13 04:30"),
        ("1705120200000", "2024-01-13 04:30"),
        ("45304.1875", "2024-01-13 04:30"),
        ("2024年1月13日", "2024-01-13"),
    ],
)
def test_times_become_utc(parse, spelling, utc):
    assert parse("news", f'published_at,title\n"{spelling}",T\n').rows["published_at"].item() == pd.Timestamp(utc)


@pytest.mark.parametrize(
    "spelling", ["2024", "2024-01", "March 2024", "yesterday", "2024-02-30", "0001-01-01", "May 5"]
)
def test_what_is_not_a_whole_date_is_rejected(parse, spelling):
    assert rejections(parse("news", f"published_at,title\n{spelling},T\n")) == [(2, "published_at is not a date")]


def test_any_date_column_settles_the_order_for_the_file(parse):
    batch = parse("patents", "patent_id,title,publication_date,priority_date\nEP1234567A1,T,02/03/2024,25/12/2022\n")
    assert batch.rows["publication_date"].item() == pd.Timestamp("2024-03-02")


def test_unsettled_dates_name_the_option_that_settles_them(parse):
    content = "Date,Close\n01/02/2024,1\n01/03/2024,2\n"
    with pytest.raises(InputError, match=r"01/02/2024.*--day-first or --month-first"):
        parse("prices", content)
    assert parse("prices", content, day_first=True).rows["date"][1] == pd.Timestamp("2024-03-01")
    assert parse("prices", content, day_first=False).rows["date"][1] == pd.Timestamp("2024-01-03")


def test_mixed_orders_are_refused_until_one_is_chosen(parse):
    content = "Date,Close\n13/02/2024,1\n02/14/2024,2\n"
    with pytest.raises(InputError, match="mix day first"):
        parse("prices", content)
    assert rejections(parse("prices", content, day_first=True)) == [(3, "date is not a date")]


def test_two_digit_years_in_front_are_not_taken_for_days(parse):
    with pytest.raises(InputError, match="start with the year"):
        parse("prices", "Date,Close\n" + "".join(f"24/01/{day},1\n" for day in range(15, 20)))


def test_an_unsettled_decimal_mark_names_the_option_that_settles_it(parse):
    content = "Date;Close\n2024-01-12;78.600\n"
    with pytest.raises(InputError, match=r"78\.600.*--decimal-comma or --decimal-point"):
        parse("prices", content)
    assert parse("prices", content, decimal_comma=True).rows["close"].item() == 78_600
    assert parse("prices", content, decimal_comma=False).rows["close"].item() == 78.6


def test_a_broken_row_costs_only_itself_and_keeps_its_line(parse):
    batch = parse(
        "news",
        'published_at,title,url\n2024-01-01,"Two\nlines",u\n2024-01-02,"Never closed,u\n2024-01-03,Kept,u\n'
        '2024-01-04,One, too many,u\n2024-01-05,,u\n2024-01-06,"Also kept",u\n2024-01-07,Cut sho',
    )
    assert list(batch.rows["title"]) == ["Two lines", "Kept", "Also kept"]
    assert rejections(batch) == [
        (4, "a quotation mark is never closed"),
        (6, "4 fields under 3 headings"),
        (7, "no title"),
        (9, "2 fields under 3 headings"),
    ]


def test_unquoted_tabs_keep_their_quotation_marks(parse):
    titles = ['"Smart" dust', '"Half a quote']
    content = "published_at\ttitle\n" + "".join(f"2024-01-01\t{title}\n" for title in titles)
    assert list(parse("news", content).rows["title"]) == titles


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b" \n", "empty"),
        ("a.csv", b"Date,Open\n2024-01-12,1\n", "no column for close. Its columns are: Date, Open"),
        ("a.csv", b"<!DOCTYPE html><html>Too many requests</html>", "web page"),
        ("a.csv", gzip.compress(b"x", mtime=0), "true suffix"),
        ("a.csv.gz", gzip.compress(PRICES.encode(), mtime=0)[:-9], "cannot be read"),
        ("a.zip", b"not one", "cannot be read"),
        ("a.xlsx", b"PK\3\4 cut short", "damaged"),
        ("a.parquet", b"PAR1 cut short", "damaged"),
        ("a.json", b'{"chart": [', "not valid JSON"),
        ("a.json", b'// prices\n[{"close": 1}]', "under a comment"),
        ("a.csv", bytes(range(256)) * 9, "not text"),
    ],
)
def test_an_unreadable_file_names_the_cause(parse, name, content, cause):
    with pytest.raises(InputError, match=cause):
        parse("prices", content, name)
