"""Patent exports, companion files and copies. All data here is made up."""

import json
from datetime import date

import pandas as pd
import pytest

from techtrend.core.errors import InputError
from techtrend.sources.files.kinds.patents import patent_batch

LENS = (
    "#,Display Key,Lens ID,Publication Date,Publication Year,Priority Numbers,Title,Applicants,Owners,Document Type,"
    "Simple Family Members,CPC Classifications\n"
    "1,US 2019/0000001 A1,002-X,3/14/19,2019,US 2017/0000009 W 20170601;;DE 7 A 20170102,WIDGET,ACME INC;;BOLT; SONS,"
    "ACME (2020-01-01),unknown,003-X;;001-X,G06N3/08;;G06N3/08;;H01L21/00\n"
    "2,US 1500000 A,004-X,7/8/24,1924,,Old widget,,,Granted Patent,,\n"
)
GOOGLE = (
    "search URL:,https://patents.google.com/?q=widget\n"
    "id,title,assignee,priority date,publication date,result link\n"
    'US-2019000001-A1,Widget ,"Acme Co., Ltd., The Bolt Institute, Inc., Ann Lee",2017-01-02,2019-03-14,'
    "https://patents.google.com/patent/US20190000001A1/en\n"
)
PATENTSVIEW = {
    "g_cpc.tsv": "patent_id\tcpc_sequence\tcpc_group\n10000001\t10\tH01L21/00\n10000001\t2\tG06N3/08\n9\t0\tA01B1/00\n",
    "g_patent.tsv": "patent_id\tpatent_date\tpatent_title\twipo_kind\n10000001\t2018-06-19\tWidget\tB2\n"
    "D900001\t2020-10-27\tCase\tS1\n",
    "g_abstract.tsv": "patent_id\tpatent_abstract\n10000001\tA widget.\n",
    "g_assignee.tsv": "patent_id\tassignee_sequence\tdisambig_assignee_organization\n10000001\t0\tAcme, Inc.\n",
}


def patents(*rows):
    return patent_batch([{"title": "Widget", "publication_date": "2019-03-14"} | row for row in rows], "test", "table")


@pytest.mark.parametrize(
    ("spellings", "number", "kind"),
    [
        (["US 10000001 B2", "US-10000001-B2", "us 10,000,001 b2"], "US10000001B2", "grant"),
        (["US07654321", "US 7,654,321"], "US7654321", "grant"),
        (["US 2023/0377099 A1", "US-2023377099-A1"], "US20230377099A1", "application"),
        (["US 5139758 A"], "US5139758A", "grant"),
        (["USD0900001S1", "US D900001 S"], "USD900001S", "design"),
        (["US-RE50335-E", "USRE50335E1"], "USRE50335E", "grant"),
        (["WO-9914889-A1", "WO 1999/014889 A1"], "WO1999014889A1", "application"),
        (["WO-03081456-A1"], "WO2003081456A1", "application"),
        (["EP 123456 A4"], "EP0123456A4", "other"),
        (["KR 10-2020-0139641 A", "KR-20200139641-A"], "KR20200139641A", "application"),
        (["TW I730673 B"], "TWI730673B", "grant"),
        (["my-own-1"], "my-own-1", "unknown"),
    ],
)
def test_one_spelling_for_a_number(spellings, number, kind):
    rows = patents(*({"patent_id": spelling} for spelling in spellings)).rows
    assert set(rows["patent_id"]) == {number}
    assert set(rows["document_type"].fillna("unknown")) == {kind}


@pytest.mark.parametrize(
    "cpc",
    [["G06N3/08", "H01L21/00"], "G06N 3/08, H01L 21/00", "['G06N3/08', 'H01L21/00']", "G06N0003/08|H01L21/00 (EP,US)"],
)
def test_lists_of_classes(cpc):
    assert patents({"patent_id": "EP1234567A1", "cpc": cpc}).rows["cpc"].item() == ["G06N3/08", "H01L21/00"]


@pytest.mark.parametrize(
    "applicants", [["O'Neil, Inc.", "B & C"], "O'Neil, Inc.; B &amp; C", '["O\'Neil, Inc.", "B \\u0026 C"]']
)
def test_lists_of_names(applicants):
    rows = patents({"patent_id": "EP1234567A1", "applicants": applicants}).rows
    assert rows["applicants"].item() == ["O'Neil, Inc.", "B & C"]


def test_a_lens_export_saved_by_a_spreadsheet(parse):
    new, old = parse("patents", LENS).rows.to_dict("records")
    assert (new["patent_id"], new["family_id"], new["document_type"]) == ("US20190000001A1", "001-X", "application")
    assert new["priority_date"] == pd.Timestamp("2017-01-02")
    assert new["priority_numbers"] == ["DE7A", "US2017000009W"]
    assert (new["applicants"], new["owners"]) == (["ACME INC", "BOLT; SONS"], ["ACME"])
    assert new["cpc"] == ["G06N3/08", "H01L21/00"]
    assert old["publication_date"] == pd.Timestamp("1924-07-08")
    assert pd.isna(old["family_id"])


def test_lens_json_lines_prefer_english_and_name_the_family_as_the_csv_does(parse):
    record = {
        "lens_id": "002-X",
        "jurisdiction": "EP",
        "doc_number": "1234567",
        "kind": "A1",
        "date_published": "2019-03-14",
        "biblio": {"invention_title": [{"text": "Ding", "lang": "de"}, {"text": "Widget", "lang": "en"}]},
        "families": {"simple_family": {"members": [{"lens_id": "003-X"}, {"lens_id": "001-X"}]}},
    }
    batch = parse("patents", f"{json.dumps(record)}\n{json.dumps({'lens_id': '9'})}\n", "lens.jsonl")
    assert batch.rows[["patent_id", "family_id", "title"]].to_numpy().tolist() == [["EP1234567A1", "001-X", "Widget"]]
    assert len(batch.rejected) == 1


def test_google_is_joined_to_its_details_and_keeps_its_search(read, write):
    details = write("details.csv", "publication_number,abstract,cpc_codes\nUS20190000001A1,A widget.,['G06N3/08']\n")
    [batch] = read("patents", details, write("search.csv", GOOGLE))
    [row] = batch.rows.to_dict("records")
    assert (row["patent_id"], row["abstract"], row["cpc"]) == ("US20190000001A1", "A widget.", ["G06N3/08"])
    assert row["applicants"] == ["Acme Co., Ltd.", "The Bolt Institute, Inc.", "Ann Lee"]
    assert batch.query == "https://patents.google.com/?q=widget"


def test_patentsview_tables_are_joined(read, write):
    [batch] = read("patents", *(write(name, content) for name, content in PATENTSVIEW.items()))
    grant, design = batch.rows.to_dict("records")
    assert (grant["patent_id"], grant["abstract"], grant["applicants"]) == ("US10000001B2", "A widget.", ["Acme, Inc."])
    assert grant["cpc"] == ["G06N3/08", "H01L21/00"]
    assert (design["patent_id"], design["document_type"]) == ("USD900001S", "design")


def test_a_companion_that_completes_nothing_is_not_passed_over(read, write):
    with pytest.raises(InputError, match="no column for publication_date"):
        read("patents", write("search.csv", GOOGLE), write("mine.csv", "patent_id,title,abstract\nEP1234567A1,T,A\n"))


def test_espacenet_gives_each_publication_its_own_date(parse):
    batch = parse(
        "patents",
        "Espacenet;;\n2 results found for widget;;\n\n"
        "Title;Applicants;Publication number;Earliest priority;Publication date;Family number\n"
        'Widget;"ACME [SE] \r\nBOLT [US]";"EP1234567A1 \r\nEP1234567B1";24.09.2014;"2016-03-30 \r\n2017-07-26";0515\n',
    )
    assert list(batch.rows["patent_id"]) == ["EP1234567A1", "EP1234567B1"]
    assert list(batch.rows["publication_date"].dt.year) == [2016, 2017]
    assert (batch.rows["applicants"][1], batch.rows["family_id"][1], batch.query) == (["ACME", "BOLT"], "515", "widget")


def test_a_scholarly_export_is_refused_as_what_it_is(parse):
    with pytest.raises(InputError, match="scholarly"):
        parse("patents", "Lens ID,Title,Date Published,Fields of Study\n001-X,A paper,2020-01-01,Physics\n")


@pytest.mark.parametrize("step", [1, -1])
def test_a_poorer_copy_never_hides_a_richer_one(merged, step):
    copies = [
        {
            "patent_id": "US 10000001",
            "abstract": "A widget with a lid.",
            "cpc": "G06N3/08;H01L21/00",
            "title": "WIDGET",
        },
        {"patent_id": "US-10000001-B2", "abstract": "一种小部件" * 9, "applicants": "顶点;螺栓", "cpc": "G06N3/08"},
        {"patent_id": "US 10000001 B2", "family_id": "7", "applicants": "Acme", "priority_date": "2017-01-02"},
    ]
    [row] = merged("patents", *map(patents, copies[::step])).to_dict("records")
    assert (row["patent_id"], row["family_id"], row["title"]) == ("US10000001B2", "7", "Widget")
    assert (row["abstract"], row["priority_date"]) == ("A widget with a lid.", pd.Timestamp("2017-01-02"))
    assert (list(row["applicants"]), len(row["cpc"]), list(row["load_ids"])) == (["Acme"], 2, [1, 2, 3])


def test_an_application_and_its_grant_stay_two_documents(merged):
    batch = patents(
        {"patent_id": "EP1234567A1"},
        {"patent_id": "EP1234567"},
        {"patent_id": "EP1234567B1", "publication_date": "2021-01-06", "abstract": "Later."},
    )
    assert list(merged("patents", batch)["patent_id"]) == ["EP1234567A1", "EP1234567B1"]
    assert merged("patents", as_of=date(2020, 1, 1))["abstract"].isna().item()
